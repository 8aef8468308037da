package dev.fenceline.engine;

/** Why a ping did what it did to one fence. */
public enum Decision {
    /** The ping is older than the asset's latest. */
    LATE,
    /** The fence is not among those judged. */
    INACTIVE,
    OTHER_ASSETS,
    ENTERS,
    EXITS,
    CROSSES,
    /** A debounced change has started or goes on. */
    PENDING,
    STAYS_OUTSIDE,
    SHORT_OF_ENTER_MARGIN,
    STAYS_INSIDE,
    WITHIN_EXIT_MARGIN,
    POOR_ACCURACY,
    TOO_MANY_FENCES,
    /** The asset is in the fence or crossed it, but outside its active time. */
    CLOSED_WINDOW,
    /** The fence selects by tag, and the asset has none of them. */
    MISSING_TAG,
    /** The ping is a jump, and waits for later fixes. */
    WAITING_JUMP,
    /** The ping was a jump that later fixes did not bear out. */
    STRAY
}
