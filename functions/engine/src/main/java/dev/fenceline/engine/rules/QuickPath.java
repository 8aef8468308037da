package dev.fenceline.engine.rules;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Extras;
import org.jspecify.annotations.Nullable;

/** Most pings change nothing but the asset's place. Each rule is asked whether that is so, and in doubt says no. */
public final class QuickPath {
    private QuickPath() {}

    /** The state after the ping, or null if some rule may have work to do. */
    public static @Nullable AssetState tryPing(
            String assetId, AssetState state, Ping ping, long arrivalMillis, Timeline timeline, RuleSettings settings) {
        Ping last = state.lastPing();
        Extras extras = state.extras();
        if (last == null
                || extras.isUnfinished()
                || !Arrivals.isPlainlyNewest(last, ping)
                || !EditRule.isIdle(state, last, ping, timeline)) {
            return null;
        }
        FenceLookup fences = timeline.fencesAt(ping.timeMillis());
        boolean isUneventful = JumpRule.isIdle(last, ping, settings.maxSpeedKph(extras.profile()))
                && SilenceRule.isIdle(state, arrivalMillis, settings)
                && MissedRule.isIdle(assetId, extras, fences)
                && ApproachRule.isIdle(assetId, extras, fences, settings)
                && TimerRules.isIdle(state, ping, fences, settings)
                && SpeedRule.isIdle(state, fences)
                && CrossRule.isIdle(fences)
                && PingRules.isIdle(assetId, state, ping, fences);
        return isUneventful
                ? new AssetState(
                        ping,
                        ping.timeMillis(),
                        arrivalMillis,
                        true,
                        state.sequence(),
                        fences.version(),
                        state.memberships(),
                        extras)
                : null;
    }
}
