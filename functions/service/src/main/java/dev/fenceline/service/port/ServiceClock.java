package dev.fenceline.service.port;

import java.util.concurrent.ThreadLocalRandom;

/** Wall time, waiting and jitter, which a simulation replaces. */
public interface ServiceClock {
    ServiceClock SYSTEM = new ServiceClock() {
        @Override
        public long nowMillis() {
            return System.currentTimeMillis();
        }

        @Override
        public void sleep(long millis) {
            try {
                Thread.sleep(millis);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    };

    long nowMillis();

    void sleep(long millis);

    /** For short spans. It counts from no fixed time, and goes on evenly when the wall clock is set. */
    default long steadyMillis() {
        return System.nanoTime() / 1_000_000;
    }

    /** From 0 up to 1, to spread waits. */
    default double jitter() {
        return ThreadLocalRandom.current().nextDouble();
    }
}
