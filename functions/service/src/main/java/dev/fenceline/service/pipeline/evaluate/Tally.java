package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Telemetry;
import java.util.Map;

/** What evaluation counted. It becomes metrics only once its write has succeeded. */
final class Tally {
    long pings;
    long latePings;
    long tooOldPings;
    long skippedEnters;
    long events;

    void add(Tally other) {
        pings += other.pings;
        latePings += other.latePings;
        tooOldPings += other.tooOldPings;
        skippedEnters += other.skippedEnters;
        events += other.events;
    }

    void report(Telemetry telemetry) {
        Map.of(
                        Metric.PINGS_ACCEPTED,
                        pings,
                        Metric.PINGS_LATE,
                        latePings,
                        Metric.PINGS_TOO_OLD,
                        tooOldPings,
                        Metric.ENTERS_SKIPPED,
                        skippedEnters,
                        Metric.EVENTS,
                        events)
                .forEach((metric, count) -> {
                    if (count > 0) {
                        telemetry.record(metric, count);
                    }
                });
    }
}
