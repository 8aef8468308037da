package dev.fenceline.engine.rules;

import dev.fenceline.engine.Approach;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Approaches;
import dev.fenceline.engine.state.Approaches.Told;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Pace;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Publishes {@code approach} once as an asset comes near a fence that names it. A run over the past neither follows
 * this rule nor touches what it remembers, so no correction loses an approach or repeats one.
 */
final class ApproachRule {
    private static final long QUIET_MILLIS = 30 * 60_000;

    private ApproachRule() {}

    static boolean isIdle(String assetId, Extras extras, FenceLookup fences, RuleSettings settings) {
        return (extras.approaches() == null && fences.awaiting(assetId).isEmpty()) || !settings.reportsAbsence();
    }

    /**
     * Call once the other rules have judged the fix.
     *
     * @param previous the fix that was judged before it
     */
    static void judge(StepInProgress step, @Nullable Ping previous, Ping fix, long arrivalMillis) {
        if (isIdle(step.assetId, step.extras, step.fences, step.settings)) {
            return;
        }
        Collection<Fence> awaiting = step.fences.awaiting(step.assetId);
        Map<String, Told> told = stillHolding(step, fix);
        Pace before = paceBefore(step, previous, fix);
        if (before != null && arrivalMillis - fix.timeMillis() <= step.settings.maxApproachDelayMillis()) {
            for (Fence fence : awaiting) {
                if (!told.containsKey(fence.id())
                        && told.size() < Judge.MAX_FENCES_PER_ASSET
                        && step.memberships.find(fence.id()) == null
                        && fence.rules().schedule().isActiveAt(fix.timeMillis())) {
                    Approach.shownBy(fix, before, fence.shape(), fence.rules().approachMillis() / 1000.0)
                            .ifPresent(approach -> told.put(fence.id(), publish(step, fence, fix, approach)));
                }
            }
        }
        Pace pace = awaiting.isEmpty() ? null : Pace.afterOrStarting(before, fix);
        Approaches after = pace == null && told.isEmpty() ? null : new Approaches(pace, List.copyOf(told.values()));
        step.extras = step.extras.withApproaches(after);
    }

    /** Call as a visit opens and as it closes, since a correction may have done the other. */
    static void noteVisit(StepInProgress step, String fenceId) {
        Approaches kept = step.extras.approaches();
        if (kept != null) {
            List<Told> told = kept.told().stream()
                    .map(each -> each.fenceId().equals(fenceId) ? each.visited() : each)
                    .toList();
            step.extras = step.extras.withApproaches(new Approaches(kept.pace(), told));
        }
    }

    /** An order is often made for an asset that is already driving. A jump that was borne out was no drive. */
    private static @Nullable Pace paceBefore(StepInProgress step, @Nullable Ping previous, Ping fix) {
        if (previous == null || !JumpRule.isIdle(previous, fix, step.settings.maxSpeedKph(step.extras.profile()))) {
            return null;
        }
        Approaches kept = step.extras.approaches();
        return kept != null && kept.pace() != null ? kept.pace() : Pace.afterOrStarting(null, previous);
    }

    private static Map<String, Told> stillHolding(StepInProgress step, Ping fix) {
        Approaches kept = step.extras.approaches();
        Map<String, Told> holding = new TreeMap<>();
        for (Told told : kept == null ? List.<Told>of() : kept.told()) {
            if (!isOver(told, step.applying(told.fenceId()), fix)) {
                holding.put(told.fenceId(), told);
            }
        }
        return holding;
    }

    /** One whose fence is gone still waits its time, so that switching a fence off and on tells nobody twice. */
    private static boolean isOver(Told told, @Nullable Fence fence, Ping fix) {
        if (!told.hasVisited() && fix.timeMillis() - told.timeMillis() < QUIET_MILLIS) {
            return false;
        }
        return fence == null
                || fence.rules().approachMillis() == 0
                || (Pace.isGood(fix)
                        && Approach.metersOutside(fence.shape(), fix, told.distanceMeters() + 1)
                                > told.distanceMeters());
    }

    private static Told publish(StepInProgress step, Fence fence, Ping fix, Approach approach) {
        Transition.Details details = Transition.Details.ofPing(fix).withApproach(approach);
        step.record(EventType.APPROACH, Reason.MOVED, fence.id(), fix, null, details, true);
        return new Told(fence.id(), fix.timeMillis(), approach.distanceMeters(), false);
    }
}
