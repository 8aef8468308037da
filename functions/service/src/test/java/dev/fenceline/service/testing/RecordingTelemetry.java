package dev.fenceline.service.testing;

import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Telemetry;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Keeps totals and warnings for a test to look at. */
public final class RecordingTelemetry implements Telemetry {
    private final Map<Metric, Long> totals = new EnumMap<>(Metric.class);
    private final List<String> warnings = new ArrayList<>();

    @Override
    public synchronized void record(Metric metric, long value) {
        totals.merge(metric, value, Long::sum);
    }

    @Override
    public synchronized void warn(String message, Throwable cause) {
        warnings.add(message + " " + cause);
    }

    public synchronized long total(Metric metric) {
        return totals.getOrDefault(metric, 0L);
    }

    public synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }
}
