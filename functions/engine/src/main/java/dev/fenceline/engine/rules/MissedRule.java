package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Attendance;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Publishes {@code missed} when an active time closes, on the service's clock, without a visit that a fence expects. */
final class MissedRule {
    private MissedRule() {}

    static boolean isIdle(String assetId, Extras extras, FenceLookup fences) {
        return fences.expecting(assetId).isEmpty() && !hasNotes(extras.attendance());
    }

    /** When the next closing may be checked. */
    static long releaseMillis(StepInProgress step) {
        return releaseMillis(step, nextClosingMillis(step));
    }

    /** The next closing, if it has come by {@code closedByMillis} and may be checked now, or else {@link Timer#NEVER}. */
    static long dueMillis(StepInProgress step, long nowMillis, long closedByMillis) {
        long closesMillis = nextClosingMillis(step);
        return closesMillis <= closedByMillis && releaseMillis(step, closesMillis) <= nowMillis
                ? closesMillis
                : Timer.NEVER;
    }

    static void noteVisit(StepInProgress step, Visit closed, FenceRules rules) {
        if (rules.expectVisit() && step.settings.reportsAbsence()) {
            Attendance before = step.extras.attendance();
            var time = new Attendance.ActiveTime(
                    closed.fenceId(),
                    rules.schedule().periodFrom(closed.arrivalMillis()).closesMillis());
            if (!before.attended().contains(time)) {
                step.extras = step.extras.withAttendance(new Attendance(
                        before.checkedUntilMillis(), Lists.plus(before.attended(), time), before.undecided()));
            }
        }
    }

    /** Checks every active time that closes at this instant. */
    static void check(StepInProgress step, long closesMillis) {
        Attendance before = step.extras.attendance();
        List<Attendance.ActiveTime> undecided = new ArrayList<>(before.undecided());
        for (Fence fence : step.fences.expecting(step.assetId)) {
            if (nextClosingMillis(step, fence) == closesMillis) {
                undecided.add(new Attendance.ActiveTime(fence.id(), closesMillis));
            }
        }
        step.extras = step.extras.withAttendance(new Attendance(closesMillis, before.attended(), undecided));
        settle(step);
    }

    /** Decides the closed active times that no longer wait for a debounce, and forgets what is no longer needed. */
    static void settle(StepInProgress step) {
        Attendance before = step.extras.attendance();
        if (!hasNotes(before)) {
            return;
        }
        List<Attendance.ActiveTime> undecided = new ArrayList<>();
        for (Attendance.ActiveTime time : before.undecided()) {
            Membership membership = step.memberships.find(time.fenceId());
            if (!isExpected(step, time) || before.attended().contains(time) || isVisiting(membership, time)) {
                continue;
            }
            if (membership != null
                    && membership.pending() != null
                    && membership.scheduleFromMillis() < time.closesMillis()) {
                undecided.add(time);
            } else {
                publish(step, time);
            }
        }
        List<Attendance.ActiveTime> attended = before.attended().stream()
                .filter(time -> time.closesMillis() > before.checkedUntilMillis() && isExpected(step, time))
                .toList();
        var after = new Attendance(before.checkedUntilMillis(), attended, undecided);
        step.extras = after.equals(before) ? step.extras : step.extras.withAttendance(after);
    }

    /** An asset whose own clock lags may be inside, with the opening still to come. */
    private static boolean isVisiting(@Nullable Membership membership, Attendance.ActiveTime time) {
        if (membership == null || !membership.inside()) {
            return false;
        }
        Visit visit = membership.visit();
        if (visit != null && visit.arrivalMillis() >= time.closesMillis()) {
            return false;
        }
        return membership.pending() == null && (visit != null || membership.scheduleFromMillis() < time.closesMillis());
    }

    private static void publish(StepInProgress step, Attendance.ActiveTime time) {
        Ping last = step.lastPing;
        Ping place = last == null
                ? new Ping(Double.NaN, Double.NaN, time.closesMillis(), 0)
                : last.withTimeMillis(time.closesMillis());
        long opensMillis = requireNonNull(expecting(step, time.fenceId()))
                .rules()
                .schedule()
                .periodFrom(time.closesMillis() - 1)
                .opensMillis();
        var details = Transition.Details.ofTimer(last == null ? null : last.timeMillis())
                .withSinceMillis(Math.max(0, opensMillis));
        step.record(EventType.MISSED, Reason.SCHEDULE, time.fenceId(), place, null, details, true);
    }

    private static boolean isExpected(StepInProgress step, Attendance.ActiveTime time) {
        Fence fence = expecting(step, time.fenceId());
        return fence != null && time.closesMillis() >= expectedSinceMillis(step, fence);
    }

    private static @Nullable Fence expecting(StepInProgress step, String fenceId) {
        return step.fences.expecting(step.assetId).stream()
                .filter(fence -> fence.id().equals(fenceId))
                .findAny()
                .orElse(null);
    }

    private static boolean hasNotes(Attendance attendance) {
        return !attendance.attended().isEmpty() || !attendance.undecided().isEmpty();
    }

    private static long releaseMillis(StepInProgress step, long closesMillis) {
        return closesMillis == Timer.NEVER
                ? Timer.NEVER
                : Math.max(
                        step.settings.downtime().releaseMillis(closesMillis),
                        closesMillis + step.settings.missedDelayMillis());
    }

    private static long nextClosingMillis(StepInProgress step) {
        Collection<Fence> expecting = step.fences.expecting(step.assetId);
        return expecting.isEmpty()
                ? Timer.NEVER
                : expecting.stream()
                        .mapToLong(fence -> nextClosingMillis(step, fence))
                        .min()
                        .orElseThrow();
    }

    private static long nextClosingMillis(StepInProgress step, Fence fence) {
        long afterMillis =
                Math.max(step.extras.attendance().checkedUntilMillis(), expectedSinceMillis(step, fence) - 1);
        return fence.rules().schedule().periodFrom(afterMillis).closesMillis();
    }

    private static long expectedSinceMillis(StepInProgress step, Fence fence) {
        FenceHistory history = fence.history();
        return Math.max(
                history.scheduleSetAtMillis(),
                history.appliesSince(fence.rules(), step.assetId, Set.of()).atMillis());
    }
}
