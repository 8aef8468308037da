package dev.fenceline.service.stores;

/** Times and counts as text that sorts as they do. */
public final class SortKeys {
    /** The year 2286. Anything later sorts as this. */
    private static final long LAST = 9_999_999_999_999L;

    private static final int DIGITS = 13;

    private SortKeys() {}

    public static String of(long value) {
        String digits = Long.toString(Math.max(0, Math.min(value, LAST)));
        return "0".repeat(DIGITS - digits.length()) + digits;
    }

    /** A bound past every key that starts with this value or a lower one. */
    public static String past(long value) {
        return of(value) + "~";
    }

    public static long valueAtStartOf(String sort) {
        return Long.parseLong(sort, 0, DIGITS, 10);
    }
}
