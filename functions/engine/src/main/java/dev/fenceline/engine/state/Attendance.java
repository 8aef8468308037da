package dev.fenceline.engine.state;

import java.util.List;

/**
 * What is known of the visits that fences expect of an asset.
 *
 * @param checkedUntilMillis active times that closed by then have been dealt with, or are {@code undecided}
 * @param attended active times, not yet dealt with, in which a visit has ended
 * @param undecided active times that have closed, and wait for a pending debounce
 */
public record Attendance(long checkedUntilMillis, List<ActiveTime> attended, List<ActiveTime> undecided) {
    public static final Attendance NONE = new Attendance(0, List.of(), List.of());

    public record ActiveTime(String fenceId, long closesMillis) {}
}
