package dev.fenceline.local.embedded.workers;

import static dev.fenceline.local.embedded.Remote.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WorkerTest {
    private static final long LONG_REST_MILLIS = 3_600_000;

    private final FakeClock clock = new FakeClock();
    private final RecordingTelemetry telemetry = new RecordingTelemetry();

    @Test
    void isStuckWhileAStepHangsButNotWhileItRests() throws InterruptedException {
        var begun = new CompletableFuture<Boolean>();
        var end = new CompletableFuture<Long>();
        var worker = new Worker("hanging", clock, telemetry, () -> {
            begun.complete(true);
            return end.join();
        });
        worker.start();
        begun.join();

        clock.sleep(Worker.STUCK_AFTER_MILLIS);
        assertThat(worker.isStuck()).isFalse();
        clock.sleep(1);
        assertThat(worker.isStuck()).isTrue();
        end.complete(LONG_REST_MILLIS);
        eventually().until(() -> !worker.isStuck());
        clock.sleep(LONG_REST_MILLIS);
        assertThat(worker.isStuck()).isFalse();
        worker.stop();
    }

    @Test
    void isStuckWhileItsStepKeepsFailing() throws InterruptedException {
        var mended = new AtomicBoolean();
        var worker = new Worker("failing", clock, telemetry, () -> {
            if (mended.get()) {
                return LONG_REST_MILLIS;
            }
            clock.sleep(Worker.STUCK_AFTER_MILLIS / 2 + 1);
            throw new OutOfMemoryError("again");
        });
        worker.start();

        eventually().until(worker::isStuck);
        mended.set(true);
        eventually().until(() -> !worker.isStuck());

        worker.stop();
        assertThat(telemetry.warnings()).hasSizeGreaterThan(1);
    }
}
