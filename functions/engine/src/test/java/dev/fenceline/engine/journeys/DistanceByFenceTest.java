package dev.fenceline.engine.journeys;

import static dev.fenceline.engine.journeys.Drive.box;
import static dev.fenceline.engine.journeys.Drive.millis;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.WeeklyHours;
import dev.fenceline.engine.journeys.AssetFences.InForce;
import dev.fenceline.engine.journeys.DistanceByFence.Question;
import dev.fenceline.engine.journeys.DistanceByFence.Total;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class DistanceByFenceTest {
    private static final Shape EVERYWHERE = box(-1e6, -1e6, 1e6, 1e6);
    private static final Question BY_DAY =
            new Question(CalendarPeriod.DAY, ZoneOffset.UTC, Long.MIN_VALUE, Long.MAX_VALUE, 300_000);

    private final List<InForce> forms = new ArrayList<>();
    private final NavigableMap<Long, Set<String>> tags = new TreeMap<>();
    private final AssetFences fences = new AssetFences("van", tags, (point, meters, from, until) -> forms);
    private Drive drive = new Drive();

    @Test
    void aLegIsCutAtTheDrawnBoundaryAndALongOneIsInferred() {
        add("west", box(-10, -10, 1434, 10));
        add("east", box(1434, -10, 20_000, 10));
        add("untouched", box(0, 50, 20_000, 90));
        drive.every(60).go(5000, 0, 300).jump(5000, 0, 3600);

        assertThat(rows(BY_DAY)).containsExactly("03-02 all 5000+5000", "03-02 east 3566+5000", "03-02 west 1434+0");
    }

    @Test
    void aLegAlongASharedBorderOrThroughACornerCountsOnce() {
        add("nw", box(-1000, 0, 0, 1000));
        add("ne", box(0, 0, 1000, 1000));
        add("sw", box(-1000, -1000, 0, 0));
        add("se", Drive.polygon(0, 0, 0, -1000, 1000, -1000));
        add("se2", Drive.polygon(0, 0, 1000, -1000, 1000, 0));
        drive.jump(500, 0, 10).jump(-900, 0, 10).jump(400, 400, 10).jump(0, -900, 10);
        drive.jump(-700, 1200, 10).jump(1400, -1400, 10);

        assertThat(sum(BY_DAY, total -> total.fenceId() != null))
                .isCloseTo(sum(BY_DAY, total -> total.fenceId() == null), within(0.001));
    }

    @Test
    void oneLegMayCrossAFenceTwiceAndItsHole() {
        double[] shell = box(100, -50, 900, 50).edges().lonLats();
        double[] hole = box(300, -20, 600, 20).edges().lonLats();
        add("ring", Shape.polygons(List.of(List.of(shell, hole)), warning -> {}));
        drive.jump(1000, 0, 60);

        assertThat(rows(BY_DAY)).contains("03-02 ring 500+0");
    }

    @Test
    void circlesAndCorridorsAreCutAtTheirRadius() {
        add("circle", Shape.circle(Drive.at(1000, 300), 500));
        LonLat south = Drive.at(3000, -500);
        LonLat north = Drive.at(3000, 500);
        add("corridor", Shape.corridor(new double[] {south.lon(), south.lat(), north.lon(), north.lat()}, 20));
        add("missed", Shape.circle(Drive.at(2000, 101), 100));
        drive.jump(5000, 0, 300);

        assertThat(rows(BY_DAY)).containsExactly("03-02 all 5000+0", "03-02 circle 800+0", "03-02 corridor 40+0");
    }

    @Test
    void aLegAcrossTheAntimeridianTakesTheShortWay() {
        add(
                "across",
                Shape.polygons(
                        List.of(List.of(new double[] {179.99, 0, -179.995, 0, -179.995, 2, 179.99, 2})),
                        warning -> {}));
        drive.fixes.clear();
        drive.fixes.addAll(List.of(new Ping(179.98, 1, millis(0), 0), new Ping(-179.98, 1, millis(60), 0)));

        assertThat(rows(BY_DAY)).containsExactly("03-02 all 4452+0", "03-02 across 1670+0");
    }

    @Test
    void aLegIsCutAtEachLocalMidnight() {
        add("first", box(-10, -10, 30_000, 10));
        drive.jump(48_000, 0, 48 * 3600);

        assertThat(rows(new Question(CalendarPeriod.DAY, ZoneId.of("America/Chicago"), 0, Long.MAX_VALUE, 300_000)))
                .containsExactly(
                        "03-01 all 0+6000",
                        "03-01 first 0+6000",
                        "03-02 all 0+24000",
                        "03-02 first 0+24000",
                        "03-03 all 0+18000");
        assertThat(rows(new Question(CalendarPeriod.MONTH, ZoneOffset.UTC, 0, Long.MAX_VALUE, 300_000)))
                .containsExactly("03-01 all 0+48000", "03-01 first 0+30000");
    }

    @Test
    void aLegIsCutAtTheEndsOfActiveTimes() {
        var hours = new WeeklyHours(
                ZoneOffset.UTC,
                List.of(
                        new WeeklyHours.Window(Set.of(DayOfWeek.MONDAY), LocalTime.of(0, 1), LocalTime.of(0, 3)),
                        new WeeklyHours.Window(Set.of(DayOfWeek.MONDAY), LocalTime.of(0, 8), LocalTime.of(0, 20))));
        add("toll", FenceRules.DEFAULTS.withSchedule(new Schedule(Long.MIN_VALUE, millis(540), hours)));
        drive.jump(6000, 0, 600);

        assertThat(rows(BY_DAY)).contains("03-02 toll 1800+0");
    }

    @Test
    void aLegIsCutAtAnEditOfTheFenceOrOfTheProfile() {
        forms.add(new InForce(
                new Fence("moved", box(0, -10, 3000, 10), FenceRules.DEFAULTS), "moved", millis(50), millis(200)));
        forms.add(new InForce(
                new Fence("moved", box(4000, -10, 9000, 10), FenceRules.DEFAULTS), "moved", millis(200), millis(500)));
        add("cold", FenceRules.DEFAULTS.withAssetTags(Set.of("cold")));
        add("theirs", FenceRules.DEFAULTS.withAssets(Set.of("car")));
        tags.put(millis(100), Set.of("cold"));
        tags.put(millis(170), Set.of());
        drive.jump(6000, 0, 600);

        assertThat(rows(BY_DAY)).containsExactly("03-02 all 6000+0", "03-02 cold 700+0", "03-02 moved 2500+0");
    }

    @Test
    void aDayOfDriftHasNoRow() {
        add("yard", EVERYWHERE);
        drive.every(60).park(2 * 86_400, 15);

        assertThat(rows(BY_DAY)).isEmpty();
    }

    @Test
    void aStopNamesTheFencesThatHeldItsPlaceWhileItLasted() {
        add("yard", box(-5, -5, 5, 5));
        add("beside", box(5, -5, 50, 5));
        add("theirs", FenceRules.DEFAULTS.withAssets(Set.of("car")));
        add("over", FenceRules.DEFAULTS.withSchedule(new Schedule(Long.MIN_VALUE, millis(0), null)));
        forms.add(new InForce(new Fence("new", EVERYWHERE, FenceRules.DEFAULTS), "new", millis(300), millis(400)));
        forms.add(new InForce(new Fence("new", EVERYWHERE, FenceRules.DEFAULTS), "new", millis(400), Long.MAX_VALUE));
        forms.add(
                new InForce(new Fence("later", EVERYWHERE, FenceRules.DEFAULTS), "later", millis(600), Long.MAX_VALUE));

        assertThat(fences.idsHolding(new TrackPart.Stop(millis(0), millis(600), Drive.at(0, 0))))
                .containsExactly("new", "yard");
    }

    @Test
    void tilesAndAdjoiningTimesAddUpToTheTripsOfARandomTrack() {
        for (long seed = 0; seed < 20; seed++) {
            drive = Drive.atRandom(seed, 200);
            var random = new Random(seed);
            tileAround(2000 * random.nextGaussian(), 2000 * random.nextGaussian());
            long cutMillis = random.nextLong(millis(0), drive.endMillis());
            var before = new Question(CalendarPeriod.DAY, ZoneOffset.UTC, 0, cutMillis, 300_000);
            var after = new Question(CalendarPeriod.DAY, ZoneOffset.UTC, cutMillis, Long.MAX_VALUE, 300_000);
            double tripMeters = StopsAndTrips.overlapping(drive.track(), 0, Long.MAX_VALUE, 300_000)
                    .mapToDouble(part -> part instanceof TrackPart.Trip trip ? both(trip.distance()) : 0)
                    .sum();

            assertThat(sum(BY_DAY, total -> total.fenceId() == null))
                    .as("seed %d", seed)
                    .isCloseTo(tripMeters, within(0.01));
            assertThat(sum(before, total -> total.fenceId() != null) + sum(after, total -> total.fenceId() != null))
                    .as("seed %d", seed)
                    .isCloseTo(tripMeters, within(0.1));
        }
    }

    /** Four triangles that meet at a point. */
    private void tileAround(double east, double north) {
        forms.clear();
        add("south", Drive.polygon(east, north, -1e6, -1e6, 1e6, -1e6));
        add("east", Drive.polygon(east, north, 1e6, -1e6, 1e6, 1e6));
        add("north", Drive.polygon(east, north, 1e6, 1e6, -1e6, 1e6));
        add("west", Drive.polygon(east, north, -1e6, 1e6, -1e6, -1e6));
    }

    private void add(String id, Shape shape) {
        forms.add(new InForce(new Fence(id, shape, FenceRules.DEFAULTS), id, Long.MIN_VALUE, Long.MAX_VALUE));
    }

    private void add(String id, FenceRules rules) {
        forms.add(new InForce(new Fence(id, EVERYWHERE, rules), id, Long.MIN_VALUE, Long.MAX_VALUE));
    }

    /** Each as its period's first day, its fence, and its metres plus its inferred metres. */
    private List<String> rows(Question question) {
        return DistanceByFence.totals(drive.track(), fences, question)
                .map(total -> total.period().toString().substring(5) + " " + requireNonNullElse(total.fenceId(), "all")
                        + " " + Math.round(total.distance().meters()) + "+"
                        + Math.round(total.distance().inferredMeters()))
                .toList();
    }

    private double sum(Question question, Predicate<Total> which) {
        return DistanceByFence.totals(drive.track(), fences, question)
                .filter(which)
                .mapToDouble(total -> both(total.distance()))
                .sum();
    }

    private static double both(Distance distance) {
        return distance.meters() + distance.inferredMeters();
    }
}
