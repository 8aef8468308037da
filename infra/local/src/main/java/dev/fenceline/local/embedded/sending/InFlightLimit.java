package dev.fenceline.local.embedded.sending;

/**
 * How many requests one lane may have open. It doubles while that is what holds the lane back and the subscriber answers
 * as quickly as it did under the least load, and halves when answers slow down or fail.
 */
final class InFlightLimit {
    static final int LEAST = 32;
    static final int MOST = 256;

    /** A subscriber that only queues twice the requests takes twice as long over each. */
    private static final double TOLERATED_SLOWING = 1.5;

    /** With quicker answers the least limit is enough for thousands a second, and more threads only crowd the processors. */
    private static final double QUICK_MILLIS = 5;

    private static final int SENDS_PER_TOLERATED_FAULT = 10;

    private int limit = LEAST;
    private double unloadedMillis;

    // A round is as many sends as the limit.
    private int sends;
    private int faults;
    private int heldBack;
    private long sumMillis;

    int get() {
        return limit;
    }

    /** @param wasFull whether the lane was at this limit, with more to send */
    void ended(long tookMillis, boolean wentWell, boolean wasFull) {
        sends++;
        sumMillis += tookMillis;
        faults += wentWell ? 0 : 1;
        heldBack += wasFull ? 1 : 0;
        if (sends >= limit) {
            endRound();
        }
    }

    private void endRound() {
        double meanMillis = (double) sumMillis / sends;
        unloadedMillis = limit == LEAST ? meanMillis : Math.min(unloadedMillis, meanMillis);
        if (faults * SENDS_PER_TOLERATED_FAULT > sends || meanMillis > TOLERATED_SLOWING * unloadedMillis) {
            limit = Math.max(LEAST, limit / 2);
        } else if (2 * heldBack > sends && unloadedMillis > QUICK_MILLIS) {
            limit = Math.min(MOST, 2 * limit);
        }
        sends = 0;
        faults = 0;
        heldBack = 0;
        sumMillis = 0;
    }
}
