package dev.fenceline.engine.index;

import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.geometry.Ruler;
import dev.fenceline.engine.geometry.Scale;
import java.util.Arrays;
import java.util.List;
import org.locationtech.jts.geom.LineSegment;

/** The few edges of one shape that are near a cell, on a plane in metres whose origin lies in the cell. */
final class NearbyEdges {
    /** An edge, clipped to the cell's surroundings, and the enter margin of its part. */
    record Stretch(LineSegment segment, double enterMarginMeters) {}

    /** Out to the exit margin, a depth on this map is within this of the true one. */
    final float errorMeters;

    final float leastMarginMeters;
    final float mostMarginMeters;

    private final double originLon;
    private final double originLat;
    private final float metersPerLon;
    private final float metersPerLat;
    private final boolean originInside;

    /** 0 for an area. */
    private final float radiusMeters;

    /** East and north of each segment's start, then of its end. */
    private final float[] segments;

    /**
     * @param cellRadiusMeters the farthest that the map will be asked about from its origin
     */
    NearbyEdges(Shape shape, List<Stretch> stretches, LonLat origin, double cellRadiusMeters, double errorMeters) {
        Scale scale = Scale.around(origin.lat(), origin.lat(), 0);
        this.errorMeters = (float) errorMeters;
        originLon = origin.lon();
        originLat = origin.lat();
        metersPerLon = (float) scale.minPerLon();
        metersPerLat = (float) scale.minPerLat();
        originInside = shape.isArea() && shape.edges().encloses(originLon, originLat);
        radiusMeters = (float) shape.radiusMeters();

        float[] all = new float[4 * stretches.size()];
        double leastMargin = Double.POSITIVE_INFINITY;
        double mostMargin = 0;
        int at = 0;
        for (Stretch stretch : stretches) {
            all[at++] = (float) east(stretch.segment.p0.x);
            all[at++] = (float) north(stretch.segment.p0.y);
            all[at++] = (float) east(stretch.segment.p1.x);
            all[at++] = (float) north(stretch.segment.p1.y);
            leastMargin = Math.min(leastMargin, stretch.enterMarginMeters);
            mostMargin = Math.max(mostMargin, stretch.enterMarginMeters);
        }
        leastMarginMeters = (float) leastMargin;
        mostMarginMeters = (float) mostMargin;
        segments = nearestToSomePoint(all, cellRadiusMeters);
    }

    /** The same map, about another origin that lies this deep, for a part of its cell. */
    private NearbyEdges(NearbyEdges whole, LonLat origin, double originDepthMeters, double cellRadiusMeters) {
        errorMeters = whole.errorMeters;
        leastMarginMeters = whole.leastMarginMeters;
        mostMarginMeters = whole.mostMarginMeters;
        originLon = origin.lon();
        originLat = origin.lat();
        metersPerLon = whole.metersPerLon;
        metersPerLat = whole.metersPerLat;
        originInside = originDepthMeters > 0;
        radiusMeters = whole.radiusMeters;

        double east = whole.east(originLon);
        double north = whole.north(originLat);
        float[] moved = new float[whole.segments.length];
        for (int i = 0; i < moved.length; i += 2) {
            moved[i] = (float) (whole.segments[i] - east);
            moved[i + 1] = (float) (whole.segments[i + 1] - north);
        }
        segments = nearestToSomePoint(moved, cellRadiusMeters);
    }

    /** Without the edges that do not matter to a part of the cell. An origin on the boundary could not tell the sides apart. */
    NearbyEdges around(LonLat origin, double originDepthMeters, double cellRadiusMeters) {
        return Math.abs(originDepthMeters) <= errorMeters
                ? this
                : new NearbyEdges(this, origin, originDepthMeters, cellRadiusMeters);
    }

    /** The length on this map of a line that spans these degrees. */
    double meters(double lonDegrees, double latDegrees) {
        double east = lonDegrees * metersPerLon;
        double north = latDegrees * metersPerLat;
        return Math.sqrt(east * east + north * north);
    }

    /** Drops the segments that are nearest to no point within a radius of the origin. None of those enters the cell. */
    private static float[] nearestToSomePoint(float[] all, double radiusMeters) {
        double[] meters = new double[all.length / 4];
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < all.length; i += 4) {
            meters[i / 4] = Math.sqrt(Ruler.squaredToSegment(
                    all[i], all[i + 1], (double) all[i + 2] - all[i], (double) all[i + 3] - all[i + 1]));
            least = Math.min(least, meters[i / 4]);
        }
        int kept = 0;
        for (int i = 0; i < all.length; i += 4) {
            if (meters[i / 4] <= least + 2 * radiusMeters) {
                System.arraycopy(all, i, all, kept, 4);
                kept += 4;
            }
        }
        return Arrays.copyOf(all, kept);
    }

    long bytes() {
        return 80 + (long) Float.BYTES * segments.length;
    }

    /** A point is on the origin's side of the boundary if the line between them crosses it an even number of times. */
    double depthMeters(double lon, double lat) {
        double x = east(lon);
        double y = north(lat);
        double nearestSquared = Double.POSITIVE_INFINITY;
        long crossings = originInside ? -1 : 0;
        for (int i = 0; i < segments.length; i += 4) {
            double ax = segments[i];
            double ay = segments[i + 1];
            double bx = segments[i + 2];
            double by = segments[i + 3];
            nearestSquared = Math.min(nearestSquared, Ruler.squaredToSegment(ax - x, ay - y, bx - ax, by - ay));
            double sideOfA = ax * y - ay * x;
            double sideOfB = bx * y - by * x;
            double sideOfOrigin = ax * by - ay * bx;
            crossings ^= signsDiffer(sideOfA, sideOfB) & signsDiffer(sideOfOrigin, sideOfOrigin - sideOfA + sideOfB);
        }
        double meters = Math.sqrt(nearestSquared);
        if (radiusMeters > 0) {
            return radiusMeters - meters;
        }
        return crossings < 0 ? meters : -meters;
    }

    /** The answer is in the sign bit. A branch here would be mispredicted half the time. */
    private static long signsDiffer(double one, double other) {
        return Double.doubleToRawLongBits(one) ^ Double.doubleToRawLongBits(other);
    }

    private double east(double lon) {
        return (lon - originLon) * metersPerLon;
    }

    private double north(double lat) {
        return (lat - originLat) * metersPerLat;
    }
}
