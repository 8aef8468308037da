package dev.fenceline.engine.rules;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.geometry.Distances;
import java.util.List;

/** Stands in front of the other rules, and holds back a fix that cannot be believed until later fixes settle it. */
final class JumpRule {
    static final double MIN_JUMP_METERS = 2_000;
    static final int JUMPS_TO_BELIEVE = 3;
    private static final double KPH_PER_METER_A_MILLISECOND = 3_600;

    private JumpRule() {}

    static boolean isIdle(Ping last, Ping ping, double maxSpeedKph) {
        return !isJump(last, ping, maxSpeedKph);
    }

    /** The fixes to judge now, oldest first: none if this one waits. */
    static List<Ping> admit(StepInProgress step, Ping fix) {
        Ping last = step.lastPing;
        List<Ping> waiting = step.recent().waiting();
        boolean isJump = last != null
                && step.isSteady
                && isJump(
                        last,
                        fix,
                        step.settings.maxSpeedKph(step.timeline.profileAt(fix.timeMillis(), step.extras.profile())));
        if (last == null || (waiting.isEmpty() && !isJump)) {
            return List.of(fix);
        }
        List<Ping> withThis = Lists.plus(waiting, fix);
        if (isJump && withThis.size() < JUMPS_TO_BELIEVE) {
            step.setRecent(step.recent().withWaiting(withThis));
            return List.of();
        }
        if (isJump || Distances.meters(waiting.get(waiting.size() - 1), fix) < Distances.meters(last, fix)) {
            step.setRecent(step.recent().withWaiting(List.of()));
            return withThis;
        }
        dropWaiting(step);
        return List.of(fix);
    }

    /** Counts the waiting fixes as strays. */
    static void dropWaiting(StepInProgress step) {
        step.extras = step.extras.withCounts(
                step.extras.skippedEnters(),
                step.extras.strayPings() + step.recent().waiting().size());
        step.setRecent(step.recent().withWaiting(List.of()));
    }

    /** Whether an asset is steady once this fix is judged. */
    static boolean isSteadyAt(StepInProgress step, Ping fix) {
        return step.lastPing != null && !isJump(step.lastPing, fix, step.settings.maxSpeedKph(step.extras.profile()));
    }

    private static boolean isJump(Ping from, Ping to, double maxSpeedKph) {
        // The bound settles nearly every pair of fixes, without the cost of a geodesic.
        return isJump(from, to, Distances.atMostMeters(from, to), maxSpeedKph)
                && isJump(from, to, Distances.certainMeters(from, to), maxSpeedKph);
    }

    private static boolean isJump(Ping from, Ping to, double meters, double maxSpeedKph) {
        if (meters <= MIN_JUMP_METERS
                || maxSpeedKph == 0
                || from.details().untimed()
                || to.details().untimed()) {
            return false;
        }
        boolean isTooFast = meters * KPH_PER_METER_A_MILLISECOND > maxSpeedKph * (to.timeMillis() - from.timeMillis());
        return isTooFast || (hasZeroCoordinate(to) && !hasZeroCoordinate(from));
    }

    private static boolean hasZeroCoordinate(Ping fix) {
        return Math.abs(fix.lon()) <= Ping.NEAR_ZERO_DEGREES || Math.abs(fix.lat()) <= Ping.NEAR_ZERO_DEGREES;
    }
}
