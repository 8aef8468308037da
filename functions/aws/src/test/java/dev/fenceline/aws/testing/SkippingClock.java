package dev.fenceline.aws.testing;

import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The real time, plus what has been skipped. */
public final class SkippingClock implements ServiceClock {
    private final AtomicLong skippedMillis = new AtomicLong();

    public void skip(Duration time) {
        skippedMillis.addAndGet(time.toMillis());
    }

    @Override
    public long nowMillis() {
        return SYSTEM.nowMillis() + skippedMillis.get();
    }

    @Override
    public void sleep(long millis) {
        SYSTEM.sleep(millis);
    }

    @Override
    public double jitter() {
        return SYSTEM.jitter();
    }
}
