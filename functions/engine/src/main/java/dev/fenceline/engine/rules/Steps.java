package dev.fenceline.engine.rules;

import dev.fenceline.engine.Decision;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.index.NearFences;
import dev.fenceline.engine.state.Extras;
import java.util.List;

/** The order in which the rules act on a ping, on the passing of time, and on a removal. */
public final class Steps {
    private Steps() {}

    public static Step ping(StepInProgress step, Ping ping, long arrivalMillis) {
        Step.Outcome outcome = Arrivals.sort(step, ping, arrivalMillis);
        if (outcome == Step.Outcome.REPEAT) {
            if (Arrivals.isLatest(step, ping)) {
                Arrivals.noteHeartbeat(step, ping.details().heardUntilMillis());
            }

            // A caller repeats the ping to go on with a step that was cut.
            return step.extras.isUnfinished() && Arrivals.isLatest(step, ping) ? resume(step) : step.finish(outcome);
        }
        if (outcome == Step.Outcome.LATE) {
            step.decideForAll(Decision.LATE);
            if (step.lastPing == null || arrivalMillis <= step.state().heardAtMillis()) {
                return step.finish(outcome);
            }
        }
        UnfinishedWork.finish(step);
        if (outcome == Step.Outcome.DONE) {
            take(step, ping, arrivalMillis);
        } else {
            SilenceRule.reportIfDue(step, arrivalMillis);
            SilenceRule.hear(step, ping, arrivalMillis);
        }
        if (outcome == Step.Outcome.HEARTBEAT) {
            Arrivals.noteHeartbeat(step, step.state().clockMillisAt(arrivalMillis));
        }
        return step.finish(outcome);
    }

    /** For a report that no fence is to judge. It shows that a tracked asset is not silent, and vouches for no place. */
    public static Step hear(StepInProgress step, long arrivalMillis, boolean postponesExpiry) {
        UnfinishedWork.finish(step);
        Ping last = step.lastPing;
        if (last != null && arrivalMillis > step.state().heardAtMillis()) {
            SilenceRule.reportIfDue(step, arrivalMillis);
            SilenceRule.hear(step, last.withDetails(Ping.Details.NONE), arrivalMillis);
            if (postponesExpiry) {
                Arrivals.keepAlive(step, step.state().clockMillisAt(arrivalMillis));
            }
        }
        return step.finish(Step.Outcome.DONE);
    }

    /** @param clockMillis the asset's own clock at {@code nowMillis} */
    public static Step tick(StepInProgress step, long nowMillis, long clockMillis) {
        UnfinishedWork.finish(step);
        boolean isHeld = step.settings.downtime().releaseMillis(nextTimerOnServiceClock(step)) > nowMillis
                && !step.settings.downtime().outages().isEmpty();
        passTime(step, nowMillis, nowMillis, isHeld ? Long.MIN_VALUE : clockMillis);
        if (!isHeld && step.settings.reportsAbsence()) {
            moveClockUpToEdits(step, nowMillis);
        }
        MissedRule.settle(step);
        return step.finish(Step.Outcome.DONE);
    }

    public static Step remove(StepInProgress step, long clockMillis) {
        UnfinishedWork.finish(step);
        if (step.lastPing != null) {
            long expiryMillis = Math.min(Math.max(clockMillis, step.latestTimeMillis), TimerRules.expiryMillis(step));
            new TimerRules(step).expireAt(expiryMillis);
        }
        MissedRule.settle(step);
        Extras cleared = step.extras
                .withProfile(Profile.NONE, null)
                .withContact(0, false)
                .withCounts(step.extras.skippedEnters(), 0);
        step.extras = cleared.equals(step.extras) ? step.extras : cleared;
        return step.finish(Step.Outcome.DONE);
    }

    public static Step resume(StepInProgress step) {
        UnfinishedWork.finish(step);
        return step.finish(Step.Outcome.DONE);
    }

    /** Judges the last known place against every fence, as an edit of them all at this time would. */
    public static Step judgePlaceAgain(StepInProgress step, long timeMillis) {
        UnfinishedWork.finish(step);
        long instantMillis = Math.max(timeMillis, step.judgedUntilMillis());
        if (step.lastPing != null) {
            EditRule.applyAsIfAllChanged(step, instantMillis);
        }
        new TimerRules(step).fireUntil(instantMillis);
        return step.finish(Step.Outcome.DONE);
    }

    /** When on the asset's clock the last edit that changes anything for it takes effect, if it stays silent, or 0. */
    public static long lastChangingEditMillis(StepInProgress step) {
        return TimerRules.lastChangingEditMillis(step);
    }

    /** On the asset's clock. */
    public static long nextDueMillis(StepInProgress step) {
        if (step.extras.isUnfinished()) {
            return step.latestTimeMillis;
        }
        long offlineMillis = SilenceRule.dueMillis(step.state(), step.settings);
        return Math.min(
                TimerRules.next(step).dueMillis(),
                offlineMillis == Timer.NEVER ? Timer.NEVER : step.state().clockMillisAt(offlineMillis));
    }

