package dev.fenceline.local.embedded.sqlite;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Spreads upkeep over time. Done in one go, it would take a core and fill the write-ahead log faster than that is
 * copied, and webhooks would wait. Thread-safe.
 */
final class UpkeepPace {
    private static final int REST_PER_WORK = 4;
    private static final long MAX_REST_NANOS = Duration.ofMillis(10).toNanos();
    private static final ThreadLocal<@Nullable BooleanSupplier> MUST_HURRY = new ThreadLocal<>();

    private final AtomicInteger hurried = new AtomicInteger();

    /** The calling thread rests after each of the work's commits, unless it is urgent or another waits for upkeep. */
    void unhurried(Runnable work, BooleanSupplier isUrgent) {
        MUST_HURRY.set(isUrgent);
        try {
            work.run();
        } finally {
            MUST_HURRY.remove();
        }
    }

    /** For upkeep that only one thread can do at a time. */
    void inTurn(Lock lock, Runnable upkeep) {
        int waiters = MUST_HURRY.get() == null ? 1 : 0;
        hurried.addAndGet(waiters);
        lock.lock();
        try {
            upkeep.run();
        } finally {
            lock.unlock();
            hurried.addAndGet(-waiters);
        }
    }

    void afterCommit(long tookNanos) {
        BooleanSupplier isUrgent = MUST_HURRY.get();
        if (isUrgent != null && hurried.get() == 0 && !isUrgent.getAsBoolean()) {
            LockSupport.parkNanos(Math.min(REST_PER_WORK * tookNanos, MAX_REST_NANOS));
        }
    }
}
