package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErasingDeliveriesTest {
    private static final String OWNER = Authenticator.DEFAULT_OWNER;
    private static final AssetKey VAN = new AssetKey(OWNER, "van");

    private final TestService test = new TestService();
    private final DeliveryRig rig = new DeliveryRig(test.backend);

    @Test
    void takesEveryKindOfRowAndOnlyTheAssets() {
        List.of("up", "paused", "down", "deleted").forEach(id -> rig.subscribe(OWNER, id));
        test.admin.ok("PATCH", "/subscriptions/paused", "{'active':false}");
        test.subscriber = url -> Answer.status(url.contains("up") ? 200 : 503);
        List<StoredEvent> events = events("van", 3);
        rig.dispatch(events);
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(1));
        test.admin.ok("DELETE", "/subscriptions/deleted", "");

        erase(events("bus", 3));
        assertThat(rig.listed(OWNER, null)).hasSize(12);
        erase(events);

        assertThat(rig.listed(OWNER, null)).isEmpty();
        assertThat(test.memory.rows.values(Table.DELIVERIES))
                .as("the watches of the two subscriptions that had alarms")
                .hasSize(2);
    }

    @Test
    void aLaterDeliveryThatWaitedBehindGoesOn() {
        rig.subscribe(OWNER, "sub");
        test.subscriber = url -> Answer.status(503);
        rig.dispatch(events("van", 3));
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(1));
        test.webhooks.clear();
        test.subscriber = url -> Answer.status(200);

        erase(events("van", 2));
        test.drain();

        assertThat(test.webhooks.stream().map(sent -> sent.event().sequence())).containsExactly(3L);
    }

    @Test
    void thoseThatOutliveTheHistoryAreFoundInPieces() {
        rig.subscribe(OWNER, "sub");
        test.admin.ok("PATCH", "/subscriptions/sub", "{'active':false}");
        rig.dispatch(events("van", 1_002));
        test.memory.clock.advance(Settings.DEFAULTS.historyRetention().minusDays(1));
        test.drain();
        test.memory.clock.advance(Duration.ofDays(2));
        assertThat(rig.listed(OWNER, Delivery.Status.FAILED)).hasSize(1_002);

        // The erasure's sequence spares one, and its time another.
        var erasure = new Erasure(1, 1_001, 1_001);
        int pieces = 0;
        String after = null;
        do {
            after = rig.deliveries().eraser().eraseSome(VAN, erasure, after);
            pieces++;
        } while (after != null);

        assertThat(pieces).isEqualTo(3);
        assertThat(rig.listed(OWNER, null).stream()
                        .map(each -> each.event().transition().sequence()))
                .containsExactly(1_001L, 1_002L);
        assertThat(test.memory.rows.values(Table.DELIVERIES))
                .as("two deliveries, each in two indexes")
                .hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 410, 503})
    void anAttemptThatIsUnderWayBringsNothingBack(int status) {
        rig.subscribe(OWNER, "sub");
        rig.dispatch(events("van", 1));
        test.subscriber = url -> {
            erase(events("van", 1));
            return Answer.status(status);
        };

        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(1));

        assertThat(test.webhooks).hasSize(1);
        assertThat(test.memory.rows.values(Table.DELIVERIES)).isEmpty();
    }

    @Test
    void norDoesAReplayThatIsInTheQueue() {
        rig.subscribe(OWNER, "sub");
        rig.dispatch(events("van", 1));
        test.drain();
        test.admin.ok("POST", "/deliveries/" + rig.listed(OWNER, null).get(0).id() + "/replay", "");

        erase(events("van", 1));
        test.drain();

        assertThat(test.webhooks).hasSize(1);
        assertThat(test.memory.rows.values(Table.DELIVERIES)).isEmpty();
    }

    @Test
    void norDoesAFirstMessageThatIsStillInTheQueue() {
        rig.subscribe(OWNER, "sub");
        rig.dispatch(events("van", 3));

        erase(events("van", 2));
        test.drain();

        assertThat(test.webhooks.stream().map(sent -> sent.event().sequence())).containsExactly(3L);
        assertThat(rig.listed(OWNER, null)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"DELIVERED", "PENDING"})
    void theTicketOfAnErasedEventDeletesTheRowThatASenderWroteJustBeforeACrash(Delivery.Status status) {
        rig.subscribe(OWNER, "sub");
        rig.dispatch(events("van", 1));
        rig.dispatch(events("bus", 1));
        List<String> bodies = test.memory.queue.ready().stream()
                .map(DeliveryQueue.Message::body)
                .toList();
        Delivery inFlight = DeliveryMessage.fromBody(bodies.get(0)).carried().finished(status, null);

        erase(events("van", 1));
        List<String> rewritten = rig.deliveries().eraser().withoutErasedEvents(bodies);
        test.memory.rows.write(RowWrite.create(
                new Row(DeliveryKeys.delivery(OWNER, inFlight.id()), 1, DeliveryFormat.toBytes(inFlight), Row.KEEP)));

        assertThat(DeliveryMessage.fromBody(rewritten.get(0)).carried()).isNull();
        assertThat(rewritten.get(1)).isEqualTo(bodies.get(1));
        assertThat(rig.sender((url, headers, body) -> fail("It was sent.")).send(rewritten.get(0)))
                .isEqualTo(SendResult.DELETE);
        assertThat(test.memory.rows.values(Table.DELIVERIES)).isEmpty();
    }

    private void erase(List<StoredEvent> events) {
        StoredEvent last = events.get(events.size() - 1);
        var erasure = new Erasure(1, last.transition().sequence(), Long.MAX_VALUE);
        new Erasures(test.memory.rows).record(last.key(), erasure, test.memory.clock.nowMillis());
        rig.deliveries().eraser().eraseOf(events);
    }

    private static List<StoredEvent> events(String asset, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(sequence -> DeliveryRig.event(OWNER, asset, sequence))
                .toList();
    }
}
