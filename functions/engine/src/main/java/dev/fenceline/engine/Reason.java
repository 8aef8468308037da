package dev.fenceline.engine;

/** Why it happened. Stored by position, so add new ones at the end. */
public enum Reason {
    MOVED,
    /** No earlier ping of the asset counted for the fence. */
    FIRST_SEEN,
    /** Since the asset's previous ping, the fence was created or reshaped, or began to apply to it. */
    FENCE_CHANGED,
    /** The fence was deleted, made inactive, or no longer applies to the asset. */
    FENCE_REMOVED,
    EXPIRED,
    /** The fence's active time began or ended. */
    SCHEDULE,
    LATE_PINGS
}
