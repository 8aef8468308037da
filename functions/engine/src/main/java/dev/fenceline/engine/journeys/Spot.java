package dev.fenceline.engine.journeys;

import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;

/** A point in metres from the centre of a round Earth, where distances and means are quick and the map has no seam. */
record Spot(double x, double y, double z) {
    static final Spot ZERO = new Spot(0, 0, 0);

    private static final double EARTH_RADIUS_METERS = 6_371_000;

    static Spot of(Ping ping) {
        double lon = Math.toRadians(ping.lon());
        double lat = Math.toRadians(ping.lat());
        double fromAxis = EARTH_RADIUS_METERS * Math.cos(lat);
        return new Spot(fromAxis * Math.cos(lon), fromAxis * Math.sin(lon), EARTH_RADIUS_METERS * Math.sin(lat));
    }

    /** Right to about half a percent over short distances. */
    double metersTo(Spot other) {
        double dx = x - other.x;
        double dy = y - other.y;
        double dz = z - other.z;
        return Math.sqrt(dx * dx + dy * dy + dz * dz);
    }

    Spot plus(Spot other, double weight) {
        return new Spot(x + other.x * weight, y + other.y * weight, z + other.z * weight);
    }

    Spot dividedBy(double weight) {
        return new Spot(x / weight, y / weight, z / weight);
    }

    /** To seven decimals, which is about a centimetre. */
    LonLat toLonLat() {
        return new LonLat(degrees(Math.atan2(y, x)), degrees(Math.atan2(z, Math.hypot(x, y))));
    }

    private static double degrees(double radians) {
        return Math.round(Math.toDegrees(radians) * 1e7) / 1e7;
    }
}
