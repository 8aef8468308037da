package dev.fenceline.engine.geometry;

import org.locationtech.jts.geom.Envelope;

/**
 * Measures true metres from one point to edges, out to a reach; anything farther is infinitely far. A flat measurement
 * is used where it is provably right to {@link #ERROR_METERS}, and {@link CurvedDistance} elsewhere.
 */
public final class Ruler {
    public static final double ERROR_METERS = 0.005;

    private final double lon;
    private final double lat;
    private final double reachMeters;
    private final Scale scale;
    private final Envelope box;

    private int nearestEdge = -1;
    private double nearestMeters;

    public Ruler(double lon, double lat, double reachMeters) {
        this.lon = lon;
        this.lat = lat;
        this.reachMeters = reachMeters;
        scale = Scale.around(lat, lat, reachMeters);
        box = scale.widen(new Envelope(lon, lon, lat, lat), reachMeters);
    }

    /**
     * As {@link #metersToNearest}, for a reach that may be far more than is needed. It looks nearby first, where the
     * edges are fewer and flat measurement is closer to the truth.
     */
    public static double metersToNearest(Edges edges, double lon, double lat, double reachMeters) {
        for (double meters = 1000; ; meters *= 8) {
            double found = new Ruler(lon, lat, Math.min(meters, reachMeters)).metersToNearest(edges);
            if (Double.isFinite(found) || !(meters < reachMeters)) {
                return found;
            }
        }
    }

    /** The distance to the nearest edge, which {@link #nearestEdge} then names. */
    public double metersToNearest(Edges edges) {
        nearestEdge = -1;
        nearestMeters = reachMeters;
        edges.visitAroundGlobe(box, (edge, lonShift) -> offer(edge, atLeastMeters(edges, edge, lonShift)));
        if (nearestEdge >= 0 && !isFlatEnough(nearestMeters)) {
            int likeliest = nearestEdge;
            nearestEdge = -1;
            nearestMeters = reachMeters;
            CurvedDistance curved = new CurvedDistance(lon, lat);
            offer(likeliest, curved.metersTo(edges, likeliest, nearestMeters));
            edges.visitAroundGlobe(
                    box,
                    (edge, lonShift) -> edge == likeliest
                            || atLeastMeters(edges, edge, lonShift) >= nearestMeters
                            || offer(edge, curved.metersTo(edges, edge, nearestMeters)));
        }
        return nearestEdge < 0 ? Double.POSITIVE_INFINITY : nearestMeters;
    }

    /** Negative if no edge was within reach. */
    public int nearestEdge() {
        return nearestEdge;
    }

    double metersTo(Edges edges, int edge) {
        double meters = Math.min(atLeastMeters(edges, edge, 0), atLeastMeters(edges, edge, lon > 0 ? 360 : -360));
        if (meters < reachMeters && !isFlatEnough(meters)) {
            meters = new CurvedDistance(lon, lat).metersTo(edges, edge, reachMeters);
        }
        return meters < reachMeters ? meters : Double.POSITIVE_INFINITY;
    }

    private boolean offer(int edge, double meters) {
        if (meters < nearestMeters) {
            nearestEdge = edge;
            nearestMeters = meters;
        }
        return true;
    }

    private boolean isFlatEnough(double atLeastMeters) {
        return atLeastMeters * scale.spread() < ERROR_METERS;
    }

    private double atLeastMeters(Edges edges, int edge, double lonShift) {
        if (edges.isAlongPole(edge)) {
            return Double.POSITIVE_INFINITY;
        }
        return Math.sqrt(squaredToSegment(
                (edges.lon(edge) + lonShift - lon) * scale.minPerLon(),
                (edges.lat(edge) - lat) * scale.minPerLat(),
                (edges.lon(edge + 1) - edges.lon(edge)) * scale.minPerLon(),
                (edges.lat(edge + 1) - edges.lat(edge)) * scale.minPerLat()));
    }

    /** The squared distance in a plane from the origin to the segment that starts at x, y and spans dx, dy. */
    public static double squaredToSegment(double x, double y, double dx, double dy) {
        double along = Math.max(0, Math.min(1, -(x * dx + y * dy) / (dx * dx + dy * dy + Double.MIN_NORMAL)));
        double nearestX = x + along * dx;
        double nearestY = y + along * dy;
        return nearestX * nearestX + nearestY * nearestY;
    }
}
