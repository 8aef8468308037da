package dev.fenceline.engine.journeys;

import static dev.fenceline.engine.journeys.Drive.millis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.journeys.TrackPart.Stop;
import dev.fenceline.engine.journeys.TrackPart.Trip;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StopsAndTripsTest {
    private final Drive drive = new Drive();

    @Test
    void driftWhileParkedAddsNoDistance() {
        drive.park(40_000, 25).go(3000, 0, 300).park(40_000, 25);

        assertThat(kinds()).isEqualTo("stop trip stop");
        assertThat(trip(1).distance().meters()).isCloseTo(3000, within(100.0));
    }

    @Test
    void silenceThatEndsWhereItBeganIsAStop() {
        drive.go(2000, 0, 200).jump(30, 0, 36_000).go(2000, 0, 200);

        assertThat(kinds()).isEqualTo("trip stop trip");
        assertThat(times(1)).containsExactly(200L, 36_200L);
    }

    @Test
    void aRedLightIsTooShortToBeAStop() {
        drive.go(2000, 0, 200).park(280, 0).go(2000, 0, 200);

        assertThat(kinds()).isEqualTo("trip");
        assertThat(parts(60)).hasSize(3);
    }

    @Test
    void aReportedSpeedNeitherHidesNorMakesAStop() {
        drive.park(600, 5).go(6000, 0, 600);
        drive.fixes.replaceAll(
                fix -> fix.withDetails(new Ping.Details(fix.timeMillis() <= millis(600) ? 80.0 : 0.0, null, false, 0)));

        assertThat(kinds()).isEqualTo("stop trip");
    }

    @Test
    void theFirstLegAfterAStopAndTheLastTripAreListed() {
        drive.every(120).park(600, 0).go(3000, 0, 360);

        assertThat(times(0)).containsExactly(0L, 600L);
        assertThat(times(1)).containsExactly(600L, 960L);
        assertThat(trip(1).distance().meters()).isCloseTo(3000, within(0.1));
    }

    @Test
    void aFlightInAGapIsInferredAndALegOfFifteenMinutesIsNot() {
        drive.park(600, 0).jump(5000, 0, 900).jump(0, 100_000, 901).park(600, 0);

        assertThat(trip(1).distance().meters()).isCloseTo(5000, within(0.1));
        assertThat(trip(1).distance().inferredMeters()).isCloseTo(100_000, within(10.0));
    }

    @Test
    void aWindowOnlySelectsAndMidnightCutsNothing() {
        drive.park(86_000, 5).go(8000, 0, 800).park(600, 5);

        assertThat(times(1)).containsExactly(86_000L, 86_800L);
        assertThat(window(86_400, 86_401)).containsExactly(trip(1));
        assertThat(window(86_000, 86_800)).containsExactly(trip(1));
        assertThat(window(85_999, 86_801)).isEqualTo(parts(300));
        assertThat(window(90_000, 99_000)).isEmpty();
    }

    @Test
    void aRoundTripHasTheSumOfItsLegs() {
        drive.park(600, 0).go(2000, 0, 200).go(-2000, 0, 200).park(600, 0);

        assertThat(kinds()).isEqualTo("stop trip stop");
        assertThat(trip(1).distance().meters()).isCloseTo(4000, within(0.1));
    }

    @ParameterizedTest
    @CsvSource({"120, stop", "121, stop trip stop"})
    void oneStrayMustReturnWithinTwoMinutes(int seconds, String expected) {
        drive.park(600, 0).fix(10, 1500, 0, 0).jump(0, 0, seconds).park(600, 0);

        assertThat(kinds()).isEqualTo(expected);
        assertThat(((Stop) parts(300).get(0)).place()).isEqualTo(new LonLat(10, 50));
    }

    @Test
    void aStrayInItsFirstMinutesDoesNotHideAStop() {
        drive.go(2000, 0, 200).park(150, 0).fix(10, 500, 0, 0).park(140, 0).go(2000, 0, 200);

        assertThat(times(1)).containsExactly(200L, 500L);
    }

    @ParameterizedTest
    @CsvSource({"600, 0, stop trip stop", "600, 1000, stop", "130, 0, stop"})
    void twoFixesElsewhereEndAStopUnlessTheyAreDoubtful(double meters, double accuracyMeters, String expected) {
        drive.park(600, 0)
                .fix(10, meters, 0, accuracyMeters)
                .fix(10, meters, 0, accuracyMeters)
                .park(600, 0);

        assertThat(kinds()).isEqualTo(expected);
    }

    @Test
    void aDoubtfulFixBeforeTheNightOrAtTheEndMakesNoTrip() {
        drive.park(600, 0).fix(10, 120, 0, 0).jump(0, 0, 36_000).fix(10, 900, 0, 1000);

        assertThat(kinds()).isEqualTo("stop");
        assertThat(times(0)).containsExactly(0L, 36_620L);
    }

    @Test
    void poorFixesOnTheWayOutBelongToTheTrip() {
        drive.park(600, 0)
                .fix(60, 600, 0, 2000)
                .fix(60, 1200, 0, 2000)
                .jump(3000, 0, 180)
                .go(1000, 0, 100);

        assertThat(times(1)).containsExactly(600L, 1000L);
    }

    @Test
    void aWalkerKeepsTheWayInAndTheWayOut() {
        drive.every(1).go(1400, 0, 1000).park(600, 0).go(1400, 0, 1000);

        assertThat(kinds()).isEqualTo("trip stop trip");
        assertThat(trip(0).distance().meters()).isCloseTo(1400, within(30.0));
        assertThat(trip(2).distance().meters()).isCloseTo(1400, within(30.0));
    }

    @Test
    void aSlowStrollIsNoStop() {
        drive.go(2160, 0, 3600);

        assertThat(kinds()).isEqualTo("trip");
    }

    @Test
    void aStayThatIsShorterThanAskedIsPartOfATripAndStillAddsNoDrift() {
        drive.go(2000, 0, 200).park(3000, 10).go(2000, 0, 200);

        assertThat(parts(3600))
                .singleElement()
                .isInstanceOfSatisfying(
                        Trip.class, trip -> assertThat(trip.distance().meters()).isCloseTo(4000, within(50.0)));
    }

    @Test
    void aStopsPlaceIsWhereItsTimeWasSpent() {
        drive.every(1).park(300, 0).jump(80, 0, 20).jump(0, 0, 36_000);

        assertThat(((Stop) parts(300).get(0)).place().lon())
                .isCloseTo(Drive.at(80, 0).lon(), within(2e-5));
    }

    @Test
    void heartbeatsShowAStop() {
        drive.go(2000, 0, 200).jump(600, 0, 3660);
        drive.fixes.set(20, drive.fixes.get(20).withHeardUntilMillis(millis(3800)));

        assertThat(times(1)).containsExactly(200L, 3800L);
        assertThat(trip(2).distance().meters()).isCloseTo(600, within(0.1));
    }

    @Test
    void aStopMayLieOnTheAntimeridian() {
        drive.fixes.clear();
        drive.fixes.addAll(List.of(new Ping(179.9999, 10, millis(0), 0), new Ping(-179.9997, 10, millis(600), 0)));

        assertThat(parts(300)).containsExactly(new Stop(millis(0), millis(600), new LonLat(-179.9999, 10)));
    }

    @Test
    void aTrackOfOneFixHasNoParts() {
        assertThat(parts(300)).isEmpty();
    }

    private List<TrackPart> parts(long stopSeconds) {
        return StopsAndTrips.overlapping(drive.track(), Long.MIN_VALUE, Long.MAX_VALUE, 1000 * stopSeconds)
                .toList();
    }

    private List<TrackPart> window(long sinceSeconds, long untilSeconds) {
        return StopsAndTrips.overlapping(drive.track(), millis(sinceSeconds), millis(untilSeconds), 300_000)
                .toList();
    }

    private String kinds() {
        return String.join(
                " ",
                parts(300).stream()
                        .map(part -> part instanceof Stop ? "stop" : "trip")
                        .toList());
    }

    private Trip trip(int index) {
        return (Trip) parts(300).get(index);
    }

    /** In seconds after midnight. */
    private List<Long> times(int index) {
        TrackPart part = parts(300).get(index);
        return List.of((part.startMillis() - millis(0)) / 1000, (part.endMillis() - millis(0)) / 1000);
    }
}
