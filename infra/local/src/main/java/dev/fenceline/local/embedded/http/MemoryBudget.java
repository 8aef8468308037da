package dev.fenceline.local.embedded.http;

import dev.fenceline.formats.value.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A share of the heap that large requests take in turn, first come first served. Thread-safe. */
final class MemoryBudget {
    private static final Duration MAX_WAIT = Duration.ofSeconds(25);

    interface Share extends AutoCloseable {
        @Override
        void close();
    }

    private final int totalBytes;
    private final Semaphore freeBytes;

    MemoryBudget(long bytes) {
        totalBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
        freeBytes = new Semaphore(totalBytes, true);
    }

    /** Whoever wants more than there is gets all of it. Nobody waits for 0 bytes. */
    Share take(long wantedBytes) throws InterruptedException {
        int bytes = (int) Math.min(wantedBytes, totalBytes);
        if (bytes > 0 && !freeBytes.tryAcquire(bytes, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new Problem(
                    Problem.Kind.UNAVAILABLE, null, "Too many large requests are waiting. Send this one again.");
        }
        return () -> freeBytes.release(bytes);
    }
}
