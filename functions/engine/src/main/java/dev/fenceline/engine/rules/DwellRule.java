package dev.fenceline.engine.rules;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Membership;

/** Publishes {@code dwell} once in a visit that lasts long enough. */
final class DwellRule {
    private DwellRule() {}

    static Timer timer(Membership membership, FenceRules rules) {
        Visit visit = membership.visit();
        return visit == null || membership.dwelled() || rules.dwellMillis() == 0
                ? Timer.NONE
                : new Timer(Timer.Kind.DWELL, visit.arrivalMillis() + rules.dwellMillis(), membership.fenceId());
    }

    static Membership fire(
            StepInProgress step, Membership membership, long dueMillis, Ping place, long lastPingMillis) {
        step.record(
                EventType.DWELL,
                Reason.MOVED,
                membership.fenceId(),
                place.withTimeMillis(dueMillis),
                membership.visit(),
                Transition.Details.ofTimer(lastPingMillis),
                true);
        return membership.withDwelled(true);
    }
}
