package dev.fenceline.engine.rules;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.index.FenceInCell;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import java.util.List;

/** Brings fence edits to bear on an asset that has not pinged since. No fence is newly entered. */
final class EditRule {
    private EditRule() {}

    /**
     * Leaves the fences that are gone, and judges the last known place against those that may have been reshaped.
     * Returns whether that changed anything.
     */
    static boolean applyAt(StepInProgress step, long timeMillis) {
        Memberships held = step.memberships;
        var details = Transition.Details.ofTimer(step.latestTimeMillis);
        for (Membership membership : held.all()) {
            Fence fence = step.applying(membership.fenceId());
            Ping place = step.lastCounted(membership).withTimeMillis(timeMillis).withDetails(Ping.Details.NONE);
            if (fence == null) {
                Stays.end(
                        step,
                        membership,
                        step.fences.rulesOf(membership.fenceId()),
                        Reason.FENCE_REMOVED,
                        place,
                        EarlierPings.of(step).forRemoval(details));
            } else if (fence.shapeVersion() > step.fencesVersion || membership.lastCounted() != null) {
                // If the last ping was ignored for the fence, the one that counted may be older than its shape.
                judgeAgain(step, membership, fence, place, details);
            }
        }
        return !step.memberships.equals(held);
    }

    private static void judgeAgain(
            StepInProgress step, Membership membership, Fence fence, Ping place, Transition.Details details) {
        FixEffect effect = FixEffect.of(membership, fence, FenceInCell.unsurveyed(fence), place);
        if (effect == FixEffect.CANCELS) {
            DebounceRule.cancel(step, membership, fence, place.timeMillis());
        } else if (effect == FixEffect.LEAVES && fence.rules().debounceMillis() > 0) {
            step.put(membership.withPending(new Membership.Pending(place, Reason.FENCE_CHANGED, List.of())));
        } else if (effect == FixEffect.LEAVES) {
            Stays.end(step, membership, fence.rules(), Reason.FENCE_CHANGED, place, details);
        }
    }
}
