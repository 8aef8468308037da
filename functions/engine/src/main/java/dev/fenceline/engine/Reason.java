package dev.fenceline.engine;

/** Why it happened. Stored by position, so add new ones at the end. */
public enum Reason {
    MOVED,
    /** No earlier ping of the asset counted for the fence. */
    FIRST_SEEN,
    /** The fence was created or edited, or began to apply to the asset. */
    FENCE_CHANGED,
    /** The fence was deleted, made inactive, or no longer applies to the asset. */
    FENCE_REMOVED,
    EXPIRED,
    /** The fence's active time began or ended. */
    SCHEDULE,
    LATE_PINGS
}
