package dev.fenceline.local.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.simulation.LedgerSimulation;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.FeedFollower;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Remembers every event that has left the server, by webhook, list or feed, and holds the server to it. */
final class Witness {
    private static final String HISTORY = "/events?limit=1000";

    private final Map<String, JsonNode> seenById = new HashMap<>();
    private final FeedFollower follower = new FeedFollower("limit=20");

    void sees(JsonNode event) {
        if (!isOfErasedAsset(event)) {
            assertThat(seenById.computeIfAbsent(idOf(event), id -> event))
                    .as("what this id named before")
                    .isEqualTo(event);
        }
    }

    void readsHistory(ApiClient api) {
        api.items(HISTORY).forEach(this::sees);
    }

    /** Its cursor must outlast every cut. */
    void followsFeed(ApiClient api) {
        follower.catchUp(api::get).forEach(this::sees);
    }

    /** Holds from the moment of a restart. */
    void checkNothingIsTakenBack(ApiClient api) {
        if (!seenById.isEmpty()) {
            assertThat(api.column(HISTORY, "id"))
                    .as("the history after a restart")
                    .containsAll(seenById.keySet());
        }
    }

    /** Holds once all work is done. */
    void checkAllThatWasSeen(ApiClient api) {
        followsFeed(api);
        List<JsonNode> history = kept(api.items(HISTORY));
        history.forEach(this::sees);
        assertThat(history.stream().map(Witness::idOf))
                .as("the history, against all events that were seen")
                .containsExactlyInAnyOrderElementsOf(seenById.keySet());
        assertThat(history.stream().map(event -> describe(event, "asset_id", "sequence")))
                .as("sequences")
                .doesNotHaveDuplicates();
        checkNothingHappenedTwice(history);
        checkFeed(history);
    }

    /** Only a correction or an edit can undo something, which may then happen again. */
    private static void checkNothingHappenedTwice(List<JsonNode> history) {
        Map<List<String>, Set<List<String>>> happenedByPair = new HashMap<>();
        for (JsonNode event : history.stream()
                .sorted(Comparator.comparingLong(each -> each.get("sequence").asLong()))
                .toList()) {
            Set<List<String>> happened =
                    happenedByPair.computeIfAbsent(describe(event, "asset_id", "fence_id"), pair -> new HashSet<>());
            if (event.get("event_type").asText().equals("correction")
                    || event.get("reason").asText().startsWith("fence_")) {
                happened.clear();
            } else {
                assertThat(happened.add(describe(event, "event_type", "occurred_at", "geometry")))
                        .as("%s is news", event)
                        .isTrue();
            }
        }
    }

    private void checkFeed(List<JsonNode> history) {
        List<JsonNode> followed = kept(follower.events).stream().distinct().toList();
        assertThat(followed.stream().map(Witness::idOf))
                .as("the feed")
                .containsExactlyInAnyOrderElementsOf(
                        history.stream().map(Witness::idOf).toList());
        Map<String, Long> lastSequences = new HashMap<>();
        for (JsonNode event : followed) {
            long sequence = event.get("sequence").asLong();
            Long before = lastSequences.put(event.get("asset_id").asText(), sequence);
            assertThat(before == null || before < sequence)
                    .as("the feed's order at %s", event)
                    .isTrue();
        }
    }

    private static List<JsonNode> kept(List<JsonNode> events) {
        return events.stream().filter(event -> !isOfErasedAsset(event)).toList();
    }

    private static boolean isOfErasedAsset(JsonNode event) {
        return event.get("asset_id").asText().equals(LedgerSimulation.ERASED);
    }

    private static String idOf(JsonNode event) {
        return event.get("id").asText();
    }

    private static List<String> describe(JsonNode event, String... members) {
        return Stream.of(members).map(member -> event.path(member).toString()).toList();
    }
}
