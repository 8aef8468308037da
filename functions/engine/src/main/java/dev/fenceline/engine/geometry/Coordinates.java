package dev.fenceline.engine.geometry;

import dev.fenceline.engine.InvalidFenceException;
import dev.fenceline.engine.Shape;
import java.util.List;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.CoordinateList;

/** Checks the coordinates that users give, and lays their edges out the short way round the globe. */
public final class Coordinates {
    /** About a centimetre. Exports often miss the antimeridian or a pole by a rounding error. */
    private static final double SNAP_DEGREES = 1e-7;

    private Coordinates() {}

    /** Refuses lines that are too long or not in degrees, naming the likely cause. */
    public static void check(List<double[]> lines) {
        long vertices = 0;
        for (double[] line : lines) {
            if (line.length % 2 != 0) {
                throw new InvalidFenceException("each position needs a longitude and a latitude");
            }
            int last = line.length - 2;
            boolean repeatsFirst = last > 0 && line[0] == line[last] && line[1] == line[last + 1];
            vertices += line.length / 2 - (repeatsFirst ? 1 : 0);
            for (int i = 0; i < line.length; i += 2) {
                check(line[i], line[i + 1]);
            }
        }
        if (vertices > Shape.MAX_VERTICES) {
            throw new InvalidFenceException(
                    "the shape has " + vertices + " vertices; the limit is " + Shape.MAX_VERTICES + " per fence");
        }
    }

    private static void check(double lon, double lat) {
        if (!Double.isFinite(lon) || !Double.isFinite(lat)) {
            throw new InvalidFenceException("coordinates must be finite numbers");
        }
        if (Math.abs(lon) <= 360 && Math.abs(lat) <= 90 + SNAP_DEGREES) {
            return;
        }
        String cause = Math.abs(lon) <= 90 && Math.abs(lat) <= 360
                ? "the axes look swapped: longitude comes first, then latitude"
                : "it looks like a projected CRS: convert the shape to WGS84 degrees (EPSG:4326)";
        throw new InvalidFenceException("the position [" + lon + ", " + lat
                + "] is out of range, since longitude is from -180 to 180 and latitude from -90 to 90; " + cause);
    }

    /**
     * The line without repeated vertices, starting within ±180°, and with later longitudes moved by whole turns so that
     * every edge takes the short way. An edge from one side of the map to the other keeps its full width.
     *
     * @param close whether to end with an edge back to the first vertex, which may then lie whole turns away
     */
    static Coordinate[] unwrap(double[] lonLats, boolean close) {
        CoordinateList line = new CoordinateList();
        double previous = 0;
        double shift = 0;
        for (int i = 0; i < lonLats.length + (close && lonLats.length > 0 ? 2 : 0); i += 2) {
            double lon = snap(lonLats[i % lonLats.length], 180);
            double span = lon - previous;
            if (Math.abs(span) > 180 && !(Math.abs(lon) == 180 && previous == -lon)) {
                shift -= 360 * Math.rint(span / 360);
            }
            previous = lon;
            line.add(new Coordinate(lon + shift, snap(lonLats[i % lonLats.length + 1], 90)), false);
        }
        return line.toCoordinateArray();
    }

    private static double snap(double degrees, double limit) {
        return Math.abs(Math.abs(degrees) - limit) <= SNAP_DEGREES ? Math.copySign(limit, degrees) : degrees;
    }
}
