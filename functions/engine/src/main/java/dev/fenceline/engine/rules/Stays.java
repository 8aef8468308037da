package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Decision;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Membership;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Begins and ends stays, and the visits within them. */
final class Stays {
    /** Bounds the size of an asset's state. */
    private static final int MAX_CLOSED_VISITS = 2 * Judge.MAX_FENCES_PER_ASSET;

    private static final long MAX_VOUCHED_SILENCE_MILLIS = 15 * 60_000;

    private Stays() {}

    /** The membership of a stay that begins at a ping. It is a visit at once if the fence is active then. */
    static Membership begin(StepInProgress step, Fence fence, Reason reason, Ping at, Transition.Details details) {
        if (fence.rules().schedule().isActiveAt(at.timeMillis())) {
            return openVisit(step, fence, reason, at, details, null);
        }
        step.decide(fence.id(), Decision.CLOSED_WINDOW);
        return Membership.staying(fence.id(), null, at.timeMillis(), null);
    }

    /**
     * Ends a membership, with an exit if it has an open visit.
     *
     * @param details their last ping, if they have one, is the last that vouches for the visit
     */
    static void end(
            StepInProgress step,
            Membership membership,
            FenceRules rules,
            Reason reason,
            Ping at,
            Transition.Details details) {
        end(
                step,
                membership,
                rules,
                reason,
                at,
                requireNonNullElse(details.lastPingMillis(), at.timeMillis()),
                details);
    }

    static void end(
            StepInProgress step,
            Membership membership,
            FenceRules rules,
            Reason reason,
            Ping at,
            long lastPingMillis,
            Transition.Details details) {
        SpeedRule.publishSuspect(step, membership);
        if (membership.visit() != null) {
            closeVisit(step, membership.visit(), rules, reason, at, lastPingMillis, details);
        }
        step.remove(membership.fenceId());
    }

    /** The last ping that vouches for a stay, if a long silence lies between it and the ping that ends the stay. */
    static @Nullable Long lastPingBeforeSilence(@Nullable Ping lastCounted, Ping ending) {
        boolean isLong = lastCounted != null
                && ending.timeMillis() - lastCounted.vouchesUntilMillis() > MAX_VOUCHED_SILENCE_MILLIS;
        return isLong ? requireNonNull(lastCounted).vouchesUntilMillis() : null;
    }

    static Membership openVisit(
            StepInProgress step,
            Fence fence,
            Reason reason,
            Ping at,
            Transition.Details details,
            @Nullable Ping lastCounted) {
        Visit visit = Visit.opened(fence.id(), at.timeMillis(), nextRank(step, fence.id(), at.timeMillis()), reason);
        step.record(
                EventType.ENTER,
                reason,
                fence.id(),
                at,
                visit,
                details,
                fence.rules().publishesEnter());
        step.decide(fence.id(), Decision.ENTERS);
        ApproachRule.noteVisit(step, fence.id());
        return Membership.staying(fence.id(), visit, at.timeMillis(), lastCounted);
    }

    static void closeVisit(
            StepInProgress step,
            Visit open,
            FenceRules rules,
            Reason reason,
            Ping at,
            long lastPingMillis,
            Transition.Details details) {
        Visit visit = open.closed(at.timeMillis(), reason, lastPingMillis);
        Ping atDeparture = visit.departureMillis() == at.timeMillis() ? at : at.withTimeMillis(visit.departureMillis());
        step.record(EventType.EXIT, reason, visit.fenceId(), atDeparture, visit, details, rules.publishesExit(reason));
        step.decide(visit.fenceId(), Decision.EXITS);
        if (visit.arrivalMillis() >= step.latestTimeMillis) {
            step.setRecent(step.recent()
                    .withClosedVisits(Lists.plusWithin(step.recent().closedVisits(), visit, MAX_CLOSED_VISITS)));
        }
        MissedRule.noteVisit(step, visit, rules);
        ApproachRule.noteVisit(step, visit.fenceId());
    }

    /** Whether a later visit could have this one's arrival, once the asset's latest ping has this time. */
    static boolean mayShareArrival(StepInProgress step, Visit closed, long latestMillis) {
        Membership membership = step.memberships.find(closed.fenceId());
        return closed.arrivalMillis() >= latestMillis || (membership != null && !membership.inside());
    }

    private static int nextRank(StepInProgress step, String fenceId, long arrivalMillis) {
        List<Visit> closedVisits = step.recent().closedVisits();
        int rank = 0;
        for (int i = 0; i < closedVisits.size(); i++) {
            Visit closed = closedVisits.get(i);
            if (closed.arrivalMillis() == arrivalMillis && closed.fenceId().equals(fenceId)) {
                rank = Math.max(rank, closed.rank() + 1);
            }
        }
        return rank;
    }
}
