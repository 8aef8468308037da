package dev.fenceline.local.embedded;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.io.PrintWriter;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One JSON object a line: warnings as they happen, and the metrics of each period. Thread-safe. */
final class JsonLog implements Telemetry {
    private static final int STACK_FRAMES = 5;

    /** With the disk full every request fails, and the log is likely on that disk. */
    private static final int MAX_WARNINGS_PER_PERIOD = 100;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private record Line(
            String time,
            String level,
            String message,
            @Nullable String cause,
            List<String> stack,
            Map<String, Long> metrics) {}

    private final PrintWriter out;
    private final ServiceClock clock;
    private final Map<Metric, LongSummaryStatistics> metrics = new EnumMap<>(Metric.class);
    private final Set<String> warnings = new HashSet<>();
    private long warningsLeftOut;

    JsonLog(PrintWriter out, ServiceClock clock) {
        this.out = out;
        this.clock = clock;
    }

    @Override
    public synchronized void record(Metric metric, long value) {
        metrics.computeIfAbsent(metric, key -> new LongSummaryStatistics()).accept(value);
    }

    /** A warning that has already been given in this period is only counted. */
    @Override
    public void warn(String message, @Nullable Throwable cause) {
        if (isNews(message + cause)) {
            printFailure("warn", message, cause);
        }
    }

    void error(String message, Throwable cause) {
        printFailure("error", message, cause);
    }

    void info(String message) {
        print(new Line(now(), "info", message, null, List.of(), Map.of()));
    }

    /** Logs what was counted, if anything, and starts anew. */
    void endPeriod() {
        Map<String, Long> totals = takeTotals();
        if (!totals.isEmpty()) {
            print(new Line(now(), "info", "Counts since the last such line.", null, List.of(), totals));
        }
    }

    private synchronized boolean isNews(String warning) {
        boolean isNews = warnings.size() < MAX_WARNINGS_PER_PERIOD && warnings.add(warning);
        warningsLeftOut += isNews ? 0 : 1;
        return isNews;
    }

    private synchronized Map<String, Long> takeTotals() {
        Map<String, Long> totals = new TreeMap<>();
        metrics.forEach((metric, samples) -> {
            String name = metric.name().toLowerCase(Locale.ROOT);
            if (metric == Metric.WEBHOOK_DELAY_MILLIS) {
                totals.put(name + "_mean", Math.round(samples.getAverage()));
                totals.put(name + "_max", samples.getMax());
            } else {
                totals.put(name, samples.getSum());
            }
        });
        if (warningsLeftOut > 0) {
            totals.put("warnings_left_out", warningsLeftOut);
        }
        metrics.clear();
        warnings.clear();
        warningsLeftOut = 0;
        return totals;
    }

    private String now() {
        return Times.iso(clock.nowMillis());
    }

    private void printFailure(String level, String message, @Nullable Throwable cause) {
        List<String> stack = cause == null
                ? List.of()
                : Stream.of(cause.getStackTrace())
                        .limit(STACK_FRAMES)
                        .map(String::valueOf)
                        .toList();
        print(new Line(now(), level, message, cause == null ? null : cause.toString(), stack, Map.of()));
    }

    private void print(Line line) {
        out.println(Json.text(line));
        out.flush();
    }
}
