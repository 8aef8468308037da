package dev.fenceline.engine.rules;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.index.FenceInCell;
import dev.fenceline.engine.state.Membership;
import org.jspecify.annotations.Nullable;

/** What one fix means for a fence that the asset is in or pending on. */
enum FixEffect {
    /** A poor fix whose circle lies across the line. */
    IGNORED,
    /** The fix is inside, or out by no more than the exit margin. */
    STAYS,
    /** The fix is beyond the exit margin, but not by its own accuracy. */
    TOO_UNCERTAIN,
    /** The fix is far enough out for an exit, and none is pending. */
    LEAVES,
    /** The fix is back on the side that a pending change started from. */
    CANCELS,
    /** The fix is on the side that a pending change leads to. */
    SUPPORTS;

    /** @param view the fence as seen from the fix's cell, or null if the fix lies beyond the exit margin */
    static FixEffect of(Membership membership, Fence fence, @Nullable FenceInCell view, Ping fix) {
        if (!Accuracy.counts(fix, fence)) {
            return IGNORED;
        }
        if (membership.pending() != null) {
            boolean isInside = view != null && view.contains(fix.lon(), fix.lat());
            return isInside == membership.inside() ? CANCELS : SUPPORTS;
        }
        if (view != null && !view.passesExitMargin(fix.lon(), fix.lat())) {
            return STAYS;
        }
        return Accuracy.provesExit(fix, fence) ? LEAVES : TOO_UNCERTAIN;
    }
}
