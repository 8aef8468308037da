package dev.fenceline.service.delivery;

import dev.fenceline.service.subscriptions.Subscription;
import java.util.HashMap;
import java.util.Map;

/** Stops one process from dialling a subscriber that keeps timing out, but for a probe now and then. Thread-safe. */
final class CircuitBreaker {
    private static final int TIMEOUTS_TO_OPEN = 5;
    private static final long PROBE_INTERVAL_MILLIS = 15_000;
    private static final long MAX_PROBE_INTERVAL_MILLIS = 120_000;
    private static final long MAX_DEFERRAL_MILLIS = 300_000;
    private static final int MAX_TRACKED = 10_000;

    /** With the URL, so that mending a subscription closes its circuit. */
    private record Target(String subscriptionId, String callbackUrl) {}

    private record Streak(int timeouts, long probeAtMillis) {
        /** Each probe holds a sender for ten seconds, so they thin out as an outage goes on. */
        static Streak of(int timeouts, long nowMillis) {
            return new Streak(
                    timeouts,
                    nowMillis
                            + Math.min(
                                    PROBE_INTERVAL_MILLIS * Math.max(1, timeouts / TIMEOUTS_TO_OPEN),
                                    MAX_PROBE_INTERVAL_MILLIS));
        }
    }

    private final Map<Target, Streak> streaks = new HashMap<>();

    synchronized boolean admits(Subscription subscription, long nowMillis) {
        Streak streak = streaks.get(target(subscription));
        if (streak == null || streak.timeouts < TIMEOUTS_TO_OPEN) {
            return true;
        }
        if (nowMillis < streak.probeAtMillis) {
            return false;
        }
        streaks.put(target(subscription), Streak.of(streak.timeouts, nowMillis));
        return true;
    }

    synchronized void record(Subscription subscription, boolean timedOut, long nowMillis) {
        Streak before = streaks.remove(target(subscription));
        if (streaks.size() >= MAX_TRACKED) {
            streaks.clear();
        }
        if (timedOut) {
            streaks.put(target(subscription), Streak.of(before == null ? 1 : before.timeouts + 1, nowMillis));
        }
    }

    /** Grows with the wait so far, so that a long outage spends few of a message's receives. */
    static long deferralMillis(long waitedMillis) {
        return Math.max(PROBE_INTERVAL_MILLIS, Math.min(waitedMillis / 2, MAX_DEFERRAL_MILLIS));
    }

    private static Target target(Subscription subscription) {
        return new Target(subscription.id(), subscription.callbackUrl());
    }
}
