package dev.fenceline.engine.geometry;

import dev.fenceline.engine.Ping;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicMask;

/** True metres between two pings. */
public final class Distances {
    /** No degree of longitude or latitude is longer. */
    private static final double MAX_METERS_PER_DEGREE = 111_700;

    private Distances() {}

    public static double meters(Ping from, Ping to) {
        return Geodesic.WGS84.Inverse(from.lat(), from.lon(), to.lat(), to.lon(), GeodesicMask.DISTANCE).s12;
    }

    /** A quick bound, never below {@link #meters}. */
    public static double atMostMeters(Ping from, Ping to) {
        return (Math.abs(to.lon() - from.lon()) + Math.abs(to.lat() - from.lat())) * MAX_METERS_PER_DEGREE;
    }

    /** The distance less both accuracies: the least that the asset can have moved. */
    public static double certainMeters(Ping from, Ping to) {
        return Math.max(0, meters(from, to) - from.accuracyMeters() - to.accuracyMeters());
    }
}
