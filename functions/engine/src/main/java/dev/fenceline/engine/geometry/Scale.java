package dev.fenceline.engine.geometry;

import net.sf.geographiclib.Constants;
import org.locationtech.jts.geom.Envelope;

/**
 * The least and the most metres that a degree spans within a band of latitudes. A path that stays in the band is no
 * shorter than the least scale makes it, and no longer than the most, which is what makes flat geometry safe to use.
 */
public record Scale(double minPerLon, double maxPerLon, double minPerLat, double maxPerLat) {
    static final double ECCENTRICITY_SQUARED = Constants.WGS84_f * (2 - Constants.WGS84_f);
    private static final double EQUATOR_PER_LON = Math.toRadians(Constants.WGS84_a);
    private static final double EQUATOR_PER_LAT = EQUATOR_PER_LON * (1 - ECCENTRICITY_SQUARED);

    /** The scale everywhere within {@code reachMeters} of the band. */
    public static Scale around(double south, double north, double reachMeters) {
        double reachDegrees = reachMeters / EQUATOR_PER_LAT;
        double cosPoleward = Math.cos(Math.toRadians(Math.min(90, Math.max(-south, north) + reachDegrees)));
        double cosEquatorward = Math.cos(Math.toRadians(Math.max(0, Math.max(south, -north) - reachDegrees)));
        double poleward = bulge(cosPoleward);
        double equatorward = bulge(cosEquatorward);
        return new Scale(
                EQUATOR_PER_LON * cosPoleward * poleward,
                EQUATOR_PER_LON * cosEquatorward * equatorward,
                EQUATOR_PER_LAT * equatorward * equatorward * equatorward,
                EQUATOR_PER_LAT * poleward * poleward * poleward);
    }

    public static Scale of(Envelope box) {
        return around(box.getMinY(), box.getMaxY(), 0);
    }

    /** A box that holds everything within {@code meters} of the given one. It may pass the antimeridian. */
    public static Envelope grow(Envelope box, double meters) {
        return around(box.getMinY(), box.getMaxY(), meters).widen(box, meters);
    }

    /** The radius of curvature across the meridian, in equatorial radii. */
    static double bulge(double cosLat) {
        return 1 / Math.sqrt(1 - ECCENTRICITY_SQUARED * (1 - cosLat * cosLat));
    }

    /** As {@link #grow}, for a caller that already has the scale around the box. */
    public Envelope widen(Envelope box, double meters) {
        Envelope grown = box.copy();
        grown.expandBy(Math.min(360, meters / minPerLon), meters / minPerLat);
        return grown;
    }

    /** The largest relative error of a length measured with any one scale of the band. */
    public double spread() {
        return Math.max(maxPerLon / minPerLon, maxPerLat / minPerLat) - 1;
    }

    /** An upper bound for the length of a straight line that spans these degrees. */
    public double atMostMeters(double lonDegrees, double latDegrees) {
        double east = lonDegrees * maxPerLon;
        double north = latDegrees * maxPerLat;
        return Math.sqrt(east * east + north * north);
    }
}
