package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.ServiceClock;
import java.util.List;

/** Wakes assets. At a tick, the evaluator does whatever is due, and works out the asset's timers anew. */
public final class Ticker {
    private final RecordAppender appender;
    private final ServiceClock clock;

    public Ticker(RecordAppender appender, ServiceClock clock) {
        this.appender = appender;
        this.clock = clock;
    }

    /** @param keys distinct */
    void tick(List<AssetKey> keys) {
        long nowMillis = clock.nowMillis();
        appender.append(
                keys.stream().map(key -> AssetRecord.tick(key, nowMillis)).toList());
    }
}
