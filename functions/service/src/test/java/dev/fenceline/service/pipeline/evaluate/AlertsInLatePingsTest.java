package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Tracked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The dwells, crosses and speedings that late pings reveal. */
class AlertsInLatePingsTest extends LedgerFixture {
    @Test
    void aDwellIsPublishedLateButNeverTwice() {
        start(Settings.DEFAULTS, "'dwell_seconds':600");
        send(at(OUT, 0, 60));
        send(at(IN, 10, 30));
        assertThat(visits()).containsExactly("10-60");
        send(at(IN, 5), at(OUT, 25));
        assertThat(visits()).containsExactly("5-25", "30-60");
        assertThat(events()).filteredOn(event -> event.contains("dwell")).containsExactly("late dwell 20");
    }

    /** The last ping undoes the expiry, and is too early to confirm the enter. */
    @ParameterizedTest
    @ValueSource(ints = {0, 60})
    void aVisitThatAnExpiryEndedTooSoonDwellsOnce(int debounceSeconds) {
        start(
                Settings.DEFAULTS.withAssetTtl(Duration.ofMinutes(30)),
                "'dwell_seconds':600,'debounce_seconds':" + debounceSeconds);
        send(at(IN, 0));
        pass(Duration.ofMinutes(35));
        assertThat(events()).containsExactly("enter 0", "dwell 10", "exit 30");

        send(at(IN, 0.5));
        pass(Duration.ofMinutes(15));

        assertThat(visits()).containsExactly("0-");
        assertThat(events()).filteredOn(event -> event.contains("dwell")).containsExactly("dwell 10");
    }

    @Test
    void aPassageHasOneCross() {
        start(Settings.DEFAULTS, "'detect_cross':true");
        send(at(9.99, 0), at(OUT, 9));
        send(at(10.02, 2));
        test.settle();
        assertThat(events()).containsExactly("cross 9");
        send(at(9.99, 15), at(OUT, 18));
        send(at(OUT, 16), at(9.99, 17));
        test.settle();
        assertThat(events()).containsExactly("cross 9", "cross 15", "cross 18", "late cross 16", "late cross 17");
    }

    @Test
    void aRunOverTheLimitHasOneSpeeding() {
        start(Settings.DEFAULTS, "'speed_limit_kph':20");
        send(driving(10, 0), driving(50, 5), driving(10, 9, 20));
        send(driving(50, 3), driving(50, 15));
        test.settle();
        assertThat(events()).containsExactly("enter 0", "speeding 5", "late speeding 15");
    }

    /** The last ping could be a spike, so it is a timer that publishes it. */
    @Test
    void aSpeedingAtTheLastPingIsNotPublishedAgainByEachLatePing() {
        start(Settings.DEFAULTS, "'speed_limit_kph':20");
        send(driving(10, 0, 4.5), driving(50, 5));
        test.memory.clock.advance(Duration.ofMinutes(2));
        test.settle();
        assertThat(events()).containsExactly("enter 0", "speeding 5");
        for (int minute = 1; minute < 4; minute++) {
            send(driving(10, minute));
            test.memory.clock.advance(Duration.ofMinutes(2));
            test.settle();
        }
        assertThat(events()).containsExactly("enter 0", "speeding 5");
    }

    /** The late ping makes a jump of the last one, and the next bears that out. */
    @Test
    void aCrossIsNotPublishedAgainAfterItsPingHasWaitedAsAJump() {
        start(Settings.DEFAULTS, "'detect_cross':true");
        send(at(10.07, 0, 1), at(9.99, 5));
        send(at(10.07, 4.99));
        test.settle();
        send(at(9.99, 6));
        test.settle();
        assertThat(events()).containsExactly("cross 5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCrossIsNotPublishedAgainWhileDispatchLags(boolean sharesBatchWithTick) {
        start(Settings.DEFAULTS, "'detect_cross':true");
        send(at(10.07, 0, 1));
        send(at(10.07, 0.5));
        api.ok("POST", "/locations", Tracked.updates("v", at(9.99, 5)));
        api.ok("POST", "/locations", Tracked.updates("v", at(10.07, 4.99)));
        List<byte[]> outboxes = new ArrayList<>(sharesBatchWithTick ? List.of() : test.evaluateAndTakeOutboxes());
        test.memory.clock.advance(Duration.ofSeconds(11));
        test.service.sweeper().sweep(Duration.ofMinutes(1));
        outboxes.addAll(test.evaluateAndTakeOutboxes());
        api.ok("POST", "/locations", Tracked.updates("v", at(9.99, 6)));
        outboxes.addAll(test.evaluateAndTakeOutboxes());

        test.dispatcher.dispatch(outboxes);
        test.settle();

        assertThat(events()).containsExactly("cross 5");
    }

    private static List<Ping> driving(double kph, double... minutes) {
        return at(IN, minutes).stream()
                .map(ping -> ping.withDetails(new Ping.Details(kph, null, false, 0)))
                .toList();
    }
}
