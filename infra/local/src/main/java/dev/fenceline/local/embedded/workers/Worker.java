package dev.fenceline.local.embedded.workers;

import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A thread that repeats one step, and between steps sleeps until it is woken or its time has come. A failure that may pass does not end it, but a class that failed to load stays broken until a restart. */
final class Worker {
    private static final long PAUSE_AFTER_FAILURE_MILLIS = 1_000;

    static final long STUCK_AFTER_MILLIS = 60_000;

    interface Step {
        /** Returns how long to sleep, in milliseconds, unless woken. */
        long run();

        /** For a step that deals with its own failures: since when some of its work has kept failing. Thread-safe. */
        default long failingSinceMillis() {
            return Long.MAX_VALUE;
        }
    }

    private final Step step;

    private final ServiceClock clock;
    private final Telemetry telemetry;
    private final Thread thread;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopping;

    /** The start of the first step since the last one that succeeded. */
    private volatile long busySinceMillis = Long.MAX_VALUE;

    Worker(String name, ServiceClock clock, Telemetry telemetry, Step step) {
        this.step = step;
        this.clock = clock;
        this.telemetry = telemetry;
        this.thread = new Thread(this::repeat, name);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    String name() {
        return thread.getName();
    }

    boolean isStuck() {
        return clock.nowMillis() - Math.min(busySinceMillis, step.failingSinceMillis()) > STUCK_AFTER_MILLIS;
    }

    /** A step will begin after this call. */
    void wake() {
        wakeUps.release();
    }

    /** With {@link #takeWakeUp}, for a simulation that takes the place of the thread. */
    Step step() {
        return step;
    }

    boolean takeWakeUp() {
        return wakeUps.drainPermits() > 0;
    }

    /** Lets the current step end. */
    void stop() throws InterruptedException {
        stopping = true;
        wake();
        thread.join();
    }

    private void repeat() {
        try {
            while (!stopping) {
                long sleepMillis = stepOrPause();

                if (wakeUps.tryAcquire(sleepMillis, TimeUnit.MILLISECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("A worker was interrupted.", e);
        }
    }

    private long stepOrPause() throws InterruptedException {
        try {
            busySinceMillis = Math.min(busySinceMillis, clock.nowMillis());
            long sleepMillis = step.run();
            busySinceMillis = Long.MAX_VALUE;
            return sleepMillis;
        } catch (RuntimeException | VirtualMachineError failure) {
            telemetry.warn("The " + thread.getName() + " worker failed, and will try again.", failure);
            Thread.sleep(PAUSE_AFTER_FAILURE_MILLIS);
            return 0;
        }
    }
}
