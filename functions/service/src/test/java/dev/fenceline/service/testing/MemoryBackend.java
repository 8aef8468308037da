package dev.fenceline.service.testing;

import dev.fenceline.service.Backend;
import dev.fenceline.service.settings.Settings;

/** Every port in memory, on a fake clock. */
public final class MemoryBackend {
    public final FakeClock clock = new FakeClock();
    public final RecordingTelemetry telemetry = new RecordingTelemetry();
    public final MemoryStream stream = new MemoryStream();
    public final MemoryAssets assets = new MemoryAssets();
    public final MemoryRows rows = new MemoryRows();
    public final MemoryBlobs blobs = new MemoryBlobs();
    public final MemoryQueue queue = new MemoryQueue(clock);

    public Backend backend(Settings settings) {
        return new Backend(stream, assets, rows, blobs, queue, telemetry, clock, settings);
    }
}
