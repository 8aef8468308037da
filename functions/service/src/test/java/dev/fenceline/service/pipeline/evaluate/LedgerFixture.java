package dev.fenceline.service.pipeline.evaluate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.SubscribersCopy;
import dev.fenceline.service.testing.TestService;
import dev.fenceline.service.testing.Tracked;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** One asset, {@code v}, and a depot. Times are minutes from a start some days ago. */
abstract class LedgerFixture {
    static final long START_MILLIS = Instant.parse("2023-11-01T00:00:00Z").toEpochMilli();
    static final double IN = 10.005;
    static final double ON_LINE = 10.01;
    static final double OUT = 10.03;
    static final double FAR = 14;

    TestService test;
    ApiClient api;

    void start(Settings settings, String depotRules) {
        test = new TestService(settings);
        api = test.admin;
        api.ok("POST", "/fences", Samples.fence("depot", 0, depotRules));
    }

    static List<Ping> at(double lon, double... minutes) {
        return DoubleStream.of(minutes)
                .mapToObj(minute -> new Ping(lon, 50.005, START_MILLIS + Math.round(60_000 * minute), 0))
                .toList();
    }

    /** In one request, and evaluated. */
    @SafeVarargs
    final void send(List<Ping>... pings) {
        api.ok(
                "POST",
                "/locations",
                Tracked.updates("v", Stream.of(pings).flatMap(List::stream).toList()));
        test.drain();
    }

    void pass(Duration time) {
        test.pass(time, Duration.ofSeconds(30));
    }

    /** Once settled, each as "arrival-departure". */
    List<String> visits() {
        test.settle();
        SubscribersCopy.assertAgrees(api);
        return api.items("/visits?limit=1000").stream().map(LedgerFixture::span).toList();
    }

    /** In order of sequence, as "type minute", "late type minute" or "correction before>after". */
    List<String> events() {
        return api.items("/events?limit=1000").stream()
                .sorted(Comparator.comparingLong(event -> event.get("sequence").asLong()))
                .map(event -> (event.has("late") ? "late " : "")
                        + event.get("event_type").asText() + " "
                        + (event.has("before")
                                ? span(event.get("before")) + ">" + span(event.get("after"))
                                : minute(event.get("occurred_at"))))
                .toList();
    }

    JsonNode asset() {
        return api.get("/assets/v");
    }

    private static String span(JsonNode visit) {
        return visit.isNull() ? "none" : minute(visit.get("arrival")) + "-" + minute(visit.get("departure"));
    }

    private static String minute(JsonNode time) {
        return time.isNull()
                ? ""
                : Long.toString((Instant.parse(time.asText()).toEpochMilli() - START_MILLIS) / 60_000);
    }
}
