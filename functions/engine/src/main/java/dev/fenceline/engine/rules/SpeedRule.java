package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.geometry.Distances;
import dev.fenceline.engine.index.FenceIndex;
import dev.fenceline.engine.state.Membership;
import org.jspecify.annotations.Nullable;

/** Publishes {@code speeding} once for each run of a visit's pings that are over the fence's limit. */
final class SpeedRule {
    /** Over a shorter time, the jitter of two fixes is taken for speed. */
    private static final long MIN_MEASURING_MILLIS = 5_000;

    private SpeedRule() {}

    static boolean isIdle(AssetState state, FenceIndex fences) {
        return !fences.mayLimitSpeed()
                || state.memberships().all().stream()
                        .noneMatch(held -> fences.rulesOf(held.fenceId()).speedLimitKph() > 0);
    }

    static void judge(StepInProgress step, Ping ping) {
        if (!step.fences.mayLimitSpeed()) {
            return;
        }
        for (Membership membership : step.memberships.all()) {
            FenceRules rules = step.fences.rulesOf(membership.fenceId());
            if (rules.speedLimitKph() > 0 && membership.pending() == null) {
                step.put(judge(step, membership, rules, ping));
            }
        }
    }

    /** A poor fix neither starts a run nor ends one. */
    static Membership judge(StepInProgress step, Membership membership, FenceRules rules, Ping ping) {
        Visit visit = membership.visit();
        if (rules.speedLimitKph() == 0
                || visit == null
                || ping.timeMillis() < visit.arrivalMillis()
                || Accuracy.isPoor(ping)) {
            return membership;
        }
        Membership.Speed before = requireNonNullElse(membership.speed(), new Membership.Speed(ping, false));
        Double kph = speedKph(before.from(), ping);
        if (kph == null) {
            return membership.withSpeed(before);
        }
        boolean isOverLimit = kph > rules.speedLimitKph();
        if (isOverLimit && !before.overLimit()) {
            var details = Transition.Details.ofPing(ping)
                    .withSinceMillis(before.from().timeMillis())
                    .withSpeedKph(Math.round(10 * kph) / 10.0);
            step.record(EventType.SPEEDING, Reason.MOVED, membership.fenceId(), ping, null, details, true);
        }
        return membership.withSpeed(new Membership.Speed(ping, isOverLimit));
    }

    private static @Nullable Double speedKph(Ping from, Ping ping) {
        long millis = ping.timeMillis() - from.timeMillis();
        if (ping.details().speedKph() != null || millis < MIN_MEASURING_MILLIS) {
            return ping.details().speedKph();
        }
        return 3_600 * Distances.certainMeters(from, ping) / millis;
    }
}
