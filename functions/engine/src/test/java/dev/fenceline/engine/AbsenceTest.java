package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** {@code missed}, {@code offline} and {@code online}, and what downtime does to timers. */
class AbsenceTest {
    private static Journey expected(FenceRules base) {
        FenceRules rules = base.withAssets(Set.of("van"))
                .withSchedule(new Schedule(Journey.millis(100), Journey.millis(1000), null))
                .withExpectVisit(true);
        var journey = new Journey();
        journey.fences.put(new Fence("job", Journey.YARD, rules, 0, FenceHistory.created(rules, Journey.millis(0))));
        return journey;
    }

    @Test
    void anAssetThatNeverReportedMissesOnce() {
        Journey journey = expected(FenceRules.DEFAULTS)
                .waitUntil(999)
                .gives()
                .waitUntil(1000)
                .waitUntil(5000)
                .gives("missed job 1000 schedule");
        assertThat(journey.last().hasPlace()).isFalse();
    }

    @Test
    void onlyAVisitInTheActiveTimeCounts() {
        expected(FenceRules.DEFAULTS)
                .ping(0, Journey.IN)
                .ping(50, Journey.OUT)
                .ping(1000, Journey.IN)
                .gives("missed job 1000 schedule");
        expected(FenceRules.DEFAULTS)
                .ping(500, Journey.IN)
                .ping(600, Journey.OUT)
                .waitUntil(5000)
                .gives("enter job 500 first_seen", "exit job 600");
    }

    @Test
    void missedWaitsForAPendingDebounce() {
        FenceRules debounced = FenceRules.DEFAULTS.withDebounceMillis(30_000);
        expected(debounced)
                .ping(990, Journey.IN)
                .waitUntil(1010)
                .gives()
                .ping(1015, Journey.OUT)
                .gives("missed job 1000 schedule");
        expected(debounced)
                .ping(990, Journey.IN)
                .waitUntil(1010)
                .waitUntil(5000)
                .gives("enter job 990 first_seen", "exit job 1000 schedule");
    }

    @Test
    void offlineIsDatedAtTheEndOfTheSilenceAndChangesNoVisit() {
        Journey journey = Journey.past(FenceRules.DEFAULTS);
        journey.judge = journey.judge.withOfflineAfterMillis(1_800_000);
        journey.ping(0, Journey.IN)
                .ping(100, Journey.IN)
                .ping(5000, Journey.IN)
                .ping(5100, Journey.IN)
                .gives("enter yard 0 first_seen", "offline  1900", "online  5000");
    }

    @Test
    void timersThatCameDueInAnOutageWaitAndOfflineLeavesItOut() {
        Journey journey = Journey.past(FenceRules.DEFAULTS.withDwellMillis(60_000));
        journey.judge = journey.judge
                .withOfflineAfterMillis(300_000)
                .withDowntime(new Downtime(List.of(new Downtime.Outage(Journey.millis(10), Journey.millis(1000)))));
        journey.ping(0, Journey.IN).transitions.clear();
        assertThat(journey.judge.nextTickMillis("van", journey.state, journey.fences))
                .isEqualTo(Journey.millis(1120));
        journey.waitUntil(1119)
                .gives()
                .waitUntil(1289)
                .gives("dwell yard 60")
                .waitUntil(1290)
                .gives("dwell yard 60", "offline  1290");
    }
}
