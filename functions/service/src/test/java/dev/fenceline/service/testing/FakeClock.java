package dev.fenceline.service.testing;

import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when told to, with seeded jitter. */
public final class FakeClock implements ServiceClock {
    private final AtomicLong nowMillis = new AtomicLong(1_700_000_000_000L);
    private final Random random = new Random(1);

    @Override
    public long nowMillis() {
        return nowMillis.get();
    }

    @Override
    public void sleep(long millis) {
        nowMillis.addAndGet(millis);
    }

    @Override
    public double jitter() {
        return random.nextDouble();
    }

    public void advance(Duration duration) {
        sleep(duration.toMillis());
    }
}
