package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.subscriptions.Subscriptions;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deliveries that wait outside the queue, and what ends their wait. */
class BacklogTest extends PipelineFixture {
    private static final Duration TICK = Duration.ofSeconds(1);

    @BeforeEach
    void aYard() {
        addFence("yard", 0, "");
    }

    @Test
    void aPendingDeliveryShowsItsNextAttemptOrWhatItWaitsBehind() {
        failThrice(3);

        List<JsonNode> pending = api.items("/deliveries?status=pending");
        assertThat(test.memory.queue.isEmpty()).isTrue();
        assertThat(Instant.parse(pending.get(0).get("next_attempt_at").asText()).toEpochMilli() - clock.nowMillis())
                .isBetween(100_000L, 200_000L);
        assertThat(pending.get(0).get("waiting_behind").isNull()).isTrue();
        assertThat(pending.subList(1, 3)).allSatisfy(later -> {
            assertThat(later.get("waiting_behind")).isEqualTo(pending.get(0).get("id"));
            assertThat(later.get("next_attempt_at").isNull()).isTrue();
            assertThat(later.get("callback_url").asText()).isEqualTo(HOOK);
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "PATCH;{subscription};{'callback_url':'https://hooks.invalid/mended'}",
                "PATCH;{subscription};{'headers':{'Authorization':'mended'}}",
                "POST;{subscription}/replay;\"\"",
                "POST;/deliveries/{last}/replay;\"\""
            })
    void aReleaseSendsTheLineInOrderAtTheNextSweep(String method, String target, String body) {
        failThrice(3);
        String last = api.column("/deliveries?order=newest", "id").get(0);
        test.subscriber = url -> Answer.status(200);

        api.ok(method, target.replace("{subscription}", subscriptionPath).replace("{last}", last), body);
        test.pass(TICK, TICK);

        assertThat(attempts()).containsExactly("enter yard first_seen", "exit yard moved", "enter yard moved");
        test.pass(Duration.ofMinutes(20), Duration.ofMinutes(1));
        assertThat(test.memory.rows.values(Table.DELIVERIES)).as("rows left").hasSize(3);
    }

    @Test
    void anEditOfSelectorsReleasesNothing() {
        failThrice(1);

        api.ok("PATCH", subscriptionPath, "{'fence_id':'yard','callback_url':'" + HOOK + "'}");
        test.pass(Duration.ofSeconds(10), TICK);

        assertThat(attempts()).isEmpty();
    }

    @Test
    void hurryingUsesUpNoneOfTheSchedule() {
        failThrice(1);
        List<String> due = api.column("/deliveries", "next_attempt_at");

        for (int i = 0; i < 10; i++) {
            api.ok("POST", subscriptionPath + "/replay", "");
            test.pass(TICK, TICK);
        }

        assertThat(attempts()).hasSize(10);
        assertThat(api.column("/deliveries?status=pending", "next_attempt_at")).isEqualTo(due);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {"PATCH;{'active':false};failed", "DELETE;\"\";cancelled"})
    void pausingOrDeletingSettlesALongLineInAFewTrips(String method, String body, String status) {
        failThrice(450);
        api.ok(method, subscriptionPath, body);
        test.service.backlogSweeper().sweep(TICK);
        Sender sender = test.service.sender((url, headers, sent) -> null);

        for (int trip = 0; trip < 3; trip++) {
            test.memory.queue.ready().forEach(each -> test.memory.queue.settle(each, sender.send(each.body())));
        }

        assertThat(api.column("/deliveries?limit=1000", "status")).hasSize(450).containsOnly(status);
    }

    @Test
    void aReplayedDeliveryGoesAheadOfThoseThatWait() {
        moveTo(0);
        test.subscriber = url -> Answer.status(503);
        moveTo(Samples.NOWHERE);
        test.pass(Duration.ofMinutes(1), TICK);
        api.ok("POST", "/deliveries/" + api.column("/deliveries", "id").get(0) + "/replay", "");
        test.pass(Duration.ofMinutes(1), TICK);
        test.webhooks.clear();

        test.subscriber = url -> Answer.status(200);
        test.pass(Duration.ofMinutes(5), TICK);

        assertThat(attempts()).containsExactly("enter yard first_seen", "exit yard moved");
    }

    @Test
    void threeThousandRefusedAssetsDelayNoOther() {
        test.subscriber = url -> Answer.status(400);
        api.ok(
                "POST",
                "/locations",
                Samples.updates(IntStream.range(0, 3_000)
                        .mapToObj(n -> Samples.ping("bad" + n, 0, clock.nowMillis()))
                        .toArray(String[]::new)));
        test.drain();
        assertThat(test.webhooks).hasSize(3_000);
        test.webhooks.clear();

        moveTo(0);

        assertThat(test.webhooks).singleElement().matches(sent -> sent.body().contains("\"van\""));
    }

    /** As many time out together as {@code serve} has in flight. With no sweep, as on AWS within a minute. */
    @Test
    void deliveryResumesWithinThirtySecondsOfAShortHang() {
        IntStream.range(0, 200).forEach(n -> report("v" + n, 0, clock.nowMillis()));
        test.service.evaluator().evaluate(test.memory.stream.from(0));
        test.service.dispatcher().dispatch(test.memory.assets.outboxesFrom(0));
        long hangEndsMillis = clock.nowMillis() + 11_000;
        Deque<DeliveryQueue.Message> sideBySide =
                new ArrayDeque<>(test.memory.queue.ready().subList(0, 32));
        var sender = new AtomicReference<Sender>();
        Consumer<DeliveryQueue.Message> send =
                message -> test.memory.queue.settle(message, sender.get().send(message.body()));
        sender.set(test.service.sender((url, headers, body) -> {
            if (clock.nowMillis() >= hangEndsMillis) {
                return Answer.status(200);
            }
            if (sideBySide.isEmpty()) {
                clock.advance(Duration.ofSeconds(10));
            } else {
                send.accept(sideBySide.remove());
            }
            return Answer.timeout();
        }));
        send.accept(sideBySide.remove());

        while (clock.nowMillis() < hangEndsMillis + 30_000) {
            test.memory.queue.ready().forEach(send);
            clock.advance(TICK);
        }

        assertThat(api.items("/deliveries?status=delivered&limit=1000")).hasSize(200);
    }

    @ParameterizedTest
    @CsvSource({"1,4,6", "600,600,601", "86400,6480,6481"})
    void retryAfterLengthensAWaitUpToTheLongestOfTheSchedule(long asked, long atLeast, long atMost) {
        test.subscriber = url -> Answer.status(503, 1000 * asked);
        moveTo(0);
        test.subscriber = url -> Answer.status(200);

        test.pass(Duration.ofSeconds(atMost), TICK);

        assertThat(test.webhooks).hasSize(2);
        assertThat(test.webhooks.get(1).atMillis() - test.webhooks.get(0).atMillis())
                .isGreaterThanOrEqualTo(1000 * atLeast);
    }

    @Test
    void aGonePausesTheSubscriptionAndLosesNothing() {
        test.subscriber = url -> Answer.status(410);
        moveTo(0);
        moveTo(Samples.NOWHERE);

        assertThat(attempts()).hasSize(1);
        assertThat(api.get(subscriptionPath).get("active").asBoolean()).isFalse();
        assertThat(api.column("/deliveries?status=failed", "error"))
                .containsExactly(
                        "The subscriber answered 410, which paused the subscription.", "The subscription was paused.");
    }

    @Test
    void aGoneFromAUrlThatWasJustReplacedPausesNothing() {
        test.subscriber = url -> {
            api.ok("PATCH", subscriptionPath, "{'callback_url':'https://hooks.invalid/mended'}");
            return Answer.status(url.equals(HOOK) ? 410 : 200);
        };
        moveTo(0);
        test.pass(Duration.ofSeconds(6), TICK);

        assertThat(api.column("/deliveries", "status")).containsExactly("delivered");
    }

    @Test
    void healthIsFailingFromTheFirstFailureUntilTheNextSuccess() {
        String ok = "{\"status\":\"ok\",\"failing_since\":null,\"last_error\":null,\"held_until\":null}";
        assertThat(api.get(subscriptionPath).get("health")).hasToString(ok.replace("ok", "untried"));
        test.subscriber = url -> Answer.status(503);
        moveTo(0);
        String since = Times.iso(clock.nowMillis());
        assertThat(api.get(subscriptionPath).at("/health/status").asText()).isEqualTo("failing");

        test.subscriber = url -> Answer.failure("The connection was refused.");
        test.pass(Duration.ofSeconds(6), TICK);
        assertThat(api.items("/subscriptions")
                        .get(0)
                        .get("health")
                        .valueStream()
                        .map(JsonNode::asText))
                .containsExactly("failing", since, "The connection was refused.", "null");

        test.subscriber = url -> Answer.status(200);
        test.pass(Duration.ofSeconds(40), TICK);
        assertThat(api.get(subscriptionPath).get("health")).hasToString(ok);
    }

    @Test
    void anEventAfterAnotherProcessPausedTheSubscriptionIsNotSent() {
        moveTo(0);
        clock.advance(Duration.ofMillis(1));
        new Subscriptions(test.memory.rows, false)
                .update(Authenticator.DEFAULT_OWNER, subscription.get("id").asText(), old -> old.gone(0));

        report("other", 0, clock.nowMillis());
        test.drain();

        assertThat(api.column("/deliveries", "status")).containsExactlyInAnyOrder("delivered", "failed");
    }

    /** Leaves the van's first event waiting about three minutes for its fourth attempt, and the others behind it. */
    private void failThrice(int events) {
        test.subscriber = url -> Answer.status(503);
        moveTo(0);
        test.pass(Duration.ofSeconds(45), TICK);
        IntStream.range(1, events).forEach(n -> report("van", n % 2, clock.nowMillis() + 200L * n));
        test.drain();
        assertThat(test.webhooks).hasSize(3);
        test.webhooks.clear();
    }
}
