package dev.fenceline.engine.corrections;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.rules.DebounceRule;
import dev.fenceline.engine.rules.StepInProgress;
import dev.fenceline.engine.rules.Steps;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.SinceLastPing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Judges an asset's past, each ping by what was in force at its time. It reports no {@code offline}, {@code missed} or {@code approach}. */
public record PastRun(Judge judge, String assetId, Timeline timeline) {
    /** Later than any edit, so that no rule takes the service's clock into account. */
    private static final long ARRIVAL_MILLIS = Long.MAX_VALUE / 4;

    public PastRun {
        judge = judge.forThePast();
    }

    /**
     * What a run needs of a state to start from it later. It holds nothing of the profile or of what was published.
     *
     * @param strayPings those since the checkpoint before
     */
    public static AssetState checkpointOf(AssetState state, long strayPings) {
        Extras extras = Extras.NONE
                .withRecent(state.extras().recent())
                .withSinceLastPing(state.extras().sinceLastPing().withEditsSeenUntil(0))
                .withCounts(0, strayPings);
        long timeMillis = state.latestTimeMillis();
        return new AssetState(
                state.lastPing(),
                timeMillis,
                timeMillis,
                state.isSteady(),
                timeMillis,
                state.fencesVersion(),
                state.memberships(),
                extras);
    }

    /** Whether any further pings would do the same after both. */
    public static boolean agree(AssetState one, AssetState other) {
        return Objects.equals(one.lastPing(), other.lastPing())
                && one.latestTimeMillis() == other.latestTimeMillis()
                && one.isSteady() == other.isSteady()
                && one.extras().recent().equals(other.extras().recent())
                && one.extras().sinceLastPing().changedUntilMillis()
                        == other.extras().sinceLastPing().changedUntilMillis()
                && one.memberships().equals(other.memberships());
    }

    public AssetState start(AssetState checkpoint) {
        Extras extras = checkpoint.extras();
        long timeMillis = extras.sinceLastPing().judgedUntilMillis(checkpoint.latestTimeMillis());
        return checkpoint
                .withArrivalMillis(ARRIVAL_MILLIS)
                .withExtras(extras.withProfile(timeline.profileAt(timeMillis, Profile.NONE), null)
                        .withCounts(0, 0));
    }

    public Step ping(AssetState state, Ping ping) {
        return judge.ping(assetId, state, ping, ARRIVAL_MILLIS, timeline);
    }

    public Judge.Explained explain(AssetState state, Ping ping, String fenceId) {
        return judge.explain(assetId, state, ping, ARRIVAL_MILLIS, timeline, fenceId);
    }

    public Step advance(AssetState state, long clockMillis) {
        return judge.advance(assetId, state, clockMillis, timeline);
    }

    public Step remove(AssetState state, long clockMillis) {
        return judge.remove(assetId, state, clockMillis, timeline);
    }

    /** For a start that a backdated edit may precede, because the track before it is gone. */
    public Step catchUpWithEdits(AssetState start) {
        return judge.judgePlaceAgain(assetId, start, start.latestTimeMillis() + 1, timeline);
    }

    /**
     * At the end of the track, goes on as far as timers and edits have taken the asset's own state.
     *
     * @param mendedClockMillis the asset's clock, if a backdated edit may have changed what followed its last ping, or 0
     * @param closed the closed visits that subscribers have
     */
    public Step reachPresent(AssetState state, AssetState live, long mendedClockMillis, List<PublishedVisit> closed) {
        SinceLastPing since = live.extras().sinceLastPing();
        long mendedMillis = mendedClockMillis == 0
                ? 0
                : Math.max(
                        mendedClockMillis,
                        Steps.lastChangingEditMillis(new StepInProgress(assetId, state, timeline, judge.settings())));
        long clockMillis = Math.max(since.judgedUntilMillis(state.latestTimeMillis()), mendedMillis);
        // A mend may have lengthened a debounce, whose end then still lies ahead.
        long confirmedMillis = mendedClockMillis == 0 ? confirmedMillis(state, live, closed) : 0;
        Step step = advance(state, Math.max(clockMillis, Math.max(since.scheduleUntilMillis(), confirmedMillis)));
        // The asset's clock is behind those timers, and will tell in time whether a visit that is still open lasts.
        AssetState reached = step.state();
        List<Transition> transitions = new ArrayList<>();
        for (Transition transition : step.transitions()) {
            Membership membership = reached.memberships().find(transition.fenceId());
            if (transition.type() == EventType.DWELL
                    && transition.timeMillis() > clockMillis
                    && membership != null
                    && Objects.equals(membership.visit(), transition.visit())) {
                reached = reached.withMemberships(reached.memberships().with(membership.withDwelled(false)));
            } else {
                transitions.add(transition);
            }
        }
        return new Step(reached, transitions, Step.Outcome.DONE);
    }

    /** A change that silence confirmed, and that is still pending here, is not withdrawn only to be published again. */
    private long confirmedMillis(AssetState state, AssetState live, List<PublishedVisit> closed) {
        long untilMillis = 0;
        for (Membership membership : state.memberships().all()) {
            if (membership.pending() != null
                    && isToldConfirmed(membership, state.latestTimeMillis(), live, closed)
                    && live.extras().sinceLastPing().changedUntilMillis() > state.latestTimeMillis()) {
                FenceRules rules = timeline.fencesAt(state.latestTimeMillis()).rulesOf(membership.fenceId());
                untilMillis = Math.max(
                        untilMillis, DebounceRule.silentUntilMillis(membership, rules, state.latestTimeMillis()));
            }
        }
        return untilMillis;
    }

    /** An enter counts too if its visit has since been closed, as by an expiry that the last ping has undone. */
    private static boolean isToldConfirmed(
            Membership changing, long lastPingMillis, AssetState live, List<PublishedVisit> closed) {
        Membership told = live.memberships().find(changing.fenceId());
        boolean isToldInside = told != null && told.inside();
        if (changing.inside()) {
            return !isToldInside;
        }
        return isToldInside
                || closed.stream()
                        .map(PublishedVisit::visit)
                        .anyMatch(visit -> visit.fenceId().equals(changing.fenceId())
                                && visit.arrivalMillis() <= lastPingMillis
                                && visit.departureMillis() > lastPingMillis);
    }

    /** The asset's own state, with all that rests on its track taken from a run that has reached the present. */
    static AssetState adopt(AssetState run, AssetState live, Memberships memberships) {
        SinceLastPing since = live.extras().sinceLastPing();
        Extras extras = live.extras()
                .withRecent(run.extras().recent())
                .withSinceLastPing(run.extras()
                        .sinceLastPing()
                        .withReached(since.scheduleUntilMillis(), since.editedUntilMillis()))
                .withProfile(
                        run.isTracked() ? run.extras().profile() : live.extras().profile(), null)
                .withContact(live.isTracked() || run.isTracked() ? live.heardAtMillis() : 0, live.isOffline())
                .withApproaches(run.isTracked() ? live.extras().approaches() : null);
        // A later ping that is now the last had arrived by the time the asset was last heard.
        long arrivalMillis = Math.min(live.serviceMillisAt(run.latestTimeMillis()), live.heardAtMillis());
        return new AssetState(
                run.lastPing(),
                run.latestTimeMillis(),
                arrivalMillis,
                run.isSteady(),
                live.sequence(),
                live.fencesVersion(),
                run.isTracked() ? memberships : Memberships.NONE,
                extras);
    }
}
