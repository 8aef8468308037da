package dev.fenceline.engine.rules;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import org.jspecify.annotations.Nullable;

/** Opens and closes the visits of an asset that stays in a fence, as the fence's active time begins and ends. */
final class ScheduleRule {
    private ScheduleRule() {}

    /** @param editedMillis see {@link #editedMillis} */
    static Timer timer(Membership membership, FenceRules rules, long editedMillis) {
        if (membership.visit() != null && rules.schedule().isAlways()) {
            return Timer.NONE;
        }
        long fromMillis = Math.max(membership.scheduleFromMillis(), editedMillis);
        Schedule.Period period = rules.schedule().periodFrom(fromMillis);
        if (membership.visit() == null) {
            return new Timer(Timer.Kind.OPEN, Math.max(fromMillis, period.opensMillis()), membership.fenceId());
        }
        return new Timer(
                Timer.Kind.CLOSE,
                period.opensMillis() > fromMillis ? fromMillis : period.closesMillis(),
                membership.fenceId());
    }

    /**
     * When, on the asset's clock, the schedule was set, if that was after its last ping arrived. A new schedule holds
     * from then, and makes no visits of the stay's earlier days.
     */
    static long editedMillis(@Nullable Fence fence, long latestTimeMillis, long arrivalMillis) {
        long sinceArrivalMillis = fence == null || fence.history().hasInstants()
                ? 0
                : fence.history().scheduleSetAtMillis() - arrivalMillis;
        return sinceArrivalMillis > 0 ? latestTimeMillis + sinceArrivalMillis : Long.MIN_VALUE;
    }

    /** Notes {@link #editedMillis} in the memberships, before a ping moves the asset's clock. */
    static void pinEdits(StepInProgress step, Ping ping) {
        Memberships held = step.memberships;
        for (int index = 0; index < held.size(); index++) {
            Membership membership = held.get(index);
            if (step.fences.mayTimeVisits() || membership.visit() == null) {
                long editedMillis = Math.min(
                        ping.timeMillis(),
                        editedMillis(step.fences.get(membership.fenceId()), step.latestTimeMillis, step.arrivalMillis));
                if (editedMillis > membership.scheduleFromMillis()) {
                    step.put(membership.withScheduleFromMillis(editedMillis));
                }
            }
        }
    }

    /**
     * @param place the last ping that counted for the fence
     * @param lastPingMillis the asset's last ping before the timer
     */
    static Membership fire(
            StepInProgress step, Membership membership, Fence fence, long dueMillis, Ping place, long lastPingMillis) {
        Ping at = place.withTimeMillis(dueMillis);
        var details = Transition.Details.ofTimer(lastPingMillis);
        if (membership.visit() == null) {
            SpeedRule.publishSuspect(step, membership);
            return Stays.openVisit(step, fence, Reason.SCHEDULE, at, details, membership.lastCounted());
        }
        Stays.closeVisit(step, membership.visit(), fence.rules(), Reason.SCHEDULE, at, lastPingMillis, details);
        return Membership.staying(fence.id(), null, dueMillis, membership.lastCounted())
                .withSpeed(SpeedRule.keptAtClosing(membership));
    }

    /** Applies the openings and closings that waited for a debounce, and the dwell of a visit that one of them ends. */
    static Membership applyUntil(StepInProgress step, Membership staying, Fence fence, Ping last, long untilMillis) {
        Membership membership = staying;
        while (true) {
            Timer next = timer(membership, fence.rules(), Long.MIN_VALUE);
            if (next.dueMillis() > untilMillis) {
                return membership;
            }
            Timer dwell = DwellRule.timer(membership, fence.rules());
            membership = dwell.isBefore(next)
                    ? DwellRule.fire(step, membership, dwell.dueMillis(), last, last.timeMillis())
                    : fire(step, membership, fence, next.dueMillis(), last, last.timeMillis());
        }
    }
}
