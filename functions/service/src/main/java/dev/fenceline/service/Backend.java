package dev.fenceline.service;

import dev.fenceline.engine.Downtime;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.EventBus;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.Parking;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything outside the use cases. AWS, the embedded runner and the fault simulation each supply one. Only the wiring
 * in this package sees it: a use case is given the ports that it uses.
 *
 * @param downtime when the service was not running, as of each call
 */
public record Backend(
        RecordStream stream,
        AssetStore assets,
        RowStore rows,
        BlobStore blobs,
        DeliveryQueue queue,
        Telemetry telemetry,
        ServiceClock clock,
        Settings settings,
        Supplier<Downtime> downtime,
        @Nullable EventBus eventBus) {
    /** For a service with no event bus. */
    public Backend(
            RecordStream stream,
            AssetStore assets,
            RowStore rows,
            BlobStore blobs,
            DeliveryQueue queue,
            Telemetry telemetry,
            ServiceClock clock,
            Settings settings,
            Supplier<Downtime> downtime) {
        this(stream, assets, rows, blobs, queue, telemetry, clock, settings, downtime, null);
    }

    /** For a service that is always running. */
    public Backend(
            RecordStream stream,
            AssetStore assets,
            RowStore rows,
            BlobStore blobs,
            DeliveryQueue queue,
            Telemetry telemetry,
            ServiceClock clock,
            Settings settings) {
        this(stream, assets, rows, blobs, queue, telemetry, clock, settings, () -> Downtime.NONE);
    }

    public Backend withEventBus(EventBus bus) {
        return new Backend(stream, assets, rows, blobs, queue, telemetry, clock, settings, downtime, bus);
    }

    public Backend withStream(RecordStream other) {
        return new Backend(other, assets, rows, blobs, queue, telemetry, clock, settings, downtime, eventBus);
    }

    public Backend withSettings(Settings others) {
        return new Backend(stream, assets, rows, blobs, queue, telemetry, clock, others, downtime, eventBus);
    }

    RecordAppender appender() {
        return new RecordAppender(stream, clock);
    }

    Parking parking() {
        return new Parking(blobs, telemetry);
    }
}
