package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.FeedFollower;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a customer key, and {@code consumer=}, give of visits and events. */
class CustomerHistoryTest extends PipelineFixture {
    private final ApiClient customer = test.client(api.ok("POST", "/keys", "{'scope':'read','consumer':'acme'}")
            .get("key")
            .asText());
    private final long startMillis = clock.nowMillis();

    @BeforeEach
    void aSharedSiteAndARivals() {
        addFence("quay", 0, "'consumers':['acme','hidden-rival'],'event_data':{'berth':7}");
        addFence("hidden-site", 1, "'consumers':['hidden-rival']");
        api.ok("PATCH", "/assets/van", "{'name':'Blue van','event_data':{'driver':'hidden-name'}}");
    }

    @Test
    void aCustomersEventsLackThePlaceTheOtherConsumersAndTheAssetsData() {
        drive(0, 1, 0);

        List<JsonNode> events = customer.items("/events?limit=1");
        assertThat(events).hasSize(3).isEqualTo(new FeedFollower("limit=1").catchUp(customer::get));
        assertThat(events).allSatisfy(event -> {
            assertThat(event.get("consumers")).hasToString("[\"acme\"]");
            assertThat(event.get("geometry").isNull()).isTrue();
            assertThat(event.get("data")).hasToString("{\"fence\":{\"berth\":7}}");
        });
        assertThat(events.toString()).doesNotContain("hidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/events?limit=1", "/events?order=newest", "/visits?limit=1", "/visits/totals?limit=1"})
    void consumerSelectsWithNothingHiddenAndOtherFiltersOnlyNarrow(String list) {
        drive(0, 1, 0);
        report("bus", 0, clock.nowMillis());
        drive(0);
        report("bus", 1, clock.nowMillis());
        test.drain();

        assertThat(api.items(list + "&consumer=acme")).isNotEmpty().isEqualTo(api.items(list + "&fence_id=quay"));
        assertThat(api.items(list + "&consumer=hidden-rival")).isEqualTo(api.items(list));
        assertThat(api.items(list + "&consumer=acme&asset_id=bus"))
                .isEqualTo(api.items(list + "&fence_id=quay&asset_id=bus"));
        assertThat(customer.column(list + "&asset_id=bus", "fence_id"))
                .isNotEmpty()
                .isEqualTo(api.column(list + "&fence_id=quay&asset_id=bus", "fence_id"));
        assertThat(customer.items(list + "&fence_id=hidden-site")).isEmpty();
        assertThat(api.items(list + "&consumer=acme&fence_id=hidden-site")).isEmpty();
        assertThat(customer.call("GET", list + "&consumer=hidden-rival", "").status())
                .isEqualTo(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"港", "🚚"})
    void everyListCanBePagedWithTheLongestIds(String character) {
        String id = character.repeat(Limits.ID_CHARACTERS - 1);
        api.ok("POST", "/fences", Samples.fence(id + "f", 2, "'consumers':['acme']"));
        report(id + "a", 2, clock.nowMillis());
        report(id + "b", 2, clock.nowMillis());
        test.drain();

        for (String list : List.of("/events?limit=1", "/visits?limit=1", "/visits/totals?limit=1")) {
            assertThat(customer.items(list)).hasSize(2);
            assertThat(api.items(list)).hasSize(2);
        }
    }

    @Test
    void aVisitStaysWithTheConsumersOfItsArrival() {
        drive(1);
        clock.advance(Duration.ofMinutes(1));
        api.ok("PATCH", "/fences/hidden-site", "{'consumers':['acme']}");
        drive(1, Samples.NOWHERE, 1);

        assertThat(customer.column("/visits", "ended_by")).containsExactly("open");
        assertThat(api.column("/visits?consumer=hidden-rival", "ended_by")).containsExactly("moved");
        assertThat(customer.column("/events", "event_type")).containsExactly("enter");
    }

