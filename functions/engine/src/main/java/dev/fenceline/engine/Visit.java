package dev.fenceline.engine;

import org.jspecify.annotations.Nullable;

/**
 * The part of a stay in a fence that lies in the fence's active time. Fence, arrival and rank name it.
 *
 * @param rank how many earlier visits to the fence have the same arrival
 * @param departureMillis {@link #OPEN} while the asset is inside
 * @param endedBy null while the asset is inside
 * @param lastPingMillis up to when pings vouch for a closed visit; the rest of it is inferred. An open visit has its
 *     arrival here, because only the asset's state knows its latest ping.
 */
public record Visit(
        String fenceId,
        long arrivalMillis,
        int rank,
        Reason beganBy,
        long departureMillis,
        @Nullable Reason endedBy,
        long lastPingMillis) {
    public static final long OPEN = Long.MAX_VALUE;

    public static Visit opened(String fenceId, long arrivalMillis, int rank, Reason beganBy) {
        return new Visit(fenceId, arrivalMillis, rank, beganBy, OPEN, null, arrivalMillis);
    }

    /** A visit never ends before it began, though a timer may have opened it ahead of the ping that ends it. */
    public Visit closed(long timeMillis, Reason reason, long latestPingMillis) {
        long endMillis = Math.max(arrivalMillis, timeMillis);
        return new Visit(
                fenceId, arrivalMillis, rank, beganBy, endMillis, reason, Math.min(latestPingMillis, endMillis));
    }

    /** Whether pings, and not only the clock, place the asset in this visit after a time. */
    public boolean isVouchedAfter(long timeMillis) {
        return isOpen() || lastPingMillis > timeMillis;
    }

    /** The visit as it was before it ended. */
    public Visit reopened() {
        return opened(fenceId, arrivalMillis, rank, beganBy);
    }

    public boolean isOpen() {
        return endedBy == null;
    }

    /** Whether the visit's end, or its going on, is not known from pings alone. */
    public boolean isInferred() {
        return endedBy == null
                || endedBy == Reason.EXPIRED
                || endedBy == Reason.SCHEDULE
                || lastPingMillis < departureMillis;
    }

    public boolean hasSameIdAs(Visit other) {
        return arrivalMillis == other.arrivalMillis && rank == other.rank && fenceId.equals(other.fenceId);
    }

    /** Whether both cannot be true of one asset. Visits that only touch can. */
    public boolean overlaps(Visit other) {
        return hasSameIdAs(other)
                || (fenceId.equals(other.fenceId)
                        && arrivalMillis < other.departureMillis
                        && other.arrivalMillis < departureMillis);
    }
}
