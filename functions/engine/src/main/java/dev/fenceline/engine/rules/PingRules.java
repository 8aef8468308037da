package dev.fenceline.engine.rules;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Decision;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.index.FenceInCell;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges one believed fix: exits, then crosses, then enters, then speed, each in fence-id order. */
final class PingRules {
    private final StepInProgress step;
    private final Ping ping;
    private final EarlierPings earlier;
    private final FenceInCell[] near;

    PingRules(StepInProgress step, Ping ping, EarlierPings earlier) {
        this.step = step;
        this.ping = ping;
        this.earlier = earlier;
        near = step.fences.near(ping.lon(), ping.lat());
    }

    static void judge(StepInProgress step, Ping ping, long arrivalMillis) {
        var rules = new PingRules(step, ping, EarlierPings.of(step));
        ScheduleRule.pinEdits(step, ping);
        SpeedRule.settleSuspects(step, ping);
        EarlierPings.moveTo(step, ping, arrivalMillis);
        Memberships held = step.memberships;
        rules.exits();
        if (!CrossRule.isIdle(step.fences)) {
            rules.crosses(fenceId -> held.find(fenceId) == null);
        }
        rules.enters();
        SpeedRule.judge(step, rules.earlier.previous(), ping);
    }

    /** Whether the ping leaves every membership as it is, and begins none. */
    static boolean isIdle(String assetId, AssetState state, Ping ping, FenceLookup fences) {
        if (!EarlierPings.isIdle(state.extras(), ping)) {
            return false;
        }
        Memberships held = state.memberships();
        int next = 0;
        for (FenceInCell view : fences.near(ping.lon(), ping.lat())) {
            if (next < held.size() && held.get(next).fenceId().equals(view.fenceId())) {
                Membership membership = held.get(next++);
                boolean stays = view.appliesTo(assetId, state.extras().profile().tags())
                        && membership.lastCounted() == null
                        && FixEffect.of(membership, view.fence(), view, ping) == FixEffect.STAYS;
                if (!stays) {
                    return false;
                }
            } else if (view.reachesEnterMargin(ping.lon(), ping.lat())) {
                return false;
            }
        }
        return next == held.size();
    }

    /** Judges the fences that the asset is in or pending on. */
    void exits() {
        Memberships held = step.memberships;
        for (int index = 0; index < held.size(); index++) {
            Membership membership = held.get(index);
            FenceInCell view = viewOf(membership.fenceId());
            Fence fence = view != null && view.appliesTo(step.assetId, step.tags())
                    ? view.fence()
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
            } else {
                judgeHeld(membership, fence, view);
            }
        }
    }

    private void judgeHeld(Membership membership, Fence fence, @Nullable FenceInCell view) {
        switch (FixEffect.of(membership, fence, view, ping)) {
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

    void enters() {
        for (FenceInCell view : near) {
            Membership membership = step.memberships.find(view.fenceId());
            if (membership == null) {
                judgeOutside(view);
            } else if (!membership.inside()
                    && membership.lastCounted() == null
                    && DebounceRule.isConfirmedBy(membership, view.fence(), ping)) {
                DebounceRule.confirmEnter(step, membership, view.fence(), ping.timeMillis(), null);
            }
        }
    }

    private void judgeOutside(FenceInCell view) {
        Fence fence = view.fence();
        if (!view.reachesEnterMargin(ping.lon(), ping.lat())) {
            if (step.isWatched(fence.id()) && view.contains(ping.lon(), ping.lat())) {
                step.leaveBe(fence.id(), Decision.SHORT_OF_ENTER_MARGIN);
            }
        } else if (!view.appliesTo(step.assetId, step.tags())) {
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

    /** Null if the ping is beyond the fence's exit margin. */
    private @Nullable FenceInCell viewOf(String fenceId) {
        int low = 0;
        int high = near.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = near[middle].fenceId().compareTo(fenceId);
            if (order == 0) {
                return near[middle];
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return null;
    }
}
