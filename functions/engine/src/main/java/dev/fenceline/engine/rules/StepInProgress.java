package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Decision;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.Recent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An asset's next state and its transitions, while the rules work on them. The fields are those of {@link AssetState}. */
public final class StepInProgress {
    final String assetId;
    final Timeline timeline;
    final RuleSettings settings;

    /** As they were at the time that is being judged. */
    FenceLookup fences;

    @Nullable
    Ping lastPing;

    long latestTimeMillis;
    long arrivalMillis;
    boolean isSteady;
    long fencesVersion;
    Memberships memberships;
    Extras extras;

    private final AssetState before;
    private long sequence;
    private List<Transition> transitions = List.of();
    private @Nullable String watchedFenceId;
    private @Nullable Decision decision;

    public StepInProgress(String assetId, AssetState state, Timeline timeline, RuleSettings settings) {
        this(
                assetId,
                state,
                timeline,
                settings,
                timeline.fencesAt(state.extras().sinceLastPing().judgedUntilMillis(state.latestTimeMillis())));
    }

    StepInProgress(String assetId, AssetState state, Timeline timeline, RuleSettings settings, FenceLookup fences) {
        this.assetId = assetId;
        this.timeline = timeline;
        this.settings = settings;
        before = state;
        lastPing = state.lastPing();
        latestTimeMillis = state.latestTimeMillis();
        arrivalMillis = state.arrivalMillis();
        isSteady = state.isSteady();
        sequence = state.sequence();
        fencesVersion = state.fencesVersion();
        memberships = state.memberships();
        extras = state.extras();
        this.fences = fences;
    }

    /** The state as it stands: the very one given, if nothing has changed. */
    @SuppressWarnings("ReferenceEquality")
    AssetState state() {
        boolean isUnchanged = lastPing == before.lastPing()
                && extras == before.extras()
                && memberships == before.memberships()
                && arrivalMillis == before.arrivalMillis()
                && sequence == before.sequence()
                && fencesVersion == before.fencesVersion();
        return isUnchanged
                ? before
                : new AssetState(
                        lastPing,
                        latestTimeMillis,
                        arrivalMillis,
                        isSteady,
                        sequence,
                        fencesVersion,
                        memberships,
                        extras);
    }

    public Step finish(Step.Outcome outcome) {
        return new Step(state(), transitions, outcome);
    }

    /** A step that starts where this one stands, and whose results are thrown away. */
    StepInProgress trial() {
        return new StepInProgress(assetId, state(), timeline, settings);
    }

    long judgedUntilMillis() {
        return extras.sinceLastPing().judgedUntilMillis(latestTimeMillis);
    }

    /** Takes up the fences and the profile of a time. Returns whether they are others than before. */
    @SuppressWarnings("ReferenceEquality") // A timeline gives the same object for the same fences.
    boolean useEditsUntil(long timeMillis) {
        FenceLookup former = fences;
        fences = timeline.fencesAt(timeMillis);
        Profile profile = timeline.profileAt(timeMillis, extras.profile());
        boolean hasNewProfile = !profile.equals(extras.profile());
        extras = hasNewProfile ? extras.withProfile(profile, null) : extras;
        return hasNewProfile || fences != former;
    }

    /** Notes that a timer or an edit has changed a membership. */
    void noteChange(long timeMillis, boolean isSchedule) {
        if (timeMillis > latestTimeMillis) {
            extras = extras.withSinceLastPing(extras.sinceLastPing().afterTimer(timeMillis, isSchedule));
        }
    }

    Recent recent() {
        return extras.recent();
    }

    void setRecent(Recent recent) {
        extras = extras.withRecent(recent.isEmpty() ? Recent.NONE : recent);
    }

    void put(Membership membership) {
        memberships = memberships.with(membership);
    }

    void remove(String fenceId) {
        memberships = memberships.without(fenceId);
    }

    Set<String> tags() {
        return extras.profile().tags();
    }

    /** The fence, unless it is gone or does not apply to the asset. */
    @Nullable
    Fence applying(String fenceId) {
        Fence fence = fences.get(fenceId);
        return fence != null && fence.rules().appliesTo(assetId, tags()) ? fence : null;
    }

    /** The last ping that counted for a fence. */
    Ping lastCounted(Membership membership) {
        return membership.lastCounted() != null ? membership.lastCounted() : requireNonNull(lastPing);
    }

    /** Records a transition at a ping's time and place. */
    void record(
            EventType type,
            Reason reason,
            String fenceId,
            Ping at,
            @Nullable Visit visit,
            Transition.Details details,
            boolean published) {
        keep(new Transition(
                type,
                reason,
                fenceId,
                at.timeMillis(),
                at.lon(),
                at.lat(),
                published ? nextSequence(at.timeMillis()) : 0,
                visit,
                details));
    }

    /** Records a transition that has no sequence yet. */
    public void record(Transition transition, boolean published) {
        keep(transition.withSequence(published ? nextSequence(transition.timeMillis()) : 0));
    }

    /** Takes a transition as it is. */
    void keep(Transition transition) {
        if (transitions.isEmpty()) {
            transitions = new ArrayList<>(4);
        }
        transitions.add(transition);
    }

    /** A time is the floor, so that an asset whose state was evicted does not use a number again. */
    private long nextSequence(long timeMillis) {
        sequence = Math.max(sequence + 1, latestTimeMillis == Long.MIN_VALUE ? timeMillis : latestTimeMillis);
        return sequence;
    }

    /** Has the rules give their reason for what they do to this fence. */
    public void watch(String fenceId) {
        watchedFenceId = fenceId;
    }

    boolean isWatching() {
        return watchedFenceId != null;
    }

    boolean isWatched(String fenceId) {
        return watchedFenceId != null && watchedFenceId.equals(fenceId);
    }

    /** Gives the reason for a change, in place of any before it. */
    void decide(String fenceId, Decision reason) {
        if (isWatched(fenceId)) {
            decision = reason;
        }
    }

    /** Gives the reason why nothing changes, unless something already has. */
    void leaveBe(String fenceId, Decision reason) {
        if (isWatched(fenceId) && decision == null) {
            decision = reason;
        }
    }

    /** Gives the reason why no fence sees the ping. */
    void decideForAll(Decision reason) {
        decision = reason;
    }

    /** @param timeMillis the ping's */
    public Decision decision(long timeMillis) {
        Fence fence = fences.get(requireNonNull(watchedFenceId));
        if (decision == Decision.LATE) {
            return decision;
        }
        if (fence == null) {
            return Decision.INACTIVE;
        }
        if (!fence.rules().appliesTo(assetId, tags())) {
            return fence.rules().assetTags() == null ? Decision.OTHER_ASSETS : Decision.MISSING_TAG;
        }
        // A stay is debounced at any hour, but while the fence is closed no event follows from it.
        if (decision == Decision.PENDING && !fence.rules().schedule().isActiveAt(timeMillis)) {
            return Decision.CLOSED_WINDOW;
        }
        return requireNonNullElse(decision, Decision.STAYS_OUTSIDE);
    }
}
