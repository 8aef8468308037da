package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import dev.fenceline.service.testing.Tracked;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The outbox of a visit's exit never reaches dispatch, and a late ping then splits that visit. */
class SetAsideOutboxTest extends LedgerFixture {
    private byte[] missing;

    @BeforeEach
    void exitUnrecorded() {
        start(Settings.DEFAULTS, "");
        send(at(OUT, 0), at(IN, 10, 20, 30));
        api.ok("POST", "/locations", Tracked.updates("v", at(OUT, 40)));
        missing = test.evaluateAndTakeOutboxes().get(0);
    }

    @Test
    void theCorrectionWaitsForTheRedriveAndLiveEventsDoNot() {
        park();
        send(at(OUT, 15), at(IN, 50));
        pass(Duration.ofMinutes(20));

        assertThat(asset().get("settled").asBoolean()).isFalse();
        assertThat(events()).containsExactly("enter 10", "enter 50");

        test.service.redrive().run();

        assertThat(visits()).containsExactly("10-15", "20-40", "50-");
    }

    @Test
    void aVisitWhoseEndIsMissingRunsUpNoBill() {
        park();
        send(at(IN, 50, 55));

        assertThat(api.column("/visits/totals?by=month", "seconds")).containsExactly("300");
    }

    @Test
    void aVisitWhoseEndIsTheLatestOutboxStopsGrowing() {
        park();
        pass(Duration.ofHours(1));
        send(List.of(new Ping(OUT, 50.005, test.memory.clock.nowMillis(), 0)));

        assertThat(Instant.parse(api.column("/visits", "last_ping_at").get(0)).toEpochMilli())
                .isLessThan(
                        test.memory.clock.nowMillis() - Duration.ofMinutes(59).toMillis());
    }

    @Test
    void anErasureDoesNotWaitAndTheRedriveBringsNothingBack() {
        park();
        api.ok("DELETE", "/assets/v?erase=true", "");
        pass(Duration.ofSeconds(30));
        assertThat(events()).isEmpty();

        test.service.redrive().run();

        assertThat(events()).isEmpty();
        assertThat(api.items("/visits")).isEmpty();
    }

    @Test
    void anOutboxThatNoRedriveCanBringIsNotWaitedFor() {
        send(at(IN, 50), at(OUT, 60));
        send(at(IN, 45));
        test.settle();

        assertThat(events()).endsWith("correction 50-60>45-60", "correction none>10-40");
        assertThat(api.column("/visits", "duration_seconds")).containsExactly("1800", "900");
    }

    private void park() {
        new Parking(test.memory.blobs, test.memory.telemetry).park(ParkedKind.OUTBOX, 0, missing, null);
    }
}
