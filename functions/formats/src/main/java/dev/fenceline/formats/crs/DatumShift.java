package dev.fenceline.formats.crs;

import dev.fenceline.engine.LonLat;
import java.util.List;
import org.locationtech.proj4j.ProjCoordinate;
import org.locationtech.proj4j.datum.Datum;
import org.locationtech.proj4j.datum.Ellipsoid;
import org.locationtech.proj4j.datum.GeocentricConverter;

/**
 * How a datum is brought to WGS84 in one region. No correction grid is used.
 *
 * @param box west, south, east and north in degrees; west is the greater across the antimeridian
 * @param meters how far off the result may be, or 0 if that is not known
 * @param parameters Helmert's seven, as in TOWGS84, or none if nothing moves
 */
record DatumShift(List<Double> box, int meters, List<Double> parameters) {
    private static final GeocentricConverter WGS84 = new GeocentricConverter(Ellipsoid.WGS84);
    private static final List<Double> WORLD = List.of(-180.0, -90.0, 180.0, 90.0);

    static final DatumShift NONE = new DatumShift(WORLD, 2, List.of());

    /** One that a file gives for itself. */
    static DatumShift stated(List<Double> parameters) {
        return new DatumShift(WORLD, 0, parameters);
    }

    boolean moves() {
        return !parameters.isEmpty();
    }

    boolean covers(LonLat place) {
        boolean pastWest = place.lon() >= box.get(0);
        boolean beforeEast = place.lon() <= box.get(2);
        return (box.get(0) <= box.get(2) ? pastWest && beforeEast : pastWest || beforeEast)
                && place.lat() >= box.get(1)
                && place.lat() <= box.get(3);
    }

    LonLat apply(LonLat place, Ellipsoid ellipsoid) {
        if (!moves()) {
            return place;
        }
        var point = new ProjCoordinate(Math.toRadians(place.lon()), Math.toRadians(place.lat()));
        new GeocentricConverter(ellipsoid).convertGeodeticToGeocentric(point);
        double[] helmert = parameters.stream().mapToDouble(Double::doubleValue).toArray();
        new Datum("", helmert, null, ellipsoid, "").transformFromGeocentricToWgs84(point);
        WGS84.convertGeocentricToGeodetic(point);
        return new LonLat(Math.toDegrees(point.x), Math.toDegrees(point.y));
    }

    String exactness() {
        if (meters == 0) {
            return "Its datum was shifted as the file says, and the file does not say how exact that is.";
        }
        return moves()
                ? "Its datum was shifted with no grid, which is good to about " + meters + " m."
                : "Its datum is taken to agree with WGS84 to about " + meters + " m, so no shift was made.";
    }
}
