package dev.fenceline.engine.rules;

import dev.fenceline.engine.Decision;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.index.NearFences;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges one believed fix: exits, then crosses, then enters, then speed, each in fence-id order. */
final class PingRules {
    private final StepInProgress step;
    private final Ping ping;
    private final EarlierPings earlier;
    private final FenceWalk walk;
    private final NearFences near;

    /** The range of the fences near that may be entered, which {@link #exits} finds on its way. */
    private int firstToEnter = Integer.MAX_VALUE;

    private int lastToEnter = NearFences.ABSENT;

    PingRules(StepInProgress step, Ping ping, EarlierPings earlier, NearFences near) {
        this.step = step;
        this.ping = ping;
        this.earlier = earlier;
        this.near = near;
        walk = new FenceWalk(step.assetId, step.tags(), step.memberships, near, ping, step.isWatching());
    }

    static void judge(StepInProgress step, Ping ping, long arrivalMillis, NearFences near) {
        EarlierPings earlier = EarlierPings.of(step);
        ScheduleRule.pinEdits(step, ping);
        SpeedRule.settleSuspects(step, ping);
        EarlierPings.moveTo(step, ping, arrivalMillis);
        Memberships held = step.memberships;
        var rules = new PingRules(step, ping, earlier, near);
        rules.exits();
        if (!CrossRule.isIdle(step.fences, earlier, ping)) {
            rules.crosses(fenceId -> held.find(fenceId) == null);
        }
        rules.enters();
        SpeedRule.judge(step, earlier.previous(), ping);
        step.memberships = rules.walk.withSharedIds(step.memberships);
    }

    /** Judges the fences that the asset is in or pending on. */
    void exits() {
        for (; !walk.isOver(); walk.advance()) {
            Membership membership = walk.membership();
            int index = walk.index();
            if (index != NearFences.ABSENT) {
                firstToEnter = Math.min(firstToEnter, index);
                lastToEnter = index;
            }
            if (membership != null) {
                judgeHeld(membership, index);
            }
        }
    }

    /** @param index the fence's among those that are near, or {@link NearFences#ABSENT} */
    private void judgeHeld(Membership membership, int index) {
        Fence fence = index != NearFences.ABSENT && near.appliesTo(index, step.assetId, step.tags())
                ? near.fence(index)
                : step.applying(membership.fenceId());
        if (fence == null) {
            FenceRules lastRules = step.fences.rulesOf(membership.fenceId());
            Stays.end(
                    step,
                    membership,
                    lastRules,
                    Reason.FENCE_REMOVED,
                    ping,
                    earlier.forRemoval(exitDetails(membership)));
            return;
        }
        switch (FixEffect.of(membership, fence, near, index, ping)) {
            case IGNORED -> {
                Membership ignoring =
                        membership.lastCounted() == null ? membership.withLastCounted(earlier.previous()) : membership;
                stay(membership, DebounceRule.hold(ignoring, fence, ping), Decision.POOR_ACCURACY);
            }
            case STAYS -> stay(membership, counted(membership), whyStillIn(fence));
            case TOO_UNCERTAIN -> stay(membership, counted(membership), Decision.POOR_ACCURACY);
            case LEAVES -> {
                Reason reason = earlier.reason(step, fence);
                if (fence.rules().debounceMillis() == 0) {
                    Stays.end(step, membership, fence.rules(), reason, ping, exitDetails(membership));
                } else {
                    stay(
                            membership,
                            counted(membership)
                                    .withPending(DebounceRule.start(
                                            fence,
                                            earlier.previous(),
                                            ping,
                                            reason,
                                            lastPingBeforeSilence(membership))),
                            Decision.PENDING);
                }
            }
            case CANCELS -> {
                DebounceRule.cancel(step, counted(membership), fence, ping.timeMillis());
                step.leaveBe(fence.id(), membership.inside() ? Decision.STAYS_INSIDE : Decision.STAYS_OUTSIDE);
            }
            case SUPPORTS -> {
                if (!DebounceRule.isConfirmedBy(membership, fence, ping)) {
                    stay(membership, DebounceRule.hold(counted(membership), fence, ping), Decision.PENDING);
                } else if (membership.inside()) {
                    DebounceRule.confirmExit(step, membership, fence, null);
                } else {
                    // The enter has its turn after the exits and crosses.
                    step.put(counted(membership));
                }
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Only to save a copy.
    private void stay(Membership before, Membership after, Decision why) {
        if (after != before) {
            step.put(after);
        }
        if (after.pending() != null) {
            step.decide(after.fenceId(), Decision.PENDING);
        } else if (after.visit() == null) {
            step.decide(after.fenceId(), Decision.CLOSED_WINDOW);
        } else {
            step.leaveBe(after.fenceId(), why);
        }
    }

    /** @param mayBeCrossed says no for the fences that the asset was in or pending on */
    void crosses(Predicate<String> mayBeCrossed) {
        CrossRule.judge(step, earlier, ping, mayBeCrossed);
    }

    /** Call after {@link #exits}. */
    void enters() {
        for (int index = firstToEnter; index <= lastToEnter; index++) {
            Membership membership = step.memberships.find(near.fenceId(index));
            if (membership == null) {
                judgeOutside(index);
            } else if (!membership.inside()
                    && membership.lastCounted() == null
                    && DebounceRule.isConfirmedBy(membership, near.fence(index), ping)) {
                DebounceRule.confirmEnter(step, membership, near.fence(index), ping.timeMillis(), null);
            }
        }
    }

    private void judgeOutside(int index) {
        Fence fence = near.fence(index);
        if (!near.reachesEnterMargin(index)) {
            if (step.isWatched(fence.id()) && near.contains(index)) {
                step.leaveBe(fence.id(), Decision.SHORT_OF_ENTER_MARGIN);
            }
        } else if (!near.appliesTo(index, step.assetId, step.tags())) {
            step.leaveBe(fence.id(), Decision.OTHER_ASSETS);
        } else if (!Accuracy.counts(ping, fence)) {
            step.leaveBe(fence.id(), Decision.POOR_ACCURACY);
        } else if (step.memberships.size() >= Judge.MAX_FENCES_PER_ASSET) {
            step.extras = step.extras.withCounts(step.extras.skippedEnters() + 1, step.extras.strayPings());
            step.decide(fence.id(), Decision.TOO_MANY_FENCES);
        } else if (fence.rules().debounceMillis() > 0) {
            step.put(Membership.entering(
                    fence.id(),
                    DebounceRule.start(fence, earlier.previous(), ping, earlier.reasonForEnter(step, fence), null)));
            step.decide(fence.id(), Decision.PENDING);
        } else {
            step.put(Stays.begin(
                    step, fence, earlier.reasonForEnter(step, fence), ping, Transition.Details.ofPing(ping)));
        }
    }

    private Transition.Details exitDetails(Membership membership) {
        return Transition.Details.ofPing(ping).withLastPingMillis(lastPingBeforeSilence(membership));
    }

    private @Nullable Long lastPingBeforeSilence(Membership membership) {
        return Stays.lastPingBeforeSilence(
                membership.lastCounted() != null ? membership.lastCounted() : earlier.previous(), ping);
    }

    /** The two are the same to the rules, so the fix is measured again only for one who asks. */
    private Decision whyStillIn(Fence fence) {
        return step.isWatched(fence.id()) && !fence.shape().contains(ping.lon(), ping.lat())
                ? Decision.WITHIN_EXIT_MARGIN
                : Decision.STAYS_INSIDE;
    }

    private static Membership counted(Membership membership) {
        return membership.lastCounted() == null ? membership : membership.withLastCounted(null);
    }
}
