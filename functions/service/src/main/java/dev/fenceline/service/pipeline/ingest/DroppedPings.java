package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Telemetry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Leaves a trace of the pings that a device route acknowledges and drops, since the device is told nothing: a line in the
 * log, and the asset's {@code last_refusal}. Thread-safe.
 */
final class DroppedPings {
    /** A tracker with a wrong clock is refused every few seconds, and each note costs a write. */
    private static final long NOTE_EVERY_MILLIS = 60_000;

    private final RecordAppender appender;
    private final Telemetry telemetry;
    private final AssetTimes notedAt = new AssetTimes();

    DroppedPings(RecordAppender appender, Telemetry telemetry) {
        this.appender = appender;
        this.telemetry = telemetry;
    }

    void note(Caller caller, List<Report> reports, List<Intake.Rejection> dropped, long nowMillis) {
        if (dropped.isEmpty()) {
            return;
        }
        telemetry.warn(
                "Dropped " + dropped.size() + " unusable item(s) from a device of owner '" + caller.owner()
                        + "'. The first: " + dropped.get(0).problem().detail(),
                null);
        Map<AssetKey, AssetRecord> notes = new LinkedHashMap<>();
        for (Intake.Rejection rejection : dropped) {
            var refusal = new AssetRecord.Refusal(
                    rejection.problem().code().text(), rejection.problem().detail());
            sender(caller, reports.get(rejection.index()))
                    .map(asset -> new AssetKey(caller.owner(), asset))
                    .filter(key -> Math.abs(nowMillis - notedAt.of(key).get()) >= NOTE_EVERY_MILLIS)
                    .ifPresent(key -> notes.put(key, new AssetRecord(key, nowMillis, refusal)));
        }
        appender.append(List.copyOf(notes.values()));
        notes.keySet().forEach(key -> notedAt.of(key).set(nowMillis));
    }

    /** A key that is bound to an asset leaves its mark on no other, whatever the ping names. */
    private static Optional<String> sender(Caller caller, Report report) {
        try {
            return Optional.of(caller.assetId() != null ? caller.assetId() : report.assetId(null));
        } catch (Problem unnamed) {
            return Optional.empty();
        }
    }
}