    @Test
    void correctionsMoveAndRemoveAConsumersVisitsWhateverIsRepeated() {
        drive(Samples.NOWHERE, 0, Samples.NOWHERE, 0, Samples.NOWHERE);
        List<JsonNode> before = customer.items("/visits");
        report("van", 0, startMillis + 900_000);
        test.settle();
        assertThat(customer.items("/visits")).isNotEqualTo(before).isEqualTo(api.items("/visits"));

        api.ok(
                "PUT",
                "/fences/quay?effective_from=" + (startMillis + 2_000_000),
                Samples.fence("quay", 5, "'consumers':['acme']"));
        test.pass(Duration.ofMinutes(2), Duration.ofSeconds(11));
        test.memory.assets.outboxesFrom(0).forEach(outbox -> test.dispatcher.dispatch(List.of(outbox)));

        assertThat(customer.items("/visits")).hasSize(1).isEqualTo(api.items("/visits"));
    }

    @Test
    void namesAreOnlyThoseThatTheCustomersEventsGave() {
        addFence("quiet", 2, "'consumers':['acme'],'trigger_on':'exit'");
        api.ok("PATCH", "/assets/bus", "{'name':'hidden-bus'}");
        drive(0, 1);
        report("bus", 2, clock.nowMillis());
        drive(1);
        report("bus", 2, clock.nowMillis());
        api.ok("PATCH", "/assets/van", "{'name':'hidden-driver'}");
        test.drain();

        assertThat(customer.column("/visits?names=true", "asset_name")).containsExactly("Blue van", "null");
        assertThat(customer.column("/visits/totals?names=true", "asset_name")).containsOnly("Blue van", "null");
        for (String path : List.of("/visits", "/visits/totals")) {
            var request = new ApiRequest(
                    "GET",
                    path,
                    "names=true&format=csv",
                    Map.of("authorization", "Bearer " + customer.key()),
                    new byte[0]);
            assertThat(new String(customer.api().handle(request).body(), UTF_8))
                    .contains("Blue van")
                    .doesNotContain("hidden");
        }
        assertThat(api.column("/visits?names=true&consumer=acme", "asset_name"))
                .containsExactly("hidden-driver", "hidden-bus");
    }

    @Test
    void anErasureTakesTheRowsByConsumerToo() {
        drive(0, 1, 0);
        report("van", 0, startMillis + 300_000);
        test.settle();
        api.ok("DELETE", "/assets/van?erase=true", "");
        test.pass(Duration.ofMinutes(2), Duration.ofMinutes(1));

        for (Table table : List.of(Table.EVENTS, Table.VISITS)) {
            assertThat(test.memory.rows.values(table))
                    .noneMatch(value -> new String(value, ISO_8859_1).contains("van"));
        }
    }

    @Test
    void theEventsOfEarlierReleasesAreListedForTheirConsumersButAreNotInTheFeed() {
        var history = new History(test.memory.rows, clock, Duration.ofDays(90));
        report("van", 0, startMillis - 60_000);
        report("van", 1, startMillis);
        test.evaluateAndTakeOutboxes()
                .forEach(outbox -> test.memory.rows.writeAll(history.writesFor(asOfAnEarlierRelease(outbox))));
        assertThat(customer.column("/events", "event_type")).containsExactly("enter", "exit");

        drive(0);

        assertThat(customer.column("/events?limit=1", "event_type")).containsExactly("enter", "exit", "enter");
        assertThat(new FeedFollower("").catchUp(customer::get)).hasSize(1);
    }

    private static Outbox asOfAnEarlierRelease(byte[] stored) {
        Outbox outbox = Outbox.fromBytes(stored);
        List<StoredEvent> events = outbox.events().stream()
                .map(event -> new StoredEvent(event.key(), event.transition(), event.fence(), event.asset(), false))
                .toList();
        return new Outbox(
                outbox.key(), outbox.assetVersion(), outbox.stamp(), outbox.arrivalMillis(), events, List.of(), false);
    }

    private void drive(int... plots) {
        for (int plot : plots) {
            clock.advance(Duration.ofMinutes(10));
            moveTo(plot);
        }
    }
}
