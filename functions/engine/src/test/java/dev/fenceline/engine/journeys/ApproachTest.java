package dev.fenceline.engine.journeys;

import static dev.fenceline.engine.journeys.Drive.millis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fenceline.engine.Approach;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.state.Pace;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApproachTest {
    private record Shown(long timeMillis, Approach approach) {}

    private final Drive drive = new Drive();

    @ParameterizedTest
    @CsvSource({"1.4, 1", "1.4, 60", "8, 10", "8, 120", "30, 1", "30, 30"})
    void aSteadyAssetIsToldAboutFiveMinutesAheadAtAnyPaceAndRate(double speed, int intervalSeconds) {
        drive.every(intervalSeconds).go(speed * 1800, 0, 1800);

        Shown shown = firstApproach(beyond(speed * 1800)).orElseThrow();
        Approach approach = shown.approach;

        double secondsLeft = (millis(1800) - shown.timeMillis) / 1000.0;
        assertThat(secondsLeft).isBetween(235.0, 275.0);
        assertThat(approach.distanceMeters()).isCloseTo(speed * secondsLeft, within(1.0));
        assertThat((double) approach.etaSeconds()).isCloseTo(1.1 * secondsLeft, within(1.0));
    }

    @Test
    void driftAndAStrayBesideTheFenceAreNoApproach() {
        drive.go(3000, 0, 300).park(3600, 10).fix(10, 0, 400, 0).park(3600, 10);
        Shape door = Shape.circle(Drive.at(3000, 600), 100);
        Pace pace = paceAfter(60);

        for (Ping fix : drive.fixes.subList(60, drive.fixes.size())) {
            assertThat(Approach.shownBy(fix, pace, door, 300)).isEmpty();
            pace = pace.after(fix);
            assertThat(pace.secondsToCover(500)).isEmpty();
        }
    }

    @Test
    void anAssetThatLeavesOrIsInsideDoesNotApproach() {
        drive.go(-3000, 0, 300);

        assertThat(firstApproach(beyond(100))).isEmpty();
        assertThat(firstApproach(Shape.circle(Drive.at(-3000, 0), 5000))).isEmpty();
    }

    @Test
    void aRedLightKeepsTheEstimateAndALongHaltDoesNotSlowIt() {
        drive.go(6000, 0, 600).park(90, 3);
        assertThat(secondsFor(1000)).isCloseTo(110, within(1.0));

        drive.park(3600, 3).go(400, 0, 40);
        assertThat(secondsFor(1000)).isCloseTo(110, within(3.0));
    }

    @Test
    void aFarStrayDoesNotEvenDoubleAWalkersPace() {
        drive.every(30).go(1400, 0, 1000).fix(30, 0, 800, 0).go(84, 0, 60);

        assertThat(secondsFor(1000)).isGreaterThan(1100 / (2 * 1.4));
    }

    @Test
    void aWalkerWhoDrivesOffSoonHasADriversPace() {
        drive.go(1400, 0, 1000).go(1800, 0, 180);

        assertThat(secondsFor(1000)).isLessThan(200);
    }

    @Test
    void poorFixesShowNoMovement() {
        drive.fix(60, 900, 0, 1000).fix(60, 1800, 0, 1000);

        assertThat(firstApproach(beyond(2000))).isEmpty();
    }

    @Test
    void aPaceIsStoredWithoutLoss() {
        Pace pace = Pace.startingAt(drive.fixes.get(0));
        for (Ping fix : Drive.atRandom(1, 100).fixes) {
            pace = pace.after(fix);
            var out = new Packer();
            Pace.write(out, pace);

            assertThat(Pace.read(new Unpacker(out.toBytes()))).isEqualTo(pace);
            assertThat(out.size()).isLessThanOrEqualTo(36);
        }
    }

    private static Shape beyond(double eastMeters) {
        return Drive.box(eastMeters, -100, eastMeters + 200, 100);
    }

    private Optional<Shown> firstApproach(Shape shape) {
        Pace pace = Pace.startingAt(drive.fixes.get(0));
        for (Ping fix : drive.fixes) {
            Optional<Approach> approach = Approach.shownBy(fix, pace, shape, 300);
            if (approach.isPresent()) {
                return Optional.of(new Shown(fix.timeMillis(), approach.get()));
            }
            pace = pace.after(fix);
        }
        return Optional.empty();
    }

    private double secondsFor(double meters) {
        return paceAfter(drive.fixes.size()).secondsToCover(meters).orElseThrow();
    }

    private Pace paceAfter(int fixCount) {
        Pace pace = Pace.startingAt(drive.fixes.get(0));
        for (Ping fix : drive.fixes.subList(1, fixCount)) {
            pace = pace.after(fix);
        }
        return pace;
    }
}
