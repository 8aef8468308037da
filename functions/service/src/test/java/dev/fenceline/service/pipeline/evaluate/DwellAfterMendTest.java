package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A mend can put a published enter behind its debounce again, and the same visit then begins a second time. */
class DwellAfterMendTest extends LiveFixture {
    @BeforeEach
    void aVisitThatHasDwelled() {
        startLive(Settings.DEFAULTS.withAssetTtl(Duration.ofMinutes(30)), "'dwell_seconds':120,'debounce_seconds':60");
        drive(IN, 0);
        waitUntil(8);
        assertThat(events()).containsExactly("enter 0", "dwell 2");
    }

    @Test
    void aVisitDwellsOnceIfOneCorrectionMendsItAndUndoesItsExpiry() {
        waitUntil(35);
        assertThat(events()).endsWith("exit 30");

        send(at(IN, 0.5));
        mend("'dwell_seconds':120,'debounce_seconds':60");
        waitUntil(50);

        assertThat(visits()).containsExactly("0-");
        assertThat(events()).filteredOn(event -> event.contains("dwell")).containsExactly("dwell 2");
    }

    @Test
    void aLongerDebounceRepeatsNoDwellAndTheNextVisitHasItsOwn() {
        mend("'dwell_seconds':60,'debounce_seconds':600");
        drive(OUT, 15);
        drive(IN, 30);
        waitUntil(45);

        assertThat(visits()).containsExactly("0-15", "30-");
        assertThat(events()).filteredOn(event -> event.contains("dwell")).containsExactly("dwell 2", "dwell 31");
    }

    private void mend(String rules) {
        api.ok("PUT", "/fences/depot?effective_from=" + millisAt(-5), Samples.fence("depot", 0, rules));
    }
}
