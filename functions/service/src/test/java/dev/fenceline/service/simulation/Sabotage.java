package dev.fenceline.service.simulation;

/** A safeguard taken away on purpose, to show that the simulation notices. */
enum Sabotage {
    NONE,
    /** Asset writes succeed whatever the stored version. */
    NO_WRITE_CONDITION,
    /** A redelivered ping lies a centimetre off, so the repeat check cannot know it again. */
    NO_REPEAT_CHECK,
    /** A correction does not wait until dispatch has recorded what was published. */
    NO_RECEIPTS,
    /** Dispatch does not know that a failed batch is still to be put back. */
    NO_WAIT_FOR_REDRIVE,

    /** Dispatch does not know of erasures. */
    NO_ERASURE_CHECK,
    /** Every save and deletion of a fence holds for the whole track, as if fences had no past. */
    TODAYS_FENCES
}
