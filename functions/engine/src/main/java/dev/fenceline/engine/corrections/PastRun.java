package dev.fenceline.engine.corrections;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.rules.StepInProgress;
import dev.fenceline.engine.rules.Steps;
import dev.fenceline.engine.state.Extras;

/** Judges pings of the past against today's fences, profile and settings. */
public record PastRun(Judge judge, String assetId, FenceSet fences) {
    /** Later than any edit, so that today's schedules hold for all of the past. */
    private static final long ARRIVAL_MILLIS = Long.MAX_VALUE / 4;

    public PastRun {
        judge = judge.forThePast();
    }

    /** What a run needs of a state to start from it later. It holds nothing of the profile or of what was published. */
    public static AssetState checkpointOf(AssetState state) {
        Extras extras = Extras.NONE
                .withRecent(state.extras().recent())
                .withOverrun(state.extras().overrun());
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

    /** A checkpoint as it would be had today's fences and profile held at its last ping. */
    public AssetState start(AssetState checkpoint, Profile profile) {
        AssetState today = checkpoint
                .withArrivalMillis(ARRIVAL_MILLIS)
                .withExtras(checkpoint.extras().withProfile(profile, null));
        return Steps.judgeLastPingAgain(new StepInProgress(assetId, today, fences.index(), judge.settings()))
                .state();
    }

    /** Whether today's fences leave a checkpoint as it is. If not, nothing tells since when the asset was in a new one. */
    public boolean fitsToday(AssetState checkpoint, Profile profile) {
        return start(checkpoint, profile).memberships().all().stream()
                .allMatch(each -> checkpoint.memberships().find(each.fenceId()) != null);
    }

    /** Takes an asset's own state through the openings and closings that timers have already reached. */
    public Step reachSchedule(AssetState live) {
        return advance(live, live.extras().overrun().scheduleUntilMillis());
    }

    public Step ping(AssetState state, Ping ping) {
        return judge.ping(assetId, state, ping, ARRIVAL_MILLIS, fences);
    }

    public Judge.Explained explain(AssetState state, Ping ping, String fenceId) {
        return judge.explain(assetId, state, ping, ARRIVAL_MILLIS, fences, fenceId);
    }

    Step advance(AssetState state, long clockMillis) {
        return judge.advance(assetId, state, clockMillis, fences);
    }

    /** The asset keeps its profile, which is today's. */
    Step remove(AssetState state, long clockMillis) {
        Step step = judge.remove(assetId, state, clockMillis, fences);
        return new Step(step.state().withProfile(state.extras().profile()), step.transitions(), step.outcome());
    }
}
