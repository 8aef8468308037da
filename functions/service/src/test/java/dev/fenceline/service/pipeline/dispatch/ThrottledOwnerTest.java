package dev.fenceline.service.pipeline.dispatch;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.Backend;
import dev.fenceline.service.delivery.DeliveryMessage;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.ThrottledException;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The store refuses every delivery of the owners whose names start with "busy". */
class ThrottledOwnerTest {
    private final TestService test = new TestService(Settings.DEFAULTS.withPrivateWebhooks(), this::throttled);
    private final Map<String, ApiClient> owners = new HashMap<>();
    private boolean isThrottling = true;
    private String mended = "nobody";
    private int refusals;
    private long pingTimeMillis =
            test.memory.clock.nowMillis() - Duration.ofDays(5).toMillis();

    @Test
    void anotherOwnerInTheBatchIsDeliveredAtOnceAndTheHeldFollowInOrder() {
        move("busy", 0);
        move("quiet", 0);
        test.drain();
        int refusalsAtFirst = refusals;
        move("busy", NOWHERE);
        move("quiet", NOWHERE);
        test.drain();

        assertThat(received("quiet")).containsExactly(EventType.ENTER, EventType.EXIT);
        assertThat(received("busy")).isEmpty();
        assertThat(refusals)
                .as("a throttled owner is not tried with each batch")
                .isEqualTo(refusalsAtFirst);
        assertThat(test.memory.telemetry.total(Metric.OUTBOXES_HELD)).isEqualTo(2);

        isThrottling = false;
        test.dispatcher.releaseHeld(Duration.ofMinutes(1));
        test.drain();

        assertThat(received("busy")).containsExactly(EventType.ENTER, EventType.EXIT);
        assertThat(test.memory.rows.values(Table.HELD_OUTBOXES)).isEmpty();
    }

    @Test
    void anAssetsNextOutboxTakesItsHeldOnesAlongAndOvertakesNone() {
        for (int visit = 0; visit < 20; visit++) {
            move("busy", 0);
            test.drain();
            move("busy", NOWHERE);
            test.drain();
        }
        isThrottling = false;
        test.memory.clock.advance(Duration.ofMinutes(1));

        move("busy", 0);
        test.drain();
        assertThat(received("busy")).as("one page of them").hasSizeBetween(1, 40);
        move("busy", NOWHERE);
        test.drain();

        assertThat(received("busy")).hasSize(42);
        assertThat(test.webhooks.stream()
                        .map(webhook -> webhook.event().sequence())
                        .toList())
                .isSorted();
        assertThat(test.memory.rows.values(Table.HELD_OUTBOXES)).isEmpty();
    }

    @Test
    void ownersThatStayThrottledDoNotKeepTheHeldOfAnotherWaiting() {
        for (int round = 0; round < 30; round++) {
            for (int owner = 0; owner < 40; owner++) {
                move("busy-" + owner, round % 2 == 0 ? 0 : NOWHERE);
            }
            test.drain();
        }
        mended = "busy-7";

        test.dispatcher.releaseHeld(Duration.ofMinutes(5));
        test.drain();

        assertThat(received("busy-7")).hasSize(30);
        assertThat(test.memory.rows.values(Table.HELD_OUTBOXES)).hasSize(39 * 30);
    }

    @Test
    void anOwnerThatIsSlowToFailDoesNotUseUpTheTimeOfAnother() {
        for (String owner : List.of("busy-a", "busy-b")) {
            move(owner, NOWHERE);
            owners.get(owner)
                    .ok(
                            "POST",
                            "/locations",
                            Samples.updates(IntStream.range(0, 1_000)
                                    .mapToObj(n -> Samples.ping("van-" + n, 0, pingTimeMillis))
                                    .toArray(String[]::new)));
        }
        test.drain();
        mended = Collections.max(List.of("busy-a", "busy-b"), Comparator.comparing(Ids::derive));

        test.dispatcher.releaseHeld(Duration.ofSeconds(2));
        test.drain();

        assertThat(received(mended)).hasSize(1_000);
    }

