package dev.fenceline.aws.store;

import dev.fenceline.engine.Downtime;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.function.Supplier;

/** A stack has no downtime but what a migration brought, so that is seldom read. Thread-safe. */
public final class StackDowntime implements Supplier<Downtime> {
    /** For this long a function may go on believing that no migration has begun. */
    public static final Duration MAX_STALENESS = Duration.ofSeconds(15);

    private record Reading(Downtime downtime, long goodUntilMillis) {}

    private final RowStore rows;
    private final ServiceClock clock;
    private volatile Reading latest = new Reading(Downtime.NONE, Long.MIN_VALUE);

    StackDowntime(RowStore rows, ServiceClock clock) {
        this.rows = rows;
        this.clock = clock;
    }

    @Override
    public Downtime get() {
        long nowMillis = clock.nowMillis();
        Reading reading = latest;
        if (nowMillis >= reading.goodUntilMillis) {
            reading = MigrationMark.read(rows)
                    .map(mark ->
                            new Reading(mark.downtimeAsOf(nowMillis), mark.hasEnded() ? Long.MAX_VALUE : nowMillis))
                    .orElse(new Reading(Downtime.NONE, nowMillis + MAX_STALENESS.toMillis()));
            latest = reading;
        }
        return reading.downtime;
    }
}
