package dev.fenceline.service.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The visits that a subscriber holds after some events. It fails the test on an event that does not fit. */
public final class SubscribersCopy {
    private record Held(String assetId, String fenceId, String arrival, String departure) {
        static Held of(JsonNode visit) {
            return new Held(
                    visit.get("asset_id").asText(),
                    visit.get("fence_id").asText(),
                    visit.get("arrival").asText(),
                    visit.get("departure").asText(null));
        }
    }

    private final Map<String, Held> visits = new TreeMap<>();
    private final Map<String, String> openByPair = new HashMap<>();

    private SubscribersCopy() {}

    /** Checks that the history gives exactly the listed visits, and that none of those overlap. */
    public static void assertAgrees(ApiClient api) {
        var copy = new SubscribersCopy();
        api.items("/events?limit=1000").stream()
                .sorted(Comparator.comparingLong(event -> event.get("sequence").asLong()))
                .forEach(copy::take);
        Map<String, Held> listed = new TreeMap<>();
        Map<String, Instant> leftAt = new HashMap<>();
        for (JsonNode visit : api.items("/visits?limit=1000")) {
            Held held = Held.of(visit);
            assertThat(listed.put(visit.get("id").asText(), held))
                    .as("a second %s", visit)
                    .isNull();
            if (!held.arrival.equals(held.departure)) {
                Instant before = leftAt.put(
                        held.assetId + " " + held.fenceId,
                        held.departure == null ? Instant.MAX : Instant.parse(held.departure));
                assertThat(before == null || !before.isAfter(Instant.parse(held.arrival)))
                        .as("no overlap with %s", visit)
                        .isTrue();
            }
        }
        assertThat(copy.visits).as("a subscriber's copy of the visits").isEqualTo(listed);
    }

    private void take(JsonNode event) {
        String id = event.path("visit_id").asText();
        String pair =
                event.get("asset_id").asText() + " " + event.get("fence_id").asText();
        String time = event.get("occurred_at").asText();
        switch (event.get("event_type").asText()) {
            case "enter" -> {
                assertThat(openByPair.put(pair, id))
                        .as("a second enter: %s", event)
                        .isNull();
                assertThat(visits.put(
                                id,
                                new Held(
                                        event.get("asset_id").asText(),
                                        event.get("fence_id").asText(),
                                        time,
                                        null)))
                        .as("a known id: %s", event)
                        .isNull();
            }
            case "exit" -> {
                assertThat(openByPair.remove(pair))
                        .as("the visit that ends: %s", event)
                        .isEqualTo(id);
                Held open = visits.get(id);
                visits.put(id, new Held(open.assetId, open.fenceId, open.arrival, time));
            }
            case "correction" -> correct(pair, event.get("before"), event.get("after"));
            default -> {}
        }
    }

    private void correct(String pair, JsonNode before, JsonNode after) {
        assertThat(isOpen(after)).as("%s is open just if %s is", after, before).isEqualTo(isOpen(before));
        if (!before.isNull()) {
            assertThat(visits.remove(before.get("id").asText()))
                    .as("what was published before")
                    .isEqualTo(Held.of(before));
        }
        if (!after.isNull()) {
            assertThat(visits.put(after.get("id").asText(), Held.of(after)))
                    .as("a known id: %s", after)
                    .isNull();
        }
        if (isOpen(after)) {
            openByPair.put(pair, after.get("id").asText());
        }
    }

    private static boolean isOpen(JsonNode visit) {
        return !visit.isNull() && visit.get("departure").isNull();
    }
}
