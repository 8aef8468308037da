package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static Schedule berlin(Set<DayOfWeek> days, String... fromsAndTos) {
        List<WeeklyHours.Window> windows = IntStream.range(0, fromsAndTos.length / 2)
                .mapToObj(i -> new WeeklyHours.Window(
                        days, LocalTime.parse(fromsAndTos[2 * i]), LocalTime.parse(fromsAndTos[2 * i + 1])))
                .toList();
        return new Schedule(Long.MIN_VALUE, Long.MAX_VALUE, new WeeklyHours(ZoneId.of("Europe/Berlin"), windows));
    }

    private static FenceRules active(long fromSecond, long untilSecond) {
        return FenceRules.DEFAULTS.withSchedule(
                new Schedule(Journey.millis(fromSecond), Journey.millis(untilSecond), null));
    }

    @ParameterizedTest
    @CsvSource({
        "22:00 06:00,             2024-01-08T12:00:00Z, 2024-01-08T21:00:00Z, 2024-01-09T05:00:00Z",
        "22:00 06:00,             2024-01-09T04:59:59Z, 2024-01-08T21:00:00Z, 2024-01-09T05:00:00Z",
        "22:00 06:00,             2024-01-09T05:00:00Z, 2024-01-09T21:00:00Z, 2024-01-10T05:00:00Z",
        "08:00 12:00 12:00 17:00, 2024-01-08T13:00:00Z, 2024-01-08T07:00:00Z, 2024-01-08T16:00:00Z",
        "02:30 05:00,             2024-03-30T12:00:00Z, 2024-03-31T01:30:00Z, 2024-03-31T03:00:00Z",
        "02:30 05:00,             2024-10-26T12:00:00Z, 2024-10-27T00:30:00Z, 2024-10-27T04:00:00Z",
        "02:30 03:00,             2024-03-30T12:00:00Z, 2024-04-01T00:30:00Z, 2024-04-01T01:00:00Z"
    })
    void windowsAreInLocalTimeAndThoseThatTouchAreOne(String windows, Instant from, Instant opens, Instant closes) {
        assertThat(berlin(EnumSet.allOf(DayOfWeek.class), windows.split(" ")).periodFrom(from.toEpochMilli()))
                .isEqualTo(new Schedule.Period(opens.toEpochMilli(), closes.toEpochMilli()));
    }

    @Test
    void aWindowBelongsToTheDayOnWhichItOpens() {
        Schedule fridayNight = berlin(Set.of(DayOfWeek.FRIDAY), "22:00", "06:00");
        assertThat(fridayNight.isActiveAt(Instant.parse("2024-01-12T01:00:00Z").toEpochMilli()))
                .isFalse();
        assertThat(fridayNight.isActiveAt(Instant.parse("2024-01-13T01:00:00Z").toEpochMilli()))
                .isTrue();
    }

    @Test
    void windowsThatCoverTheWeekNeverEnd() {
        assertThat(berlin(EnumSet.allOf(DayOfWeek.class), "06:00", "06:00").ends())
                .isFalse();
    }

    @Test
    void aVisitIsThePartOfAStayInActiveTimeAndDwellCountsFromItsArrival() {
        Journey.past(active(1000, 2000).withDwellMillis(600_000))
                .ping(0, Journey.IN)
                .gives()
                .waitUntil(3000)
                .gives("enter yard 1000 schedule", "dwell yard 1600", "exit yard 2000 schedule");
    }

    @Test
    void aScheduleSetJustBeforeABacklogArrivesHoldsForAJumpThatWaited() {
        long nowMillis = Journey.millis(9000);
        FenceRules rules = active(0, 100);
        var fences = FenceSet.of(List.of(new Fence(
                "yard", Shape.circle(new LonLat(10, 50), 500), rules, 0, FenceHistory.created(rules, nowMillis))));
        var judge = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS);
        Step step = new Step(AssetState.NEW, List.of(), Step.Outcome.DONE);
        for (int second : new int[] {0, 10, 60, 2000}) {
            Ping ping = new Ping(second < 60 ? 11 : 10, 50, Journey.millis(second), 0);
            step = judge.ping("van", step.state(), ping, nowMillis, fences);
        }

        assertThat(step.transitions())
                .extracting(Transition::timeMillis)
                .containsExactly(Journey.millis(60), Journey.millis(100));
    }

    @Test
    void arrivingAsTheFenceEndsIsNoVisit() {
        Journey.past(active(0, 60))
                .ping(0, Journey.OUT)
                .ping(60, Journey.IN)
                .ping(120, Journey.OUT)
                .gives();
    }

    @Test
    void aClosingWaitsForAPendingExit() {
        FenceRules rules = active(0, 110).withDebounceMillis(30_000);
        Journey.past(rules)
                .ping(0, Journey.IN)
                .ping(40, Journey.IN)
                .ping(100, Journey.OUT)
                .ping(140, Journey.OUT)
                .gives("enter yard 0 first_seen", "exit yard 100");
        Journey.past(rules)
                .ping(0, Journey.IN)
                .ping(40, Journey.IN)
                .ping(100, Journey.OUT)
                .ping(120, Journey.IN)
                .gives("enter yard 0 first_seen", "exit yard 110 schedule");
    }

    @Test
    void aCrossOutsideActiveTimeIsNotPublishedAndTheRulesSayWhy() {
        Journey journey = Journey.past(active(100, 200).withDetectCross(true)).ping(0, Journey.OUT);
        LonLat beyond = Site.HOME.at(-1500, 0);
        var ping = new Ping(beyond.lon(), beyond.lat(), Journey.millis(50), 0);
        assertThat(journey.judge
                        .explain("van", journey.state, ping, ping.timeMillis(), journey.fences, "yard")
                        .decision())
                .isEqualTo(Decision.CLOSED_WINDOW);
        journey.ping(50, -1500).ping(150, Journey.OUT).gives("cross yard 150");
    }
}
