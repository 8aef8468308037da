package dev.fenceline.aws.lambda;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Telemetry;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes warnings as JSON lines, and each invocation's metrics in CloudWatch's embedded metric format. */
final class LogTelemetry implements Telemetry {
    private static final String NAMESPACE = "Fenceline";
    private static final String DIMENSION = "Stack";
    private static final int MAX_SAMPLES_PER_LINE = 100;

    private final String stackName;
    private final Consumer<String> log;
    private final Map<Metric, Long> counts = new EnumMap<>(Metric.class);
    private final List<Long> delaysMillis = new ArrayList<>();

    LogTelemetry(String stackName, Consumer<String> log) {
        this.stackName = stackName;
        this.log = log;
    }

    static String nameOf(Metric metric) {
        return metric.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public synchronized void record(Metric metric, long value) {
        if (metric == Metric.WEBHOOK_DELAY_MILLIS) {
            delaysMillis.add(value);
        } else {
            counts.merge(metric, value, Long::sum);
        }
    }

    @Override
    public void warn(String message, @Nullable Throwable cause) {
        ObjectNode line = Json.MAPPER
                .createObjectNode()
                .put("timestamp", Instant.now().toString())
                .put("level", "WARN")
                .put("message", message);
        if (cause != null) {
            var trace = new StringWriter();
            cause.printStackTrace(new PrintWriter(trace));
            line.put("cause", trace.toString());
        }
        log.accept(Json.text(line));
    }

    /** Logs nothing if nothing was recorded: a line for every ingest request would be a large share of its cost. */
    synchronized void flush() {
        List<List<Long>> samples = Calls.chunks(delaysMillis, MAX_SAMPLES_PER_LINE);
        for (int i = 0; i < samples.size() || !counts.isEmpty(); i++) {
            logMetrics(i < samples.size() ? samples.get(i) : List.of());
            counts.clear();
        }
        delaysMillis.clear();
    }

    private void logMetrics(List<Long> samples) {
        ObjectNode line = Json.MAPPER.createObjectNode().put(DIMENSION, stackName);
        ObjectNode directive = line.putObject("_aws")
                .put("Timestamp", System.currentTimeMillis())
                .putArray("CloudWatchMetrics")
                .addObject()
                .put("Namespace", NAMESPACE);
        directive.putArray("Dimensions").addArray().add(DIMENSION);
        ArrayNode declared = directive.putArray("Metrics");
        counts.forEach((metric, count) -> {
            declared.addObject().put("Name", nameOf(metric)).put("Unit", "Count");
            line.put(nameOf(metric), count);
        });
        if (!samples.isEmpty()) {
            String name = nameOf(Metric.WEBHOOK_DELAY_MILLIS);
            declared.addObject().put("Name", name).put("Unit", "Milliseconds");
            samples.forEach(line.putArray(name)::add);
        }
        log.accept(Json.text(line));
    }
}
