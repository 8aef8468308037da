package dev.fenceline.engine.rules;

import dev.fenceline.engine.Transition;

/** Something that happens with no ping, when the asset's clock reaches a time. */
record Timer(Kind kind, long dueMillis, String fenceId) {
    static final long NEVER = Long.MAX_VALUE;
    static final Timer NONE = new Timer(Kind.EXPIRE, NEVER, Transition.NO_FENCE);

    /** In the order in which timers of one time fire. */
    enum Kind {
        SPEEDING,
        CONFIRM_EXIT,
        CLOSE,
        CONFIRM_ENTER,
        OPEN,
        DWELL,
        EXPIRE
    }

    boolean isBefore(Timer other) {
        return dueMillis < other.dueMillis || (dueMillis == other.dueMillis && kind.compareTo(other.kind) < 0);
    }

    Timer orEarlier(Timer other) {
        return other.isBefore(this) ? other : this;
    }
}