    /** On the service's clock. */
    public static long nextTickMillis(StepInProgress step) {
        if (step.extras.isUnfinished() || TimerRules.lastChangingEditMillis(step) != 0) {
            return step.arrivalMillis;
        }
        return Math.min(
                step.settings.downtime().releaseMillis(nextTimerOnServiceClock(step)),
                Math.min(SilenceRule.dueMillis(step.state(), step.settings), MissedRule.releaseMillis(step)));
    }

    /** An edit that changes anything does not wait for an asset whose clock lags. */
    private static void moveClockUpToEdits(StepInProgress step, long nowMillis) {
        long instantMillis = TimerRules.lastChangingEditMillis(step);
        if (instantMillis != 0) {
            new TimerRules(step).fireUntil(instantMillis);
            step.extras = step.extras.withContact(step.state().heardAtMillis(), step.extras.offline());
            step.arrivalMillis = Math.min(step.arrivalMillis, nowMillis - (instantMillis - step.latestTimeMillis));
        }
    }

    private static long nextTimerOnServiceClock(StepInProgress step) {
        long dueMillis = Math.min(TimerRules.next(step).dueMillis(), EditRule.nextInstantMillis(step, Timeline.NEVER));
        return dueMillis == Timer.NEVER ? Timer.NEVER : step.state().serviceMillisAt(dueMillis);
    }

    private static void take(StepInProgress step, Ping ping, long arrivalMillis) {
        // An active time that closed after the ping was made is left to the clock, since this ping may be its visit.
        long closedByMillis = Math.min(arrivalMillis, ping.timeMillis());
        boolean followsExpiry = step.lastPing != null && ping.timeMillis() >= TimerRules.expiryMillis(step);
        if (followsExpiry) {
            passTime(step, arrivalMillis, closedByMillis, ping.timeMillis());
        }
        Arrivals.noteTaken(step, ping);
        List<Ping> believed = JumpRule.admit(step, ping);
        if (believed.isEmpty()) {
            step.decideForAll(Decision.WAITING_JUMP);
            passTime(step, arrivalMillis, closedByMillis, Long.MIN_VALUE);
            SilenceRule.hear(step, ping, arrivalMillis);
        }
        for (int i = 0; i < believed.size(); i++) {
            Ping fix = believed.get(i);
            // Jumps that waited keep their distance from the ping that settles them, but came after the last judged
            // fix.
            long fixArrivalMillis = Math.max(
                    Math.min(step.arrivalMillis, arrivalMillis),
                    arrivalMillis - (ping.timeMillis() - fix.timeMillis()));

            passTime(step, arrivalMillis, Math.min(closedByMillis, fix.timeMillis()), fix.timeMillis());
            SilenceRule.comeOnline(step, ping, arrivalMillis);
            step.useEditsUntil(
                    Math.max(fix.timeMillis(), step.extras.sinceLastPing().editedUntilMillis()));
            judgeFix(step, fix, fixArrivalMillis, arrivalMillis, step.fences.near(fix.lon(), fix.lat()));
        }
        long heardUntilMillis = ping.details().heardUntilMillis();
        // The clock runs from the last judged fix, so the heartbeat of a jump that waits can be dated before the jump.
        if (heardUntilMillis > Math.max(0, step.latestTimeMillis)) {
            Arrivals.keepAlive(step, heardUntilMillis);
        }
        if (heardUntilMillis > ping.timeMillis() && step.settings.reportsAbsence()) {
            SilenceRule.hear(step, ping, arrivalMillis + heardUntilMillis - ping.timeMillis());
        }
        MissedRule.settle(step);
    }

    /** Judges a fix that is believed, once all that was due before it has happened. Then fires what it made due. */
    static void judgeFix(StepInProgress step, Ping fix, long fixArrivalMillis, long nowMillis, NearFences near) {
        Ping previous = step.lastPing;
        PingRules.judge(step, fix, fixArrivalMillis, near);
        ApproachRule.judge(step, previous, fix, nowMillis);
        new TimerRules(step).fireUntil(fix.timeMillis());
    }

    /** Fires timers up to the asset's clock, and between them, in order of time, {@code offline} and {@code missed}. */
    private static void passTime(StepInProgress step, long nowMillis, long closedByMillis, long clockMillis) {
        var timers = new TimerRules(step);
        while (step.settings.reportsAbsence()) {
            long offlineMillis = step.settings.offlineAfterMillis(step.extras.profile()) == 0
                    ? Timer.NEVER
                    : SilenceRule.dueMillis(step.state(), step.settings);
            long missedMillis = MissedRule.dueMillis(step, nowMillis, closedByMillis);
            long nextMillis = Math.min(offlineMillis > nowMillis ? Timer.NEVER : offlineMillis, missedMillis);
            if (nextMillis == Timer.NEVER) {
                break;
            }
            timers.fireUntil(Math.min(clockMillis, step.state().clockMillisAt(nextMillis)));
            if (nextMillis == missedMillis) {
                MissedRule.check(step, missedMillis);
            } else {
                SilenceRule.reportIfDue(step, nextMillis);
            }
        }
        timers.fireUntil(clockMillis);
    }
}
