package dev.fenceline.formats.ping;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** What makes a ping usable, whether it comes in a request or from a file. */
public final class PingChecks {
    public static final String TOO_DENSE =
            "The asset is over the limit of " + Limits.PINGS_PER_ASSET_SECOND + " pings per second of ping time.";

    private static final long EARLIEST_MILLIS =
            Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
    private static final long MAX_AHEAD_MILLIS = Duration.ofMinutes(5).toMillis();
    private static final long ROLLOVER_MILLIS = Duration.ofDays(1024 * 7).toMillis();
    private static final long MAX_ROLLED_OVER_AGE_MILLIS = Duration.ofDays(30).toMillis();

    /** Follows one asset's pings in order of time, and lets a limited number of each second through. */
    public static final class Density {
        private long second = Long.MIN_VALUE;
        private int count;

        public boolean admits(long timeMillis) {
            count = timeMillis / 1000 == second ? count + 1 : 1;
            second = timeMillis / 1000;
            return count <= Limits.PINGS_PER_ASSET_SECOND;
        }
    }

    private PingChecks() {}

    public static void requireFewEnough(String field, int pingCount) {
        if (pingCount > Limits.PINGS_PER_REQUEST) {
            throw new Problem(
                    PingProblem.TOO_MANY_PINGS,
                    field,
                    String.format(
                            Locale.ROOT,
                            "%s holds more than the limit of %,d pings per request. None was taken.",
                            field,
                            Limits.PINGS_PER_REQUEST));
        }
    }

    public static Problem markedInvalid() {
        return new Problem(PingProblem.INVALID_FIX, "valid", "The device marked the fix as not valid.");
    }

    /** GPS counts weeks in ten bits, so a receiver with old firmware is exactly 1,024 weeks behind. */
    public static long withoutWeekRollover(long timeMillis, long nowMillis) {
        long ageMillis = nowMillis - (timeMillis + ROLLOVER_MILLIS);
        return ageMillis >= -MAX_AHEAD_MILLIS && ageMillis <= MAX_ROLLED_OVER_AGE_MILLIS
                ? timeMillis + ROLLOVER_MILLIS
                : timeMillis;
    }

    /**
     * @param accuracyMeters zero or less if unknown
     * @throws Problem with the reason for refusing it
     */
    public static Ping checked(double lat, double lon, long timeMillis, double accuracyMeters, long nowMillis) {
        if (!(Math.abs(lat) <= 90)) {
            boolean swapped = Math.abs(lat) <= 180 && Math.abs(lon) <= 90;
            throw new Problem(
                    PingProblem.POSITION_OUT_OF_RANGE,
                    "lat",
                    "lat is out of the range -90 to 90." + (swapped ? " Are lat and lng swapped?" : ""));
        }
        if (!(Math.abs(lon) <= 180)) {
            throw new Problem(PingProblem.POSITION_OUT_OF_RANGE, "lng", "lng is out of the range -180 to 180.");
        }
        if (Math.abs(lat) <= Ping.NEAR_ZERO_DEGREES && Math.abs(lon) <= Ping.NEAR_ZERO_DEGREES) {
            throw new Problem(
                    PingProblem.ZERO_POSITION,
                    "lat",
                    "The position is at 0,0, which a receiver reports when it has no fix.");
        }
        if (timeMillis < EARLIEST_MILLIS) {
            throw new Problem(
                    PingProblem.TIME_BEFORE_2000, "ts", "ts is before the year 2000. Is the device's clock set?");
        }
        if (timeMillis > nowMillis + MAX_AHEAD_MILLIS) {
            throw new Problem(
                    PingProblem.TIME_IN_FUTURE,
                    "ts",
                    "ts is more than 5 minutes ahead of the present, which is " + Times.iso(nowMillis) + ".");
        }
        return new Ping(lon, lat, timeMillis, Math.max(0, accuracyMeters));
    }
}
