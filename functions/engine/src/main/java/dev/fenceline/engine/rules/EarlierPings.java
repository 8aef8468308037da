package dev.fenceline.engine.rules;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Recent;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What came before the ping being judged, which gives a transition its reason.
 *
 * @param previous null if the asset is first seen
 * @param fencesVersion the catalogue version at the previous ping
 * @param formerTags the tags at the previous ping, if they have changed since
 */
record EarlierPings(
        @Nullable Ping previous,
        Recent recent,
        long fencesVersion,
        @Nullable Set<String> formerTags) {
    /** The most poor fixes in a row that are remembered. It bounds the size of an asset's state. */
    static final int MAX_POOR_FIXES = 16;

    static EarlierPings of(StepInProgress step) {
        return new EarlierPings(step.lastPing, step.recent(), step.fencesVersion, step.extras.formerTags());
    }

    /** Whether {@link #moveTo} would have nothing to remember or to clear. */
    static boolean isIdle(Extras extras, Ping ping) {
        return !Accuracy.isPoor(ping)
                && extras.recent().isEmpty()
                && extras.sinceLastPing().isEmpty()
                && extras.formerTags() == null
                && extras.heardAtMillis() == 0;
    }

    /** Makes a ping the asset's last. */
    static void moveTo(StepInProgress step, Ping ping, long arrivalMillis) {
        if (!isIdle(step.extras, ping)) {
            Extras extras = step.extras;
            step.extras = extras.withSinceLastPing(extras.sinceLastPing().afterPing(ping.timeMillis()))
                    .withProfile(extras.profile(), null)
                    .withContact(extras.heardAtMillis() > arrivalMillis ? extras.heardAtMillis() : 0, extras.offline());
            step.setRecent(recentAfter(step, ping));
        }
        step.isSteady = JumpRule.isSteadyAt(step, ping);
        step.lastPing = ping;
        step.latestTimeMillis = ping.timeMillis();
        step.arrivalMillis = arrivalMillis;
        step.fencesVersion = step.fences.version();
    }

    private static Recent recentAfter(StepInProgress step, Ping ping) {
        Recent recent = step.recent();
        boolean isPoor = Accuracy.isPoor(ping);
        return new Recent(
                recent.fingerprints(),
                isPoor ? CrossRule.trailBehind(ping, of(step).all()) : List.of(),
                isPoor ? poorRunAfter(step, ping) : null,
                recent.waiting(),
                recent.closedVisits().stream()
                        .filter(visit -> Stays.mayShareArrival(step, visit, ping.timeMillis()))
                        .toList(),
                recent.heardUntilMillis() > ping.timeMillis() ? recent.heardUntilMillis() : 0);
    }

    private static Recent.PoorRun poorRunAfter(StepInProgress step, Ping ping) {
        Recent.PoorRun run = step.recent().poorRun();
        if (run == null) {
            return new Recent.PoorRun(
                    step.lastPing == null ? Recent.PoorRun.NO_GOOD_FIX : step.fencesVersion, List.of(ping));
        }
        return new Recent.PoorRun(run.goodVersion(), Lists.plusWithin(run.fixes(), ping, MAX_POOR_FIXES));
    }

    /** The previous ping, after the poor fixes' trail. */
    List<Ping> all() {
        return previous == null ? recent.trail() : Lists.plus(recent.trail(), previous);
    }

    Reason reason(StepInProgress step, Fence fence) {
        if (previous == null) {
            return Reason.FIRST_SEEN;
        }
        boolean isNewlyTagged = formerTags != null && !fence.rules().appliesTo(step.assetId, formerTags);
        return isNewlyTagged || changedAtVersion(step, fence) > fencesVersion ? Reason.FENCE_CHANGED : Reason.MOVED;
    }

    /** An asset has moved in only if an earlier ping counted for the fence. */
    Reason reasonForEnter(StepInProgress step, Fence fence) {
        Reason reason = reason(step, fence);
        Recent.PoorRun run = recent.poorRun();
        boolean noneCounted = run != null
                && run.goodVersion() < changedAtVersion(step, fence)
                && run.fixes().stream().noneMatch(fix -> Accuracy.counts(fix, fence));
        return reason == Reason.MOVED && noneCounted ? Reason.FIRST_SEEN : reason;
    }

    /** An exit that a change of tags causes also goes to those who follow the former tags. */
    Transition.Details forRemoval(Transition.Details details) {
        return formerTags == null ? details : details.withFormerTags(formerTags);
    }

    private static long changedAtVersion(StepInProgress step, Fence fence) {
        return fence.history().hasInstants()
                ? 0
                : Math.max(
                        fence.shapeVersion(),
                        fence.history()
                                .appliesSince(fence.rules(), step.assetId, step.tags())
                                .version());
    }
}
