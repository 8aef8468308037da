package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.Recent;
import java.util.List;
import java.util.Set;

/** What happens to an asset while no ping comes: edits take effect, silence confirms a pending change, windows open and
 * close, a visit becomes a dwell, and at last the asset expires.
 */
final class TimerRules {
    private final StepInProgress step;
    private boolean editsApplied;

    TimerRules(StepInProgress step) {
        this.step = step;
    }

    /** Whether no timer is due by the ping's time, before it or after. */
    static boolean isIdle(AssetState state, Ping ping, FenceLookup fences, RuleSettings settings) {
        if (ping.timeMillis()
                >= settings.expiryMillis(
                        state.latestTimeMillis(), state.extras().recent())) {
            return false;
        }
        Memberships held = state.memberships();
        for (int index = 0; index < held.size(); index++) {
            Membership membership = held.get(index);
            if (mayHaveTimer(membership, fences)
                    && (timerOf(membership, fences, state.latestTimeMillis(), state.arrivalMillis())
                                            .dueMillis()
                                    <= ping.timeMillis()
                            || ScheduleRule.editedMillis(
                                            fences.get(membership.fenceId()),
                                            state.latestTimeMillis(),
                                            state.arrivalMillis())
                                    != Long.MIN_VALUE)) {
                return false;
            }
        }
        return true;
    }

    static long expiryMillis(StepInProgress step) {
        return step.settings.expiryMillis(step.latestTimeMillis, step.recent());
    }

    static Timer next(StepInProgress step) {
        return step.lastPing == null ? Timer.NONE : next(step, expiryMillis(step));
    }

    private static Timer next(StepInProgress step, long expiryMillis) {
        Timer first = new Timer(Timer.Kind.EXPIRE, expiryMillis, Transition.NO_FENCE);
        for (int index = 0; index < step.memberships.size(); index++) {
            Membership membership = step.memberships.get(index);
            if (mayHaveTimer(membership, step.fences)) {
                first = first.orEarlier(timerOf(membership, step.fences, step.latestTimeMillis, step.arrivalMillis));
            }
        }
        return first;
    }

    /** Saves looking the fence up. */
    private static boolean mayHaveTimer(Membership membership, FenceLookup fences) {
        return fences.mayTimeVisits() || !membership.isPlain();
    }

    /** The first timer of a membership. A pending change holds the others back. */
    private static Timer timerOf(Membership membership, FenceLookup fences, long latestTimeMillis, long arrivalMillis) {
        Fence fence = fences.get(membership.fenceId());
        FenceRules rules = fence != null ? fence.rules() : fences.rulesOf(membership.fenceId());
        if (membership.pending() != null) {
            return DebounceRule.timer(membership, rules, latestTimeMillis).orEarlier(SpeedRule.timer(membership));
        }
        return ScheduleRule.timer(membership, rules, ScheduleRule.editedMillis(fence, latestTimeMillis, arrivalMillis))
                .orEarlier(DwellRule.timer(membership, rules))
                .orEarlier(SpeedRule.timer(membership));
    }

    /** Fires, in order of time, all that is due by the asset's clock. */
    void fireUntil(long clockMillis) {
        if (step.lastPing != null) {
            fireUntil(clockMillis, expiryMillis(step), false);
        }
    }

    /** Fires all that is due by a time, and expires the asset then. */
    void expireAt(long timeMillis) {
        fireUntil(timeMillis, timeMillis, true);
    }

    /** The instant of the last edit that will change a membership if no ping comes, or 0. */
    static long lastChangingEditMillis(StepInProgress step) {
        if (EditRule.nextInstantMillis(step, Timeline.NEVER) == Timeline.NEVER) {
            return 0;
        }
        StepInProgress trial = step.trial();
        new TimerRules(trial).applyEditsUntil(Timeline.NEVER, expiryMillis(trial), false);
        long editedUntilMillis = trial.extras.sinceLastPing().editedUntilMillis();
        return editedUntilMillis > step.extras.sinceLastPing().editedUntilMillis() ? editedUntilMillis : 0;
    }

