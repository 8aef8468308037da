package dev.fenceline.engine.rules;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.geometry.Distances;
import java.util.List;

/**
 * Finds the strays that only later fixes give away: a fix that was believed, from which the next ones seem to jump
 * back to where the asset was before it. A track is judged as if such a fix had never come.
 */
public final class Hindsight {
    /** How many different pings after a fix can decide on it. */
    public static final int PINGS_AHEAD = JumpRule.JUMPS_TO_BELIEVE;

    private Hindsight() {}

    /**
     * @param before the asset's state before the fix
     * @param upcoming the pings after it, in order
     */
    public static boolean isStray(Judge judge, AssetState before, Ping fix, Iterable<Ping> upcoming) {
        double maxSpeedKph = judge.settings().maxSpeedKph(before.extras().profile());
        for (Ping next : upcoming) {
            if (!next.isRepeatOf(fix)) {
                return !JumpRule.isIdle(fix, next, maxSpeedKph)
                        && isUndone(judge.forThePast(), before, fix, next, upcoming);
            }
        }
        return false;
    }

    /** The state after a stray, which is counted, and whose heartbeat postpones expiry as any stray's does. */
    public static AssetState afterStray(AssetState before, Ping stray) {
        AssetState heard = before.keptAliveUntil(stray.details().heardUntilMillis());
        return heard.withExtras(heard.extras().withCounts(heard.skippedEnters(), heard.strayPings() + 1));
    }

    private static boolean isUndone(Judge judge, AssetState before, Ping fix, Ping next, Iterable<Ping> upcoming) {
        var noFences = new FenceSet(0);
        Step step = judge.ping("", before, fix, noFences);
        AssetState state = step.state();
        List<Ping> waiting = before.waitingPings();
        boolean bearsOut = !waiting.isEmpty() && state.strayPings() == before.strayPings();
        Ping earlier = bearsOut ? waiting.get(waiting.size() - 1) : before.lastPing();
        if (step.outcome() != Step.Outcome.DONE
                || !state.waitingPings().isEmpty()
                || earlier == null
                || Distances.meters(earlier, next) > JumpRule.MIN_JUMP_METERS) {
            return false;
        }
        for (Ping ping : upcoming) {
            Step later = judge.ping("", state, ping, noFences);
            if (later.outcome() == Step.Outcome.DONE
                    && later.state().waitingPings().isEmpty()) {
                return !state.waitingPings().isEmpty() && later.state().strayPings() == state.strayPings();
            }
            state = later.state();
        }
        return false;
    }
}
