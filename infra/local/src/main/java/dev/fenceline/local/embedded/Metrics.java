package dev.fenceline.local.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Telemetry;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Keeps the service's counts for Prometheus, and passes them on to the log. Thread-safe. */
final class Metrics implements Telemetry {
    private static final String PREFIX = "fenceline.";

    private final Telemetry log;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Metric, Counter> counters = new EnumMap<>(Metric.class);
    private final Counter warnings = registry.counter(PREFIX + "warnings");
    private final Timer webhookDelay = Timer.builder(PREFIX + "webhook_delay")
            .serviceLevelObjectives(LongStream.of(10, 50, 250, 1_000, 5_000, 30_000, 300_000, 3_600_000)
                    .mapToObj(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(registry);

    Metrics(Telemetry log) {
        this.log = log;
        for (Metric metric : Metric.values()) {
            if (metric != Metric.WEBHOOK_DELAY_MILLIS) {
                counters.put(metric, registry.counter(PREFIX + lowerCase(metric)));
            }
        }
        new JvmMemoryMetrics().bindTo(registry);
    }

    void watch(SqliteStore store, Workers workers) {
        for (Workers.Stage stage : Workers.Stage.values()) {
            gauge("backlog_bytes", () -> workers.waitingBytes(stage), "stage", lowerCase(stage));
            gauge("backlog_seconds", () -> workers.longestWaitMillis(stage) / 1e3, "stage", lowerCase(stage));
        }
        gauge("queued_webhooks", store::queuedMessages);
        gauge("stuck_workers", () -> workers.stuck().size());
        gauge("pending_overwrites", store.overwrites()::pending);
        gauge("write_ahead_log_bytes", store::writeAheadLogBytes);
    }

    @Override
    public void record(Metric metric, long value) {
        if (metric == Metric.WEBHOOK_DELAY_MILLIS) {
            webhookDelay.record(Duration.ofMillis(value));
        } else {
            requireNonNull(counters.get(metric)).increment((double) value);
        }
        log.record(metric, value);
    }

    @Override
    public void warn(String message, @Nullable Throwable cause) {
        warnings.increment();
        log.warn(message, cause);
    }

    ApiResponse answer(ApiRequest request) {
        return request.rawPath().equals("/metrics")
                ? ApiResponse.of(
                        200,
                        "text/plain; version=0.0.4; charset=utf-8",
                        registry.scrape().getBytes(UTF_8))
                : ApiResponse.problem(new Problem(Problem.Kind.NOT_FOUND, null, "This port serves only /metrics."));
    }

    private void gauge(String name, Supplier<Number> value, String... tags) {
        Gauge.builder(PREFIX + name, value).tags(tags).register(registry);
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
