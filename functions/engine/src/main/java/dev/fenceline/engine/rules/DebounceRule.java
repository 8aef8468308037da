package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Membership;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change that waits for later pings, or for silence. Meanwhile nobody knows whether the pings lie in a visit, so they
 * are held, and the schedule and the speed limit see them once that is known.
 */
public final class DebounceRule {
    private static final long MIN_SILENCE_MILLIS = 300_000;

    /** Bounds the size of an asset's state. */
    private static final int MAX_HELD_PINGS = 128;

    private DebounceRule() {}

    /** How far a debounced transition can lie behind the clock that confirms it, while pings count. */
    public static long maxDelayMillis(FenceRules rules) {
        return rules.debounceMillis() == 0 ? 0 : rules.debounceMillis() + silenceMillis(rules);
    }

    /** @param previous the ping before, which a speed limit needs to tell whether this one is a spike */
    static Membership.Pending start(
            Fence fence, @Nullable Ping previous, Ping ping, Reason reason, @Nullable Long lastPingMillis) {
        boolean needsPrevious = previous != null
                && previous.timeMillis() < ping.timeMillis()
                && fence.rules().speedLimitKph() > 0;
        List<Ping> held = needsPrevious ? List.of(requireNonNull(previous), ping) : List.of(ping);
        return new Membership.Pending(ping, reason, holdsPings(fence.rules()) ? held : List.of(), lastPingMillis);
    }

    /** The membership after a ping that settles nothing. */
    static Membership hold(Membership membership, Fence fence, Ping ping) {
        Membership.Pending pending = membership.pending();
        if (pending == null || !holdsPings(fence.rules()) || pending.heldPings().contains(ping)) {
            return membership;
        }
        return membership.withPending(new Membership.Pending(
                pending.start(),
                pending.reason(),
                Lists.plusWithin(pending.heldPings(), ping, MAX_HELD_PINGS),
                pending.lastPingMillis()));
    }

    static boolean isConfirmedBy(Membership membership, Fence fence, Ping ping) {
        Membership.Pending pending = membership.pending();
        long debounceMillis = fence.rules().debounceMillis();
        // An enter that waits only because an edit caused it is confirmed by any ping, even one of the same time.
        return pending != null
                && (ping.timeMillis() - pending.start().timeMillis() > debounceMillis
                        || (debounceMillis == 0 && !membership.inside() && pending.lastPingMillis() != null));
    }

    /** When silence confirms a membership's pending change. */
    public static long silentUntilMillis(Membership membership, FenceRules rules, long latestPingMillis) {
        Ping counted = membership.lastCounted();
        long startMillis = requireNonNull(membership.pending()).start().timeMillis();
        return Math.max(
                startMillis, (counted != null ? counted.timeMillis() : latestPingMillis) + silenceMillis(rules));
    }

    static Timer timer(Membership membership, FenceRules rules, long latestPingMillis) {
        return new Timer(
                membership.inside() ? Timer.Kind.CONFIRM_EXIT : Timer.Kind.CONFIRM_ENTER,
                silentUntilMillis(membership, rules, latestPingMillis),
                membership.fenceId());
    }

    static void cancel(StepInProgress step, Membership membership, Fence fence, long timeMillis) {
        if (membership.inside()) {
            step.put(catchUp(
                    step, membership.withPending(null), fence, requireNonNull(membership.pending()), timeMillis));
        } else {
            step.remove(fence.id());
        }
    }

    /** @param lastPingMillis the asset's latest ping if silence confirms the change, or null if a ping does */
    static void confirmExit(StepInProgress step, Membership membership, Fence fence, @Nullable Long lastPingMillis) {
        Membership.Pending pending = requireNonNull(membership.pending());
        Stays.end(
                step,
                membership,
                fence.rules(),
                pending.reason(),
                pending.start(),
                requireNonNullElse(pending.lastPingMillis(), pending.start().timeMillis()),
                details(pending, lastPingMillis));
    }

    static void confirmEnter(
            StepInProgress step, Membership membership, Fence fence, long timeMillis, @Nullable Long lastPingMillis) {
        Membership.Pending pending = requireNonNull(membership.pending());
        Membership entered =
                Stays.begin(step, fence, pending.reason(), pending.start(), details(pending, lastPingMillis));
        step.put(catchUp(step, entered.withLastCounted(membership.lastCounted()), fence, pending, timeMillis));
    }

    /** Takes a stay through the held pings, and the openings and closings among them, up to a time. */
    private static Membership catchUp(
            StepInProgress step, Membership staying, Fence fence, Membership.Pending settled, long timeMillis) {
        Membership membership = staying;
        Ping last = settled.start();
        Ping previous = null;
        for (Ping held : settled.heldPings()) {
            if (held.timeMillis() >= settled.start().timeMillis()) {
                membership = ScheduleRule.applyUntil(step, membership, fence, last, held.timeMillis());
                membership = SpeedRule.judge(step, membership, fence.rules(), previous, held);
                last = held;
            }
            previous = held;
        }
        return ScheduleRule.applyUntil(step, membership, fence, last, timeMillis);
    }

    private static Transition.Details details(Membership.Pending pending, @Nullable Long lastPingMillis) {
        return Transition.Details.ofPing(pending.start())
                .withLastPingMillis(lastPingMillis)
                .withLastPingMillis(pending.lastPingMillis());
    }

    private static boolean holdsPings(FenceRules rules) {
        return rules.speedLimitKph() > 0 || !rules.schedule().isAlways();
    }

    private static long silenceMillis(FenceRules rules) {
        return Math.max(MIN_SILENCE_MILLIS, rules.debounceMillis());
    }
}
