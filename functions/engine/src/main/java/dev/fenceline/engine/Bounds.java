package dev.fenceline.engine;

/** A box in degrees, edges included. It crosses the antimeridian when {@code west > east}. */
public record Bounds(double west, double south, double east, double north) {

    public boolean intersects(Bounds other) {
        return south <= other.north && other.south <= north && (spans(other.west) || other.spans(west));
    }

    public boolean contains(double lon, double lat) {
        return south <= lat && lat <= north && spans(lon);
    }

    private boolean spans(double lon) {
        return west <= east ? west <= lon && lon <= east : west <= lon || lon <= east;
    }
}
