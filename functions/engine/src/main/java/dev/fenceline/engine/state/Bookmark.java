package dev.fenceline.engine.state;

import dev.fenceline.engine.Ping;
import java.util.List;
import java.util.Set;

/**
 * Where format version 1 stopped in the middle of a step. The next call finishes that step.
 *
 * @param fenceId the first fence that the stage had yet to judge
 * @param earlierPings the pings before the one being judged, oldest first; none if the asset is first seen
 * @param earlierVersion the catalogue version at the last of them
 * @param editsMillis the time at which a timer began to apply fence edits, or {@link #NO_EDITS}
 * @param justLeft the fences that the ping had left, and so has not crossed
 */
public record Bookmark(
        Stage stage,
        String fenceId,
        List<Ping> earlierPings,
        long earlierVersion,
        long editsMillis,
        Set<String> justLeft) {
    public static final long NO_EDITS = Long.MIN_VALUE;

    public enum Stage {
        TIMERS,
        EXITS,
        CROSSES,
        ENTERS,
        TIMERS_AFTER_PING
    }
}
