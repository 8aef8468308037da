package dev.fenceline.engine.journeys;

import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;

/** Writes a track, in metres east and north of a point on the 50th parallel, and counts the fixes that are read of it. */
final class Drive {
    /** A Monday. */
    static final long MIDNIGHT_MILLIS = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli();

    private static final double METERS_PER_DEGREE_EAST = 71_695.75;
    private static final double METERS_PER_DEGREE_NORTH = 111_229.06;

    final List<Ping> fixes = new ArrayList<>();
    long fixesRead;

    private final Random random;
    private double east;
    private double north;
    private long timeMillis = MIDNIGHT_MILLIS;
    private int intervalSeconds = 10;

    Drive() {
        this(1);
    }

    /** Begins with one fix at the origin, at midnight. */
    Drive(long seed) {
        random = new Random(seed);
        fix(0, 0, 0, 0);
    }

    /** Stops, trips, creeping, silence, strays and poor fixes, at many rates and near every threshold. */
    static Drive atRandom(long seed, int steps) {
        var drive = new Drive(seed);
        Random random = drive.random;
        for (int step = 0; step < steps; step++) {
            double meters = List.of(60, 130, 400, 3000).get(random.nextInt(4));
            double east = meters * random.nextGaussian();
            double north = meters * random.nextGaussian();
            drive.every(List.of(5, 30, 120, 600).get(random.nextInt(4)));
            switch (random.nextInt(8)) {
                case 0, 1 -> drive.park(200 + random.nextInt(400), random.nextInt(50));
                case 2 -> drive.park(random.nextInt(7200), random.nextInt(50));
                case 3, 4 -> drive.go(east, north, 30 + random.nextInt(900));
                case 5 -> drive.jump(east, north, random.nextInt(3) * random.nextInt(4000));
                case 6 -> drive.fix(random.nextInt(130), east, north, 0);
                default -> drive.fix(random.nextInt(130), east, north, random.nextInt(3000));
            }
        }
        return drive;
    }

    static LonLat at(double east, double north) {
        return new LonLat(10 + east / METERS_PER_DEGREE_EAST, 50 + north / METERS_PER_DEGREE_NORTH);
    }

    /** From corners that are given in metres. */
    static Shape polygon(double... eastNorths) {
        double[] ring = new double[eastNorths.length];
        for (int i = 0; i < ring.length; i += 2) {
            LonLat corner = at(eastNorths[i], eastNorths[i + 1]);
            ring[i] = corner.lon();
            ring[i + 1] = corner.lat();
        }
        return Shape.polygons(List.of(List.of(ring)), warning -> {});
    }

    static Shape box(double west, double south, double east, double north) {
        return polygon(west, south, east, south, east, north, west, north);
    }

    static long millis(long secondsAfterMidnight) {
        return MIDNIGHT_MILLIS + 1000 * secondsAfterMidnight;
    }

    Drive every(int seconds) {
        intervalSeconds = seconds;
        return this;
    }

    Drive park(int seconds, double driftMeters) {
        for (int left = seconds; left > 0; left -= intervalSeconds) {
            fix(
                    Math.min(left, intervalSeconds),
                    driftMeters * random.nextGaussian(),
                    driftMeters * random.nextGaussian(),
                    0);
        }
        return this;
    }

    Drive go(double eastMeters, double northMeters, int seconds) {
        for (int left = seconds; left > 0; left -= intervalSeconds) {
            int step = Math.min(left, intervalSeconds);
            jump(eastMeters * step / seconds, northMeters * step / seconds, step);
        }
        return this;
    }

    /** Moves in a single leg. */
    Drive jump(double eastMeters, double northMeters, int seconds) {
        east += eastMeters;
        north += northMeters;
        return fix(seconds, 0, 0, 0);
    }

    /** Reports a place beside the true one. */
    Drive fix(int afterSeconds, double offEast, double offNorth, double accuracyMeters) {
        timeMillis += 1000L * afterSeconds;
        LonLat place = at(east + offEast, north + offNorth);
        fixes.add(new Ping(place.lon(), place.lat(), timeMillis, accuracyMeters));
        return this;
    }

    long endMillis() {
        return timeMillis;
    }

    BelievedTrack track() {
        return new BelievedTrack(MIDNIGHT_MILLIS, this::from);
    }

    private Iterator<Ping> from(long fromMillis) {
        return fixes.stream()
                .dropWhile(fix -> fix.timeMillis() < fromMillis)
                .peek(fix -> fixesRead++)
                .iterator();
    }
}
