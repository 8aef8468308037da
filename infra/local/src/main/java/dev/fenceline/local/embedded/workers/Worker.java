package dev.fenceline.local.embedded.workers;

import dev.fenceline.service.port.Telemetry;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A thread that repeats one step, and between steps sleeps until it is woken or its time has come. No failure ends it. */
final class Worker {
    private static final long PAUSE_AFTER_FAILURE_MILLIS = 1_000;

    interface Step {
        /** Returns how long to sleep, in milliseconds, unless woken. */
        long run();
    }

    private final Step step;
    private final Telemetry telemetry;
    private final Thread thread;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopping;

    Worker(String name, Telemetry telemetry, Step step) {
        this.step = step;
        this.telemetry = telemetry;
        this.thread = new Thread(this::repeat, name);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** A step will begin after this call. */
    void wake() {
        wakeUps.release();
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
            Thread.currentThread().interrupt();
        }
    }

    private long stepOrPause() throws InterruptedException {
        try {
            return step.run();
        } catch (RuntimeException | Error failure) {
            telemetry.warn("The " + thread.getName() + " worker failed, and will try again.", failure);
            Thread.sleep(PAUSE_AFTER_FAILURE_MILLIS);
            return 0;
        }
    }
}
