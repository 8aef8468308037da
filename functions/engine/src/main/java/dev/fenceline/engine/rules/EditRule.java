package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.index.NearFences;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.SinceLastPing;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has edits judge the last known place of an asset that has not pinged since. */
final class EditRule {
    private final StepInProgress step;
    private final long timeMillis;

    /** Null if every fence counts as changed. */
    private final @Nullable FenceLookup formerFences;

    private final Set<String> formerTags;

    private EditRule(StepInProgress step, long timeMillis, @Nullable FenceLookup formerFences) {
        this.step = step;
        this.timeMillis = timeMillis;
        this.formerFences = formerFences;
        formerTags = step.tags();
    }

    static boolean isIdle(AssetState state, Ping last, Ping ping, Timeline timeline) {
        Profile profile = state.extras().profile();
        return state.extras().sinceLastPing().isEmpty()
                && timeline.nextEditMillis(last.timeMillis(), ping.timeMillis(), last, state.memberships())
                        == Timeline.NEVER
                && profile.equals(timeline.profileAt(ping.timeMillis(), profile));
    }

    /** The next instant up to a time, or {@link Timeline#NEVER}. */
    static long nextInstantMillis(StepInProgress step, long untilMillis) {
        Ping last = step.lastPing;
        return last == null
                ? Timeline.NEVER
                : step.timeline.nextEditMillis(step.judgedUntilMillis(), untilMillis, last, step.memberships);
    }

    /** Applies the edits of one instant. The timers that are due by then have fired. */
    static void applyInstant(StepInProgress step, long instantMillis) {
        new EditRule(step, instantMillis, step.fences).apply();
    }

    /** As if every fence had been edited at a time. Where none has, that changes nothing. */
    static void applyAsIfAllChanged(StepInProgress step, long timeMillis) {
        new EditRule(step, timeMillis, null).apply();
    }

    /**
     * For edits that have no instant, which take effect at the asset's next timer and enter no fence. Returns whether
     * that changed anything.
     */
    static boolean applyAtTimer(StepInProgress step, long timeMillis) {
        Memberships held = step.memberships;
        var rule = new EditRule(step, timeMillis, null);
        for (Membership membership : held.all()) {
            Fence fence = step.applying(membership.fenceId());
            if (fence == null) {
                rule.leaveRemoved(membership);
            } else if (!fence.history().hasInstants()
                    && (fence.shapeVersion() > step.fencesVersion || membership.lastCounted() != null)) {
                // If the last ping was ignored for the fence, the one that counted may be older than its shape.
                rule.judgeAgain(membership, fence);
            }
        }
        return !step.memberships.equals(held);
    }

    private void apply() {
        Memberships held = step.memberships;
        step.useEditsUntil(timeMillis);
        for (Membership membership : held.all()) {
            Fence fence = step.applying(membership.fenceId());
            if (fence == null) {
                leaveRemoved(membership);
            } else if (hasChanged(fence)) {
                judgeAgain(withNewSchedule(membership, fence), fence);
            }
        }
        enterNew(held);
        SinceLastPing since = step.extras.sinceLastPing().withEditsSeenUntil(timeMillis);
        step.extras =
                step.extras.withSinceLastPing(step.memberships.equals(held) ? since : since.afterEdit(timeMillis));
    }

    private boolean hasChanged(Fence fence) {
        Fence former = formerFences == null ? null : formerFences.get(fence.id());
        return former == null
                || !former.rules().appliesTo(step.assetId, formerTags)
                || !former.shape().equals(fence.shape())
                || !former.rules().equals(fence.rules());
    }

    private void leaveRemoved(Membership membership) {
        FenceRules lastRules = requireNonNullElse(formerFences, step.fences).rulesOf(membership.fenceId());
        Transition.Details details = EarlierPings.of(step).forRemoval(detailsOf(membership));
        Stays.end(step, membership, lastRules, Reason.FENCE_REMOVED, placeOf(membership), details);
    }

    /** A new active time holds from the instant, and makes no visits of the stay's earlier days. */
    private Membership withNewSchedule(Membership membership, Fence fence) {
        Fence former = formerFences == null ? null : formerFences.get(fence.id());
        if (former == null || former.rules().schedule().equals(fence.rules().schedule())) {
            return membership;
        }
        Membership pinned = membership.withScheduleFromMillis(Math.max(membership.scheduleFromMillis(), timeMillis));
        step.put(pinned);
        return pinned;
    }

    private void judgeAgain(Membership membership, Fence fence) {
        Ping place = placeOf(membership);
        Transition.Details details = detailsOf(membership);
        FixEffect effect = FixEffect.of(membership, fence, NearFences.only(fence, place.lon(), place.lat()), 0, place);
        if (effect == FixEffect.CANCELS) {
            DebounceRule.cancel(step, membership, fence, timeMillis);
        } else if (effect == FixEffect.LEAVES && fence.rules().debounceMillis() > 0) {
            step.put(membership.withPending(
                    new Membership.Pending(place, Reason.FENCE_CHANGED, List.of(), details.lastPingMillis())));
        } else if (effect == FixEffect.LEAVES) {
            Stays.end(step, membership, fence.rules(), Reason.FENCE_CHANGED, place, details);
        }
    }

    /** Each enter is pending, since the asset may only be passing. If it has long been silent, that confirms it at once. */
    private void enterNew(Memberships held) {
        Ping last = requireNonNull(step.lastPing);
        NearFences near = step.fences.near(last.lon(), last.lat());
        for (int index = 0; index < near.size(); index++) {
            Fence fence = near.fence(index);
            boolean enters = held.find(fence.id()) == null
                    && near.appliesTo(index, step.assetId, step.tags())
                    && near.reachesEnterMargin(index)
                    && hasChanged(fence)
                    && Accuracy.counts(last, fence);
            if (enters && step.memberships.size() >= Judge.MAX_FENCES_PER_ASSET) {
                step.extras = step.extras.withCounts(step.extras.skippedEnters() + 1, step.extras.strayPings());
            } else if (enters) {
                step.put(Membership.entering(
                        fence.id(),
                        new Membership.Pending(atInstant(last), Reason.FENCE_CHANGED, List.of(), last.timeMillis())));
            }
        }
    }

    private Ping placeOf(Membership membership) {
        return atInstant(step.lastCounted(membership));
    }

    private Ping atInstant(Ping ping) {
        return ping.withTimeMillis(timeMillis).withDetails(Ping.Details.NONE);
    }

    private Transition.Details detailsOf(Membership membership) {
        return Transition.Details.ofTimer(
                Math.min(timeMillis, step.lastCounted(membership).vouchesUntilMillis()));
    }
}