    private void fireUntil(long clockMillis, long expiryMillis, boolean isRemoval) {
        applyEditsUntil(clockMillis, expiryMillis, isRemoval);
        fireTimersUntil(clockMillis, expiryMillis, isRemoval);
        if (step.lastPing != null && clockMillis > step.judgedUntilMillis() && step.useEditsUntil(clockMillis)) {
            step.extras =
                    step.extras.withSinceLastPing(step.extras.sinceLastPing().withEditsSeenUntil(clockMillis));
        }
    }

    private void applyEditsUntil(long clockMillis, long expiryMillis, boolean isRemoval) {
        for (long instantMillis = EditRule.nextInstantMillis(step, clockMillis);
                instantMillis != Timeline.NEVER;
                instantMillis = EditRule.nextInstantMillis(step, clockMillis)) {
            fireTimersUntil(instantMillis, expiryMillis, isRemoval);
            if (step.lastPing != null) {
                EditRule.applyInstant(step, instantMillis);
            }
        }
    }

    private void fireTimersUntil(long clockMillis, long expiryMillis, boolean isRemoval) {
        while (step.lastPing != null) {
            Timer timer = next(step, expiryMillis);
            if (timer.dueMillis() > clockMillis) {
                return;
            }
            long timeMillis = Math.max(timer.dueMillis(), step.latestTimeMillis);
            if (!editsApplied) {
                // The first timer brings edits that have no instant to bear, which may take that very timer away.

                editsApplied = true;
                if (EditRule.applyAtTimer(step, timeMillis)) {
                    step.noteChange(timeMillis, false);
                }
            } else if (timer.kind() == Timer.Kind.EXPIRE) {
                step.noteChange(timeMillis, false);
                expire(timer.dueMillis(), isRemoval);
            } else {
                fire(timer);
            }
        }
    }

    private void fire(Timer timer) {
        Membership membership = requireNonNull(step.memberships.find(timer.fenceId()));
        Fence fence = requireNonNull(step.applying(timer.fenceId()));
        Ping place = step.lastCounted(membership);
        long lastPingMillis = step.latestTimeMillis;
        switch (timer.kind()) {
            case CONFIRM_EXIT -> DebounceRule.confirmExit(step, membership, fence, lastPingMillis);
            case CONFIRM_ENTER -> DebounceRule.confirmEnter(step, membership, fence, lastPingMillis, lastPingMillis);
            case OPEN, CLOSE ->
                step.put(ScheduleRule.fire(step, membership, fence, timer.dueMillis(), place, lastPingMillis));
            case SPEEDING -> step.put(SpeedRule.publishSuspect(step, membership));
            case DWELL -> step.put(DwellRule.fire(step, membership, timer.dueMillis(), place, lastPingMillis));
            case EXPIRE -> throw new IllegalArgumentException("expiry is no timer of a membership");
        }
        if (timer.kind() != Timer.Kind.DWELL && timer.kind() != Timer.Kind.SPEEDING) {
            step.noteChange(timer.dueMillis(), timer.kind() == Timer.Kind.OPEN || timer.kind() == Timer.Kind.CLOSE);
        }
    }

    private void expire(long timeMillis, boolean isRemoval) {
        var details =
                Transition.Details.ofTimer(step.latestTimeMillis).withFormerTags(isRemoval ? step.tags() : Set.of());
        for (Membership held : step.memberships.all()) {
            if (held.pending() != null) {
                DebounceRule.cancel(step, held, requireNonNull(step.applying(held.fenceId())), timeMillis);
            }
        }
        for (Membership held : step.memberships.all()) {
            Stays.end(
                    step,
                    held,
                    step.fences.rulesOf(held.fenceId()),
                    Reason.EXPIRED,
                    step.lastCounted(held).withTimeMillis(timeMillis),
                    details);
        }
        List<Long> fingerprints = Arrivals.fingerprints(step);
        step.latestTimeMillis = Arrivals.latestTakenMillis(step);
        JumpRule.dropWaiting(step);
        step.setRecent(Recent.NONE
                .withFingerprints(fingerprints)
                .withClosedVisits(step.recent().closedVisits()));
        step.extras = step.extras.withProfile(step.extras.profile(), null).withApproaches(null);
        step.lastPing = null;
        step.isSteady = false;
    }
}
