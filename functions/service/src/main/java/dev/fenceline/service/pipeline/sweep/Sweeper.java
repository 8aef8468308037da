package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.AssetRecord;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Puts a tick on the stream for each asset whose wake time has come. The evaluator decides what, if anything, is due. */
public final class Sweeper {
    private final Backend backend;

    public Sweeper(Backend backend) {
        this.backend = backend;
    }

    /** Returns the number of ticks. Assets not reached within {@code budget} are still due at the next sweep. */
    public long sweep(Duration budget) {
        long nowMillis = backend.clock().nowMillis();
        var appender = new RecordAppender(backend.stream(), backend.clock());
        var ticks = new AtomicLong();
        backend.assets().forEachDue(nowMillis, due -> {
            appender.append(
                    due.stream().map(key -> AssetRecord.tick(key, nowMillis)).toList());
            ticks.addAndGet(due.size());
            return backend.clock().nowMillis() - nowMillis < budget.toMillis();
        });
        return ticks.get();
    }
}