    @Test
    void aCorrectionWaitsForARedrivenOutboxThatIsHeld() {
        isThrottling = false;
        move("busy", NOWHERE);
        move("busy", 0);
        long insideMillis = pingTimeMillis;
        move("busy", NOWHERE);
        byte[] setAside = test.evaluateAndTakeOutboxes().get(0);
        move("busy", 0);
        test.drain();
        isThrottling = true;
        test.service.redrive().putBack(ParkedKind.OUTBOX, setAside);
        isThrottling = false;

        owners.get("busy").ok("POST", "/locations", Samples.updates(Samples.ping("van", 0, insideMillis - 60_000)));
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(11));
        test.dispatcher.releaseHeld(Duration.ofMinutes(1));
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(11));

        assertThat(owners.get("busy").column("/visits", "duration_seconds"))
                .hasSize(2)
                .startsWith("360");
    }

    @Test
    void anErasureEndsWhileItsOwnerIsStillThrottled() {
        for (int visit = 0; visit < 300; visit++) {
            move("busy", 0);
            move("busy", NOWHERE);
        }
        move("busy", 0);
        test.drain();
        ApiClient api = owners.get("busy");
        assertThat(api.items("/events"))
                .as("recorded before the throttle was met")
                .hasSize(601);

        api.ok("DELETE", "/assets/van?erase=true", "");
        test.pass(Duration.ofMinutes(1), Duration.ofMinutes(1));

        assertThat(api.items("/events")).isEmpty();
        assertThat(api.items("/visits")).isEmpty();
        assertThat(test.memory.rows.values(Table.TRACKS)).isEmpty();

        isThrottling = false;
        test.dispatcher.releaseHeld(Duration.ofMinutes(1));
        test.drain();

        assertThat(api.items("/events")).isEmpty();
        assertThat(test.webhooks).isEmpty();
        assertThat(test.memory.rows.values(Table.HELD_OUTBOXES)).isEmpty();
    }

    @Test
    void noEventFollowsARequestForAReceiptPastTheHeldOnes() {
        move("busy", NOWHERE);
        move("busy", 0);
        test.drain();
        long lateMillis = pingTimeMillis - 60_000;
        owners.get("busy").ok("POST", "/locations", Samples.updates(Samples.ping("van", NOWHERE, lateMillis)));
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(11));
        isThrottling = false;

        move("busy", NOWHERE);
        test.drain();

        assertThat(received("busy")).containsExactly(EventType.ENTER, EventType.EXIT);
    }

    private void move(String owner, int plot) {
        pingTimeMillis += Duration.ofMinutes(5).toMillis();
        owners.computeIfAbsent(owner, this::createOwner)
                .ok("POST", "/locations", Samples.updates(Samples.ping("van", plot, pingTimeMillis)));
    }

    private ApiClient createOwner(String owner) {
        ApiClient api = test.clientFor(owner, Scope.ADMIN);
        api.ok("POST", "/fences", Samples.fence("yard", 0, ""));
        api.ok("POST", "/subscriptions", "{'callback_url':'http://127.0.0.1/" + owner + "'}");
        api.ok("PATCH", "/assets/van", "{'max_speed_kph':0}");
        return api;
    }

    private List<EventType> received(String owner) {
        return test.webhooks.stream()
                .filter(webhook -> webhook.url().endsWith("/" + owner))
                .map(webhook -> webhook.event().eventType())
                .toList();
    }

    private Backend throttled(Backend real) {
        DeliveryQueue queue = messages -> {
            if (isThrottling
                    && messages.stream()
                            .map(each -> DeliveryMessage.fromBody(each.body())
                                    .ticket()
                                    .owner())
                            .anyMatch(owner -> owner.startsWith("busy") && !owner.equals(mended))) {
                refusals++;
                real.clock().sleep(100);
                throw new ThrottledException("Refused by the test.", new IllegalStateException());
            }
            real.queue().enqueue(messages);
        };
        return new Backend(
                real.stream(),
                real.assets(),
                real.rows(),
                real.blobs(),
                queue,
                real.telemetry(),
                real.clock(),
                real.settings());
    }
}
