package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.geometry.Distances;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import org.jspecify.annotations.Nullable;

/** Publishes {@code speeding} once for each run of a visit's pings that are over the fence's limit, but for spikes. */
final class SpeedRule {
    /** Over a shorter time, the jitter of two fixes is taken for speed. */
    private static final long MIN_MEASURING_MILLIS = 5_000;

    /** A run ends only at this share of the limit, so that hovering at the limit is one run. */
    private static final double SHARE_THAT_ENDS_A_RUN = 0.9;

    private static final long MAX_MILLIS_ROUND_A_SPIKE = 60_000;
    private static final double MAX_SHARE_ROUND_A_SPIKE = 0.25;
    private static final double KPH_PER_METER_A_MILLISECOND = 3_600;

    private SpeedRule() {}

    static boolean isIdle(AssetState state, FenceLookup fences) {
        Memberships held = state.memberships();
        for (int index = 0; fences.mayLimitSpeed() && index < held.size(); index++) {
            if (held.get(index).speed() != null
                    || fences.rulesOf(held.get(index).fenceId()).speedLimitKph() > 0) {
                return false;
            }
        }
        return true;
    }

    /** Call before the ping can end a visit, since it also tells whether that visit's last ping was a spike. */
    static void settleSuspects(StepInProgress step, Ping ping) {
        Memberships held = step.memberships;
        for (int index = 0; index < held.size(); index++) {
            Membership membership = held.get(index);
            if (membership.speed() != null) {
                step.put(settleSuspect(step, membership, step.fences.rulesOf(membership.fenceId()), ping));
            }
        }
    }

    static void judge(StepInProgress step, @Nullable Ping previous, Ping ping) {
        if (!step.fences.mayLimitSpeed()) {
            return;
        }
        for (Membership membership : step.memberships.all()) {
            FenceRules rules = step.fences.rulesOf(membership.fenceId());
            if ((rules.speedLimitKph() > 0 || membership.speed() != null) && membership.pending() == null) {
                step.put(judge(step, membership, rules, previous, ping));
            }
        }
    }

    /**
     * A poor fix neither starts a run nor ends one, and is not the ping before or after a spike.
     *
     * @param previous the asset's ping before this one, which matters only to a visit's first
     */
    static Membership judge(
            StepInProgress step, Membership held, FenceRules rules, @Nullable Ping previous, Ping ping) {
        double limitKph = rules.speedLimitKph();
        if (Accuracy.isPoor(ping)) {
            return held;
        }
        Membership membership = settleSuspect(step, held, rules, ping);
        Visit visit = membership.visit();
        if (limitKph == 0 || visit == null || ping.timeMillis() < visit.arrivalMillis()) {
            return membership.withSpeed(null);
        }
        Membership.Speed speed = requireNonNullElse(
                membership.speed(),
                new Membership.Speed(
                        ping, false, previous == null || Accuracy.isPoor(previous) ? null : previous, null));
        Double kph = speedKph(speed.from(), ping);
        if (kph == null) {
            return membership.withSpeed(new Membership.Speed(speed.from(), speed.overLimit(), ping, null));
        }
        if (kph <= limitKph) {
            boolean goesOn = speed.overLimit() && kph > SHARE_THAT_ENDS_A_RUN * limitKph;
            return membership.withSpeed(new Membership.Speed(ping, goesOn, ping, null));
        }
        Membership suspected = membership.withSpeed(new Membership.Speed(
                speed.from(), speed.overLimit(), speed.last(), new Membership.Suspect(ping, kph, visit)));
        return maySurroundSpike(speed.last(), ping, limitKph) ? suspected : publishSuspect(step, suspected);
    }

    /** From when no ping can show the suspect to be a spike. */
    static Timer timer(Membership membership) {
        Membership.Speed speed = membership.speed();
        return speed == null || speed.suspect() == null
                ? Timer.NONE
                : new Timer(
                        Timer.Kind.SPEEDING,
                        requireNonNull(speed.last()).timeMillis() + MAX_MILLIS_ROUND_A_SPIKE + 1,
                        membership.fenceId());
    }

    /** Takes the suspect, if there is one, as true. */
    static Membership publishSuspect(StepInProgress step, Membership membership) {
        Membership.Speed speed = membership.speed();
        if (speed == null || speed.suspect() == null) {
            return membership;
        }
        Ping ping = speed.suspect().ping();
        if (!speed.overLimit()) {
            var details = Transition.Details.ofPing(ping)
                    .withSinceMillis(speed.from().timeMillis())
                    .withSpeedKph(Math.round(10 * speed.suspect().kph()) / 10.0);
            step.record(
                    EventType.SPEEDING,
                    Reason.MOVED,
                    membership.fenceId(),
                    ping,
                    speed.suspect().visit(),
                    details,
                    true);
        }
        return membership.withSpeed(new Membership.Speed(ping, true, ping, null));
    }

    /** A suspect outlasts the closing of its visit, since the next ping may still show it to be a spike. */
    static Membership.@Nullable Speed keptAtClosing(Membership membership) {
        Membership.Speed speed = membership.speed();
        return speed != null && speed.suspect() != null ? speed : null;
    }

    private static Membership settleSuspect(StepInProgress step, Membership membership, FenceRules rules, Ping next) {
        Membership.Speed speed = membership.speed();
        if (speed == null || speed.suspect() == null || Accuracy.isPoor(next)) {
            return membership;
        }
        Ping before = requireNonNull(speed.last());
        double limitKph = rules.speedLimitKph();
        double allowedMeters = limitKph * (next.timeMillis() - before.timeMillis()) / KPH_PER_METER_A_MILLISECOND;
        boolean isSpike = maySurroundSpike(before, next, limitKph)
                && !reportsOver(next, limitKph)
                && Distances.meters(before, next) < MAX_SHARE_ROUND_A_SPIKE * allowedMeters;
        if (!isSpike) {
            return publishSuspect(step, membership);
        }
        boolean wasFirst = speed.from().isRepeatOf(speed.suspect().ping());
        return membership.withSpeed(
                new Membership.Speed(wasFirst ? next : speed.from(), speed.overLimit(), before, null));
    }

    private static boolean maySurroundSpike(@Nullable Ping before, Ping after, double limitKph) {
        return before != null
                && after.timeMillis() - before.timeMillis() <= MAX_MILLIS_ROUND_A_SPIKE
                && !reportsOver(before, limitKph);
    }

    private static boolean reportsOver(Ping ping, double limitKph) {
        return requireNonNullElse(ping.details().speedKph(), 0.0) > limitKph;
    }

    private static @Nullable Double speedKph(Ping from, Ping ping) {
        long millis = ping.timeMillis() - from.timeMillis();
        if (ping.details().speedKph() != null || millis < MIN_MEASURING_MILLIS) {
            return ping.details().speedKph();
        }
        return KPH_PER_METER_A_MILLISECOND * Distances.certainMeters(from, ping) / millis;
    }
}
