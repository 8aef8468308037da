package dev.fenceline.engine.rules;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.index.NearFences;
import dev.fenceline.engine.state.Membership;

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

    /** @param index the fence's among those near the fix, or {@link NearFences#ABSENT} */
    static FixEffect of(Membership membership, Fence fence, NearFences near, int index, Ping fix) {
        if (!Accuracy.counts(fix, fence)) {
            return IGNORED;
        }
        if (membership.pending() != null) {
            boolean isInside = index != NearFences.ABSENT && near.contains(index);
            return isInside == membership.inside() ? CANCELS : SUPPORTS;
        }
        if (index != NearFences.ABSENT && !near.passesExitMargin(index)) {
            return STAYS;
        }
        return Accuracy.provesExit(fix, fence) ? LEAVES : TOO_UNCERTAIN;
    }
}
