package dev.fenceline.engine.rules;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.index.NearFences;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Memberships;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Most pings are the asset's newest, and have nothing due before them. Such a ping goes straight to the fences, and gets
 * a step only once something changes. Each rule that is passed over is asked whether it is idle, and in doubt says no.
 */
public final class OrdinaryPing {
    private OrdinaryPing() {}

    /** Null if the ping is not ordinary, and so is for {@link Steps#ping}. */
    public static @Nullable Step judge(
            String assetId, AssetState state, Ping ping, long arrivalMillis, Timeline timeline, RuleSettings settings) {
        Ping last = state.lastPing();
        Extras extras = state.extras();
        if (last == null
                || extras.isUnfinished()
                || !Arrivals.isPlainlyNewest(last, ping)
                || !EarlierPings.isIdle(extras, ping)
                || !EditRule.isIdle(state, last, ping, timeline)) {
            return null;
        }
        FenceLookup fences = timeline.fencesAt(ping.timeMillis());
        if (!JumpRule.isIdle(last, ping, settings.maxSpeedKph(extras.profile()))
                || !SilenceRule.isIdle(state, arrivalMillis, settings)
                || !MissedRule.isIdle(assetId, extras, fences)
                || !TimerRules.isIdle(state, ping, fences, settings)) {
            return null;
        }
        boolean onlyPlaceMatters = CrossRule.isIdle(fences, last, ping)
                && SpeedRule.isIdle(state, fences)
                && ApproachRule.isIdle(assetId, extras, fences, settings);
        NearFences near = fences.near(ping.lon(), ping.lat());
        var walk = new FenceWalk(assetId, extras.profile().tags(), state.memberships(), near, ping, false);
        if (!onlyPlaceMatters || !walk.isOver()) {
            var step = new StepInProgress(assetId, state, timeline, settings, fences);
            Steps.judgeFix(step, ping, arrivalMillis, arrivalMillis, near);
            MissedRule.settle(step);
            return step.finish(Step.Outcome.DONE);
        }
        Memberships held = walk.withSharedIds(state.memberships());
        var moved = new AssetState(
                ping, ping.timeMillis(), arrivalMillis, true, state.sequence(), fences.version(), held, extras);
        return new Step(moved, List.of(), Step.Outcome.DONE);
    }
}
