package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Late pings where the track has expired, was removed or is not kept. */
class MissingTrackTest extends LedgerFixture {
    @Test
    void aPingIsTooOldPastTheTracksDaysOrWhereTheTrackIsGone() {
        start(Settings.DEFAULTS.withTrackRetention(Duration.ofDays(2)), "");
        send(at(OUT, 0, 10));
        send(at(IN, -3 * 1440));
        assertThat(asset().get("too_old_pings").asInt()).isEqualTo(1);

        test.pass(Duration.ofDays(3), Duration.ofHours(12));
        assertThat(api.items("/assets/v/track")).isEmpty();
        send(at(OUT, 30));
        send(at(IN, 5), at(IN, 20));
        assertThat(asset().get("too_old_pings").asInt()).isEqualTo(2);
        assertThat(visits()).containsExactly("20-30");
    }

    @Test
    void withNoTrackALatePingChangesNothingAndAnOverlapIsCut() {
        start(Settings.DEFAULTS.withAssetTtl(Duration.ofMinutes(5)).withTrackRetention(Duration.ZERO), "");
        send(at(IN, 1, 2));
        send(at(OUT, 1.5));
        assertThat(asset().get("too_old_pings").asInt()).isEqualTo(1);
        pass(Duration.ofMinutes(6));
        send(at(IN, 4));
        assertThat(visits()).containsExactly("1-2", "4-");
        assertThat(test.memory.rows.values(Table.TRACKS)).isEmpty();
        assertThat(api.items("/assets/v/track")).isEmpty();
    }

    @Test
    void aVisitThatARemovalEndedIsCutWhereALaterOneOverlapsIt() {
        start(Settings.DEFAULTS, "");
        send(at(IN, 1, 2));
        pass(Duration.ofMinutes(10));
        api.ok("DELETE", "/assets/v", "");
        send(at(IN, 5));
        assertThat(visits()).containsExactly("1-2", "5-");
    }

    @Test
    void aVisitThatARemovalEndedIsCutForAnEnterThatIsStillDebouncing() {
        start(Settings.DEFAULTS, "'debounce_seconds':600");
        send(at(IN, 0, 20));
        pass(Duration.ofMinutes(10));
        api.ok("DELETE", "/assets/v", "");
        test.drain();
        send(at(IN, 25));
        pass(Duration.ofMinutes(11));
        assertThat(visits()).containsExactly("0-20", "25-");
    }

    @Test
    void aBacklogThatCameBeforeARemovalIsStillJudged() {
        start(Settings.DEFAULTS, "");
        send(at(OUT, 0, 60));
        send(at(IN, 10), at(OUT, 20));
        api.ok("DELETE", "/assets/v", "");
        test.drain();
        assertThat(api.items("/assets/v/track")).isEmpty();
        assertThat(visits()).containsExactly("10-20");
        assertThat(test.memory.rows.values(Table.TRACKS)).isEmpty();
    }
}
