package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The first release wrote the fixture: a subscription with a rotated secret, an enter that was delivered, an exit that
 * waits an hour for its retry, and an enter behind it. It also holds the bodies that were sent, and what was listed.
 */
class VersionOneDeliveriesTest {
    private record StoredRow(
            String table, String partition, String sort, long version, long evictAtMillis, String value) {}

    private record Fixture(
            long nowMillis,
            List<StoredRow> rows,
            List<DeliveryQueue.Message> messages,
            List<String> bodies,
            List<ObjectNode> listed) {}

    private static final String OWNER = Authenticator.DEFAULT_OWNER;

    private final TestService test = new TestService();
    private final DeliveryRig rig = new DeliveryRig(test.backend);
    private Fixture fixture;
    private String subscriptionPath;

    @BeforeEach
    void load() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("deliveries-version-1.json")) {
            fixture = StoredJson.read(in.readAllBytes(), Fixture.class);
        }
        test.memory.clock.sleep(fixture.nowMillis - test.memory.clock.nowMillis());
        for (StoredRow row : fixture.rows) {
            var key = new RowKey(Table.valueOf(row.table), row.partition, row.sort);
            test.memory.rows.write(
                    RowWrite.put(new Row(key, row.version, row.value.getBytes(UTF_8), row.evictAtMillis)));
        }
        test.memory.queue.enqueue(fixture.messages);
        subscriptionPath =
                "/subscriptions/" + test.admin.column("/subscriptions", "id").get(0);
    }

    @Test
    void theyAreListedAsTheyWere() {
        List<JsonNode> listed = test.admin.items("/deliveries");

        assertThat(listed).hasSize(3);
        for (int i = 0; i < 2; i++) {
            for (JsonNode attempt : listed.get(i).get("attempts")) {
                assertThat(((ObjectNode) attempt).remove("callback_url").isNull())
                        .isTrue();
            }
            assertThat(((ObjectNode) listed.get(i)).<JsonNode>without(List.of("callback_url", "waiting_behind")))
                    .isEqualTo(fixture.listed.get(i));
        }
    }

    @Test
    void aWaitIsKeptThenReleasedAndTheBodiesAreTheSameBytes() {
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(1));
        assertThat(test.webhooks).isEmpty();

        test.admin.ok("POST", "/deliveries/" + fixture.listed.get(0).get("id").asText() + "/replay", "");
        test.admin.ok("POST", subscriptionPath + "/replay", "");
        test.pass(Duration.ofSeconds(1), Duration.ofSeconds(1));

        assertThat(test.webhooks.stream().map(TestService.Webhook::body))
                .hasSize(3)
                .startsWith(fixture.bodies.get(0), fixture.bodies.get(1));
        assertThat(test.webhooks.get(0).headers().get("webhook-signature").split(" "))
                .hasSize(2);
    }

    @Test
    void dispatchingTheirEventsAgainMakesNoSecondDelivery() {
        rig.dispatch(events());

        assertThat(rig.listed(OWNER, null)).hasSize(3);
    }

    @Test
    void theyAreErasedByTheirEventsAndNotByAnotherAssets() {
        rig.deliveries()
                .eraser()
                .eraseOf(events().stream()
                        .map(each -> new StoredEvent(
                                new AssetKey(OWNER, "bus"), each.transition(), each.fence(), each.asset(), true))
                        .toList());
        assertThat(rig.listed(OWNER, null)).hasSize(3);

        rig.deliveries().eraser().eraseOf(events());

        assertThat(test.memory.rows.values(Table.DELIVERIES)).isEmpty();
    }

    @Test
    void aSubscriptionWithoutTypesKeepsTheFourOfItsReleaseAndANewOneGetsAll() {
        assertThat(test.admin
                        .ok("PATCH", subscriptionPath, "{'consumer':'ops'}")
                        .get("event_types"))
                .hasToString("[\"enter\",\"exit\",\"dwell\",\"cross\"]");
        assertThat(test.admin
                        .ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/'}")
                        .get("event_types")
                        .isNull())
                .isTrue();
    }

    private List<StoredEvent> events() {
        return fixture.listed.stream()
                .map(each -> StoredEvent.fromBytes(OWNER, Json.bytes(each.get("event"))))
                .toList();
    }
}
