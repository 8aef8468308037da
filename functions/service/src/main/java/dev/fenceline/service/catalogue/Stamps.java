package dev.fenceline.service.catalogue;

import java.util.HexFormat;

/**
 * A stamp orders an owner's edits, and tells when each was saved: it is the time in microseconds, or one more than the
 * stamp before. Fences that earlier releases stored have their time in milliseconds, and so come before all others.
 */
public final class Stamps {
    /** After every edit that an earlier release stored, and before every other. */
    public static final long UPGRADE = 100_000_000_000_000L;

    static final long PER_HOUR = 3_600_000_000L;
    private static final long PER_MILLISECOND = 1_000;
    private static final long PER_SECOND = 1_000_000;
    private static final long MAX_MILLIS = Long.MAX_VALUE / (4 * PER_MILLISECOND);

    private Stamps() {}

    public static long firstIn(long millis) {
        return PER_MILLISECOND * Math.max(0, Math.min(millis, MAX_MILLIS));
    }

    public static long lastIn(long millis) {
        return firstIn(millis) + PER_MILLISECOND - 1;
    }

    public static long lastInSecondOf(long millis) {
        return firstIn(millis) / PER_SECOND * PER_SECOND + PER_SECOND - 1;
    }

    public static long millisOf(long stamp) {
        return stamp / PER_MILLISECOND;
    }

    /** The start of the second in which it was saved. */
    public static long secondMillisOf(long stamp) {
        return millisOf(stamp / PER_SECOND * PER_SECOND);
    }

    static String sortKey(long stamp) {
        return HexFormat.of().toHexDigits(Math.max(0, stamp));
    }

    /** A bound past every key that starts with this stamp or a lower one. */
    static String past(long stamp) {
        return sortKey(stamp) + "~";
    }

    static long ofSortKey(String sort) {
        return HexFormat.fromHexDigitsToLong(sort, 0, 16);
    }
}
