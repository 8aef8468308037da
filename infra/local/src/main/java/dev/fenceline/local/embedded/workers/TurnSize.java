package dev.fenceline.local.embedded.workers;

/**
 * How much of one owner's work is done before the next owner's. Large turns cost less, but nobody knows beforehand what
 * an entry will cause, so they start small and grow only while they stay quick.
 */
final class TurnSize {
    static final int FIRST_UNITS = 4;
    static final int MAX_UNITS = 128;

    /** Well above the few commits that even the smallest turn waits for, or a slow disk would keep all turns small. */
    static final long QUICK_MILLIS = 250;

    /** After such a pause, the owner's next work may be of another kind. */
    private static final long FORGET_AFTER_MILLIS = 1_000;

    private int units = FIRST_UNITS;
    private long idleSinceMillis = Long.MAX_VALUE;

    int units(long nowMillis) {
        if (nowMillis - idleSinceMillis > FORGET_AFTER_MILLIS) {
            units = Math.min(units, FIRST_UNITS);
        }
        return units;
    }

    void ended(long startMillis, long endMillis, boolean leftWork) {
        long tookMillis = endMillis - startMillis;
        if (tookMillis > 2 * QUICK_MILLIS) {
            units = (int) Math.max(1, 2 * QUICK_MILLIS * units / tookMillis);
        } else if (tookMillis < QUICK_MILLIS && leftWork) {
            units = Math.min(2 * units, MAX_UNITS);
        }
        idleSinceMillis = leftWork ? Long.MAX_VALUE : endMillis;
    }

    /** It may have been too much for the heap. */
    void failed() {
        units = 1;
    }
}
