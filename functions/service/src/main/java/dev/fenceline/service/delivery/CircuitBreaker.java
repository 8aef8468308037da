package dev.fenceline.service.delivery;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.service.subscriptions.Subscription;
import org.jspecify.annotations.Nullable;

/**
 * Stops one process from dialling a subscriber that keeps timing out, but for a probe now and then. Its waits grow with
 * the length of the outage, not with the number of timeouts, so a short hang of a busy subscriber is soon forgiven.
 * Thread-safe.
 */
final class CircuitBreaker {
    private static final int TIMEOUTS_TO_OPEN = 5;
    private static final long MIN_WAIT_MILLIS = 5_000;
    private static final long MAX_PROBE_INTERVAL_MILLIS = 120_000;
    private static final long MAX_DEFERRAL_MILLIS = 300_000;

    /** With no timeout for this long, the next is taken for a new outage. */
    private static final long FORGET_MILLIS = 2 * MAX_DEFERRAL_MILLIS;

    private static final int MAX_TRACKED = 10_000;

    /** With the count of releases, so that mending or replaying a subscription closes its circuit. */
    private record Circuit(String owner, String subscriptionId, int releases) {
        Circuit(String owner, Subscription subscription) {
            this(owner, subscription.id(), subscription.releases());
        }
    }

    /** @param lastMillis when an attempt last timed out, or a probe began */
    private record Streak(int timeouts, long sinceMillis, long lastMillis) {
        /** Each probe holds a sender for ten seconds, so they thin out as an outage goes on. */
        long probeAtMillis() {
            return lastMillis + waitMillis(lastMillis, MAX_PROBE_INTERVAL_MILLIS);
        }

        long waitMillis(long nowMillis, long maxMillis) {
            return Math.max(MIN_WAIT_MILLIS, Math.min((nowMillis - sinceMillis) / 2, maxMillis));
        }
    }

    private final Cache<Circuit, Streak> streaks = Caffeine.newBuilder()
            .maximumSize(MAX_TRACKED)
            .executor(Runnable::run)
            .build();

    /** How long a delivery has to wait, or 0 if it may be dialled now. */
    synchronized long deferralMillis(String owner, Subscription subscription, long nowMillis) {
        var circuit = new Circuit(owner, subscription);
        Streak streak = current(circuit, nowMillis);
        if (streak == null || streak.timeouts < TIMEOUTS_TO_OPEN) {
            return 0;
        }
        if (nowMillis < streak.probeAtMillis()) {
            return streak.waitMillis(nowMillis, MAX_DEFERRAL_MILLIS);
        }
        streaks.put(circuit, new Streak(streak.timeouts, streak.sinceMillis, nowMillis));
        return 0;
    }

    synchronized void record(String owner, Subscription subscription, boolean timedOut, long nowMillis) {
        var circuit = new Circuit(owner, subscription);
        Streak before = current(circuit, nowMillis);
        if (timedOut) {
            streaks.put(
                    circuit,
                    before == null
                            ? new Streak(1, nowMillis, nowMillis)
                            : new Streak(before.timeouts + 1, before.sinceMillis, nowMillis));
        } else if (before != null) {
            streaks.invalidate(circuit);
        }
    }

    private @Nullable Streak current(Circuit circuit, long nowMillis) {
        Streak streak = streaks.getIfPresent(circuit);
        return streak == null || nowMillis - streak.lastMillis > FORGET_MILLIS ? null : streak;
    }
}
