package dev.fenceline.bench.feed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.bench.load.Server;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Customers with a site each, to which a truck comes four times a day for a month. */
final class Customers {
    static final int VISITS_EACH = 120;
    static final String MONTH = "since=2024-06-01&until=2024-07-01";

    private static final Instant START = Instant.parse("2024-06-01T00:00:00Z");
    private static final Duration BETWEEN_VISITS = Duration.ofHours(6);
    private static final Duration STAY = Duration.ofMinutes(10);
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private Customers() {}

    static String idOf(int customer) {
        return "customer-" + customer;
    }

    /** Returns the number of events, once the feed has them all. */
    static long addTo(Server server, int customers) {
        List<Map<String, Object>> sites = IntStream.range(0, customers)
                .<Map<String, Object>>mapToObj(customer -> Map.of(
                        "type",
                        "Point",
                        "id",
                        "site-" + customer,
                        "coordinates",
                        List.of(longitudeOf(customer), 50),
                        "properties",
                        Map.of("radius_meters", 200, "consumers", List.of(idOf(customer)))))
                .toList();
        server.post("/fences", Json.bytes(Map.of("type", "FeatureCollection", "features", sites)));

        for (int visit = 0; visit < VISITS_EACH; visit++) {
            Instant arrival = START.plus(BETWEEN_VISITS.multipliedBy(visit));
            List<Map<String, Object>> pings = new ArrayList<>();
            for (int customer = 0; customer < customers; customer++) {
                pings.add(ping(customer, 50, arrival.plusSeconds(customer)));
                pings.add(ping(customer, 50.02, arrival.plusSeconds(customer).plus(STAY)));
            }
            server.post("/locations", Json.bytes(Map.of("updates", pings)));
        }
        long events = 2L * customers * VISITS_EACH;
        awaitEvents(server, events);
        return events;
    }

    private static Map<String, Object> ping(int customer, double latitude, Instant time) {
        return Map.of(
                "asset_id", "truck-" + customer, "lat", latitude, "lng", longitudeOf(customer), "ts", time.toString());
    }

    private static double longitudeOf(int customer) {
        return 0.02 * customer + 1;
    }

    private static void awaitEvents(Server server, long events) {
        Instant deadline = Instant.now().plus(PATIENCE);
        String cursor = "";
        for (long seen = 0; seen < events; ) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("Only " + seen + " of " + events + " events came.");
            }
            JsonNode page = server.get("/events/feed?limit=1000&cursor=" + cursor);
            seen += page.path("items").size();
            cursor = page.path("next").asText();
            ServiceClock.SYSTEM.sleep(page.path("caught_up").asBoolean() ? 200 : 0);
        }
    }
}
