package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fenceline.engine.geometry.StraightPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class GeometryModelTest {
    private static final double REACH_METERS = 20_000_000;

    @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
    void depthInAnAreaMatchesGeographicLib(@ForAll Random random) {
        Site site = Site.random(random);
        double toPoleMeters = (90 - Math.abs(site.lat())) * 111_000;
        double size = Math.min(toPoleMeters / 2, Math.pow(10, random.nextDouble(1, 6.3)));
        double[] ring = site.star(random, 5, size);
        Shape shape = Site.area(ring);
        for (int i = 0; i < 4; i++) {
            Site point =
                    i == 0 ? site.within(random, size) : onEdge(ring, random).within(random, i == 1 ? 5000 : 100);
            assertThat(shape.depthMeters(
                            point.lon(), point.lat(), random.nextBoolean() ? REACH_METERS : 2 * size + 8000))
                    .isCloseTo(SlowGeometry.depthMeters(ring, point.lon(), point.lat()), within(0.01));
        }
    }

    @Property(tries = 150, seed = "2", shrinking = ShrinkingMode.OFF)
    void depthInACorridorOrCircleMatchesGeographicLibEvenOverAPole(@ForAll Random random) {
        Site site = random.nextInt(4) == 0 ? new Site(0, 89.9999) : Site.random(random);
        double radius = Math.pow(10, random.nextDouble(0, 6.5));
        double[] line = site.star(random, 3, Math.pow(10, random.nextDouble(1, 6)));
        Site point = onEdge(line, random).within(random, radius);
        assertThat(Shape.corridor(line, radius).depthMeters(point.lon(), point.lat(), REACH_METERS))
                .isCloseTo(radius - SlowGeometry.metersToLine(line, false, point.lon(), point.lat()), within(0.02));

        double offset = random.nextDouble(-Math.min(radius, 100), 100);
        double angle = random.nextDouble(2 * Math.PI);
        LonLat rim = site.at((radius + offset) * Math.cos(angle), (radius + offset) * Math.sin(angle));
        Shape circle = Shape.circle(site.at(0, 0), radius);
        assertThat(circle.depthMeters(rim.lon(), rim.lat(), 101)).isCloseTo(-offset, within(0.01));
        assertThat(offset > 0 || circle.boundsIntersect(new Bounds(rim.lon(), rim.lat(), rim.lon(), rim.lat())))
                .isTrue();
    }

    @Property(tries = 200, seed = "3", shrinking = ShrinkingMode.OFF)
    void repairKeepsExactlyWhatTheRingsGoRound(@ForAll Random random) {
        Site site = Site.random(random);
        double[] one =
                site.line(random.doubles(2 * random.nextLong(3, 14), -900, 900).toArray());
        double[] other =
                site.line(random.doubles(2 * random.nextLong(3, 14), -900, 900).toArray());
        Shape shape = Site.parts(one, other);
        for (int i = 0; i < 50; i++) {
            Site point = site.within(random, 900);
            assertThat(shape.contains(point.lon(), point.lat()))
                    .isEqualTo(SlowGeometry.winding(one, point.lon(), point.lat()) != 0
                            || SlowGeometry.winding(other, point.lon(), point.lat()) != 0);
        }
    }

    /** Rings on a coarse grid are full of shared edges, spikes, and corners on the antimeridian and the poles. */
    @Property(tries = 1000, seed = "4", shrinking = ShrinkingMode.OFF)
    void anyRingsGiveAUsableShapeOrARefusal(@ForAll Random random) {
        List<List<double[]>> polygons = new ArrayList<>();
        for (int part = random.nextInt(1, 3); part > 0; part--) {
            polygons.add(IntStream.range(0, random.nextInt(3))
                    .mapToObj(ring -> IntStream.range(0, 2 * random.nextInt(9))
                            .mapToDouble(i -> i % 2 == 0 ? 60.0 * random.nextInt(-6, 7) : 30.0 * random.nextInt(-3, 4))
                            .toArray())
                    .toList());
        }
        Shape shape;
        try {
            shape = Shape.polygons(polygons, warning -> {});
        } catch (InvalidFenceException refusal) {
            assertThat(refusal).hasMessageMatching(".*(no area|round the globe).*");
            return;
        }
        // Depth can change no faster than a point moves, so this fails wherever a boundary is missing.
        for (int i = 0; i < 20; i++) {
            Site point = new Site(60.0 * random.nextInt(-3, 4), random.nextDouble(-90, 90));
            Site a = point.within(random, 10);
            Site b = point.within(random, 10);
            assertThat(shape.depthMeters(a.lon(), a.lat(), 100))
                    .isCloseTo(shape.depthMeters(b.lon(), b.lat(), 100), within(30.0));
        }
    }

    @Property(tries = 40, seed = "5", shrinking = ShrinkingMode.OFF)
    void theEnterMarginMatchesASearchOfEveryPoint(@ForAll Random random) {
        Site site = Site.random(random);
        Shape shape = Site.area(site.star(random, random.nextInt(4, 12), 45));
        double deepest = 0;
        for (double east = -45; east <= 45; east += 0.75) {
            for (double north = -45; north <= 45; north += 0.75) {
                LonLat point = site.at(east, north);
                deepest = Math.max(deepest, shape.depthMeters(point.lon(), point.lat(), 30));
            }
        }
        double atLeast = Math.max(0, deepest - 15);
        assertThat(shape.shrunkEnterMarginMeters(15).orElse(15)).isBetween(atLeast - 0.03, atLeast + 0.54);
    }

    /** A strip in any direction, of even width or with one wider spot, and with corners along its sides or without. */
    @Property(tries = 60, seed = "11", shrinking = ShrinkingMode.OFF)
    void aLongThinPartHasTheMarginOfItsWidestSpot(@ForAll Random random) {
        Site site = new Site(random.nextBoolean() ? 180 : 9, random.nextDouble(-60, 60));
        int stations = random.nextBoolean() ? 2 : random.nextInt(3, 200);
        double spacing = Math.max(80, Math.pow(10, random.nextDouble(2, 4.7)) / (stations - 1));
        double heading = Math.toRadians(random.nextBoolean() ? 90 * random.nextInt(4) : random.nextDouble(360));
        double halfWidth = random.nextDouble(10, 25);
        int widest = random.nextInt(stations - 1);
        double bulge = random.nextBoolean() ? 0 : 4;
        double[] ring = new double[4 * stations];
        for (int i = 0; i < stations; i++) {
            double along = (i - stations / 2.0) * spacing;
            LonLat centre = site.at(along * Math.sin(heading), along * Math.cos(heading));
            double half = halfWidth + (i == widest || i == widest + 1 ? bulge : 0);
            double east = half * Math.cos(heading);
            double north = -half * Math.sin(heading);
            double[] sides = new Site(centre.lon(), centre.lat()).line(east, north, -east, -north);
            System.arraycopy(sides, 0, ring, 2 * i, 2);
            System.arraycopy(sides, 2, ring, ring.length - 2 * i - 2, 2);
        }
        assertThat(Site.area(ring).shrunkEnterMarginMeters(15))
                .hasValueCloseTo(Math.max(0, halfWidth + bulge - 15), within(0.1));
    }

    @Property(tries = 300, seed = "6", shrinking = ShrinkingMode.OFF)
    void aPathReachesTheMarginIfSomePointOfItDoes(@ForAll Random random) {
        Site site = Site.random(random);
        Shape shape = site.shape(random, 100);
        Site from = site.within(random, 150);
        Site to = site.within(random, 150);
        if (shape.contains(from.lon(), from.lat()) || shape.contains(to.lon(), to.lat())) {
            return;
        }
        double deepest = IntStream.rangeClosed(0, 1000)
                .mapToObj(i -> between(from, to, i / 1000.0))
                .mapToDouble(point -> shape.depthMeters(point.lon(), point.lat(), 50))
                .max()
                .orElseThrow();
        double excess = deepest - shape.shrunkEnterMarginMeters(15).orElse(15);
        boolean reaches = new StraightPath(new Ping(from.lon(), from.lat(), 0, 0), new Ping(to.lon(), to.lat(), 0, 0))
                .reachesEnterMargin(shape, 15);
        assertThat(reaches ? excess > -0.25 : excess < 0.02)
                .as("reaches %s, by %s m", reaches, excess)
                .isTrue();
    }

    private static Site onEdge(double[] line, Random random) {
        int at = 2 * random.nextInt(line.length / 2 - 1);
        return between(new Site(line[at], line[at + 1]), new Site(line[at + 2], line[at + 3]), random.nextDouble());
    }

    private static Site between(Site from, Site to, double along) {
        double lon = from.lon() + along * Math.IEEEremainder(to.lon() - from.lon(), 360);
        return new Site(Math.IEEEremainder(lon, 360), from.lat() + along * (to.lat() - from.lat()));
    }
}
