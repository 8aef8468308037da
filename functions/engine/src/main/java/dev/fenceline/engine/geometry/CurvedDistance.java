package dev.fenceline.engine.geometry;

import net.sf.geographiclib.Constants;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicMask;

/**
 * The geodesic distance from a point to an edge of any length, at any latitude. The edge is a curve in space: it is
 * halved until its pieces are as good as straight, and pieces that cannot hold the nearest point are dropped.
 */
final class CurvedDistance {
    private static final double STRAIGHT_METERS = 0.001;
    private static final double MAX_CURVATURE_RADIUS_METERS = 6_400_000;

    /** Up to this length, a geodesic exceeds its chord by about a millimetre at most. */
    private static final double CHORD_IS_ARC_METERS = 10_000;

    /** A place with its earth-centred coordinates in metres. */
    private record Point(double lon, double lat, double cosLat, double x, double y, double z) {
        static Point at(double lon, double lat) {
            double cosLat = Math.cos(Math.toRadians(lat));
            double radius = Constants.WGS84_a * Scale.bulge(cosLat);
            return new Point(
                    lon,
                    lat,
                    cosLat,
                    radius * cosLat * Math.cos(Math.toRadians(lon)),
                    radius * cosLat * Math.sin(Math.toRadians(lon)),
                    radius * (1 - Scale.ECCENTRICITY_SQUARED) * Math.sin(Math.toRadians(lat)));
        }
    }

    private final Point from;
    private double bestChordMeters;
    private double bestLon;
    private double bestLat;

    CurvedDistance(double lon, double lat) {
        from = Point.at(lon, lat);
    }

    /** The distance, or some value of at least {@code limitMeters} if it is no less than that. */
    double metersTo(Edges edges, int edge, double limitMeters) {
        bestChordMeters = limitMeters;
        search(Point.at(edges.lon(edge), edges.lat(edge)), Point.at(edges.lon(edge + 1), edges.lat(edge + 1)));
        if (bestChordMeters >= limitMeters || bestChordMeters < CHORD_IS_ARC_METERS) {
            return bestChordMeters;
        }
        return Geodesic.WGS84.Inverse(from.lat, from.lon, bestLat, bestLon, GeodesicMask.DISTANCE).s12;
    }

    private void search(Point a, Point b) {
        double dx = b.x - a.x;
        double dy = b.y - a.y;
        double dz = b.z - a.z;
        double x = a.x - from.x;
        double y = a.y - from.y;
        double z = a.z - from.z;
        double lengthSquared = dx * dx + dy * dy + dz * dz + Double.MIN_NORMAL;
        double along = Math.max(0, Math.min(1, -(x * dx + y * dy + z * dz) / lengthSquared));
        x += along * dx;
        y += along * dy;
        z += along * dz;
        double chordMeters = Math.sqrt(x * x + y * y + z * z);
        double sagMeters = sagMeters(a, b);
        if (chordMeters - sagMeters >= bestChordMeters) {
            return;
        }
        if (sagMeters > STRAIGHT_METERS) {
            Point middle = Point.at((a.lon + b.lon) / 2, (a.lat + b.lat) / 2);
            search(along < 0.5 ? a : b, middle);
            search(middle, along < 0.5 ? b : a);
        } else if (chordMeters < bestChordMeters) {
            bestChordMeters = chordMeters;
            bestLon = a.lon + along * (b.lon - a.lon);
            bestLat = a.lat + along * (b.lat - a.lat);
        }
    }

    /** How far the curve can stray from its chord: an eighth of a bound on its second derivative. */
    private static double sagMeters(Point a, Point b) {
        double lonSpan = Math.toRadians(Math.abs(b.lon - a.lon));
        double latSpan = Math.toRadians(Math.abs(b.lat - a.lat));
        double maxCosLat = a.lat * b.lat < 0 ? 1 : Math.max(a.cosLat, b.cosLat);
        return MAX_CURVATURE_RADIUS_METERS * (maxCosLat * lonSpan * lonSpan + (2 * lonSpan + latSpan) * latSpan) / 8;
    }
}
