package dev.fenceline.bench.pipeline;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.pipeline.Yard.Update;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** An asset that crosses a yard's fence four times a second, to show how long other work holds up its webhooks. */
final class Bystander implements AutoCloseable {
    private static final String ID = "bystander";
    private static final long FIRST_PING_MILLIS = 1_750_000_000_000L;
    private static final Duration BETWEEN_CROSSINGS = Duration.ofMillis(250);
    private static final Duration MAX_WAIT = Duration.ofMinutes(15);

    private final Semaphore events = new Semaphore(0);
    private final Yard yard;
    private int crossings;

    Bystander(Build build) throws IOException {
        yard = new Yard(build, event -> events.release(event.assetId().equals(ID) ? 1 : 0));
        yard.createFence("");
    }

    Yard yard() {
        return yard;
    }

    /** Returns the longest time from a ping to its webhook, in milliseconds. */
    long crossUntil(BooleanSupplier isDone) throws InterruptedException {
        long startNanos = System.nanoTime();
        long longestMillis = 0;
        while (!isDone.getAsBoolean()) {
            if (System.nanoTime() - startNanos > MAX_WAIT.toNanos()) {
                throw new IllegalStateException("The work did not come right in " + MAX_WAIT.toMinutes() + " minutes.");
            }
            longestMillis = Math.max(longestMillis, crossAndWait());
            Thread.sleep(BETWEEN_CROSSINGS.toMillis());
        }
        return longestMillis;
    }

    /** Returns the time from its ping to its webhook, in milliseconds. */
    long crossAndWait() throws InterruptedException {
        long startNanos = System.nanoTime();
        yard.send(List.of(Update.of(ID, crossings % 2 == 0, FIRST_PING_MILLIS + 1_000L * crossings)));
        crossings++;
        if (!events.tryAcquire(MAX_WAIT.toSeconds(), TimeUnit.SECONDS)) {
            throw new IllegalStateException("The other asset's webhook did not come.");
        }
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    @Override
    public void close() {
        yard.close();
    }
}
