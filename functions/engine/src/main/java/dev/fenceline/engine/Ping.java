package dev.fenceline.engine;

import org.jspecify.annotations.Nullable;

/**
 * One position of an asset, in WGS84 degrees.
 *
 * @param accuracyMeters the radius of the fix's uncertainty, or 0 if unknown
 */
public record Ping(double lon, double lat, long timeMillis, double accuracyMeters, Details details) {
    /** A receiver that lacks a coordinate reports one this close to zero. */
    public static final double NEAR_ZERO_DEGREES = 0.00001;

    /**
     * What most pings lack.
     *
     * @param speedKph the speed that the device reported
     * @param eventData text that the ping's transitions carry, unread
     * @param untimed whether the ping was sent without a time, and given that of its arrival
     * @param heardUntilMillis the ping's last heartbeat, on the asset's clock, or 0
     */
    public record Details(
            @Nullable Double speedKph, @Nullable String eventData, boolean untimed, long heardUntilMillis) {
        public static final Details NONE = new Details(null, null, false, 0);
    }

    public Ping(double lon, double lat, long timeMillis, double accuracyMeters) {
        this(lon, lat, timeMillis, accuracyMeters, Details.NONE);
    }

    public Ping withDetails(Details value) {
        return new Ping(lon, lat, timeMillis, accuracyMeters, value);
    }

    public Ping withTimeMillis(long value) {
        return new Ping(lon, lat, value, accuracyMeters, details);
    }

    public Ping withHeardUntilMillis(long value) {
        return withDetails(new Details(details.speedKph, details.eventData, details.untimed, value));
    }

    /** Up to when it vouches for its place: its time, or that of its last heartbeat. */
    public long vouchesUntilMillis() {
        return details.heardUntilMillis == 0 ? timeMillis : Math.max(timeMillis, details.heardUntilMillis);
    }

    /** Whether both have one time and place, which makes the later to arrive a repeat. */
    public boolean isRepeatOf(Ping other) {
        return timeMillis == other.timeMillis && lon == other.lon && lat == other.lat;
    }
}
