package dev.fenceline.bench.engine;

import dev.fenceline.bench.engine.Workload.Area;
import dev.fenceline.bench.engine.Workload.Fix;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;

/** The workloads, read or generated. Generated ones are seeded, so every run and every contender gets the same. */
public enum Workloads {
    /** Real fences and real pings. */
    AUSTIN,
    /** The same, and one fence in another country that detects crosses.  */
    AUSTIN_FAR_CROSS,
    /** 4,000 fences in a square of 60 km, twenty of them with 10,000 vertices. */
    SYNTHETIC,
    /** Countries, with random walks that start inside them. */
    WORLD,
    /** 1,000 fences round one centre, 10 m apart. */
    NESTED,
    /** One fence of 100,000 vertices: an arm 200 m wide that winds fifty times. */
    SPIRAL,
    /** 500 parallel strips, 50 m wide and 100 km long, whose boxes all overlap. */
    DIAGONALS,
    /** 2,500 small fences, four to a square kilometre. */
    FEW,
    /** 250,000 at the same density. */
    MANY;

    private static final double CENTRE_LON = 20;
    private static final double CENTRE_LAT = 10;
    private static final int PINGS_PER_ASSET = 150;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean hasRealPings() {
        return this == AUSTIN || this == AUSTIN_FAR_CROSS;
    }

    public Workload load(DataFiles files) {
        Random shapes = new Random(-1);
        List<Area> areas = switch (this) {
            case AUSTIN -> DataFiles.readAreas(files.cityFences());
            case AUSTIN_FAR_CROSS ->
                Stream.concat(
                                DataFiles.readAreas(files.cityFences()).stream(),
                                Stream.of(new Area("far", List.of(List.of(ring(0, 0, 16, vertex -> 200))), true)))
                        .toList();
            case SYNTHETIC -> synthetic(shapes, 30_000);
            case WORLD -> DataFiles.readAreas(files.countries());
            case NESTED -> areas(1_000, i -> ring(0, 0, 64, vertex -> 100 + 10.0 * i));
            case SPIRAL -> areas(1, i -> spiral());
            case DIAGONALS -> areas(500, i -> diagonal(-50_000 + 200.0 * i));
            case FEW -> scatteredAreas(2_500, shapes);
            case MANY -> scatteredAreas(250_000, shapes);
        };
        return new Workload(areas, hasRealPings() ? DataFiles.readFixes(files.cityPings()) : walks(areas, 0));
    }

    /** Other walks among the same fences for every seed. */
    List<Fix> walks(List<Area> areas, int seed) {
        Random random = new Random(seed);
        return switch (this) {
            case AUSTIN, AUSTIN_FAR_CROSS -> throw new IllegalStateException("real pings have no seed");
            case SYNTHETIC -> walksWithin(30_000, PINGS_PER_ASSET, random);
            case WORLD -> walksOnLand(areas, random);
            case NESTED -> walksWithin(10_000, 10, random);
            case SPIRAL -> walksWithin(20_000, 50, random);
            case DIAGONALS -> walksWithin(35_000, 25, random);
            case FEW, MANY -> walksWithin(halfWidthMeters(areas.size()), PINGS_PER_ASSET, random);
        };
    }

    static Workload scattered(int count, Random shapes) {
        List<Area> areas = scatteredAreas(count, shapes);
        return new Workload(areas, MANY.walks(areas, 0));
    }

    private static List<Area> scatteredAreas(int count, Random shapes) {
        return areas(count, i -> blob(shapes, halfWidthMeters(count), shapes.nextDouble(60, 250), 8));
    }

    private static double halfWidthMeters(int scatteredFences) {
        return 250 * Math.sqrt(scatteredFences);
    }

    private static List<Area> synthetic(Random random, double halfWidthMeters) {
        return areas(
                4_000,
                i -> i % 200 == 0
                        ? blob(random, halfWidthMeters, random.nextDouble(5_000, 20_000), 10_000)
                        : blob(random, halfWidthMeters, 50 * Math.pow(30, random.nextDouble()), random.nextInt(4, 40)));
    }

    private static List<Fix> walksOnLand(List<Area> countries, Random random) {
        List<Geometry> land = countries.stream().map(Area::toGeometry).toList();
        Supplier<Coordinate> start = () -> {
            Geometry country = land.get(random.nextInt(land.size()));
            Geometry part = country.getGeometryN(random.nextInt(country.getNumGeometries()));
            Envelope box = part.getEnvelopeInternal();
            return Stream.generate(() -> new Coordinate(
                            random.nextDouble(box.getMinX(), box.getMaxX()),
                            random.nextDouble(box.getMinY(), box.getMaxY())))
                    .filter(place -> part.intersects(part.getFactory().createPoint(place)))
                    .findFirst()
                    .orElseThrow();
        };
        return Walks.from(start, PINGS_PER_ASSET, random);
    }

    private static List<Fix> walksWithin(double halfWidthMeters, int pingsPerAsset, Random random) {
        Supplier<Coordinate> start = () -> place(
                random.nextDouble(-halfWidthMeters, halfWidthMeters),
                random.nextDouble(-halfWidthMeters, halfWidthMeters));
        return Walks.from(start, pingsPerAsset, random);
    }

    private static Coordinate place(double eastMeters, double northMeters) {
        return new Coordinate(
                CENTRE_LON + eastMeters / Walks.METERS_PER_DEGREE, CENTRE_LAT + northMeters / Walks.METERS_PER_DEGREE);
    }

    private static List<Area> areas(int count, IntFunction<double[]> shell) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Area("fence-" + i, List.of(List.of(shell.apply(i)))))
                .toList();
    }

    /** A wavy outline with a ragged edge. */
    private static double[] blob(Random random, double halfWidthMeters, double radiusMeters, int vertices) {
        double phase = random.nextDouble(2 * Math.PI);
        double raggedness = Math.min(0.3, 2 * Math.PI / vertices);
        return ring(
                random.nextDouble(-halfWidthMeters, halfWidthMeters),
                random.nextDouble(-halfWidthMeters, halfWidthMeters),
                vertices,
                vertex -> radiusMeters
                        * (0.8
                                + 0.2 * Math.sin(phase + 10 * Math.PI * vertex / vertices)
                                - random.nextDouble(raggedness)));
    }

    private static double[] ring(
            double eastMeters, double northMeters, int vertices, IntToDoubleFunction radiusMeters) {
        return Area.closedRing(IntStream.range(0, vertices).mapToObj(i -> {
            double angle = 2 * Math.PI * i / vertices;
            double radius = radiusMeters.applyAsDouble(i);
            return place(eastMeters + radius * Math.cos(angle), northMeters + radius * Math.sin(angle));
        }));
    }

    private static double[] spiral() {
        return Area.closedRing(IntStream.range(0, 100_000).mapToObj(i -> {
            double turns = Math.min(i, 99_999 - i) / 1000.0;
            double radius = 400 * turns + (i < 50_000 ? 500 : 300);
            return place(radius * Math.cos(2 * Math.PI * turns), radius * Math.sin(2 * Math.PI * turns));
        }));
    }

    private static double[] diagonal(double east) {
        return Area.closedRing(Stream.of(
                place(east - 35_000, -35_000),
                place(east - 34_930, -35_000),
                place(east + 35_070, 35_000),
                place(east + 35_000, 35_000)));
    }
}
