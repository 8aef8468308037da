package dev.fenceline.service.delivery;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SenderTest extends PipelineFixture {
    private static final Duration TICK = Duration.ofSeconds(1);

    @BeforeEach
    void aYard() {
        addFence("yard", 0, "");
    }

    @Test
    void retriesOnTheScheduleThenFailsAndCanBeReplayed() {
        test.subscriber = url -> WebhookClient.Answer.status(503);
        moveTo(0);
        test.pass(Duration.ofHours(3), TICK);

        long[] scheduleSeconds = {5, 30, 180, 1080, 6480};
        assertThat(test.webhooks).hasSize(6);
        for (int retry = 0; retry < 5; retry++) {
            assertThat(test.webhooks.get(retry + 1).atMillis()
                            - test.webhooks.get(retry).atMillis())
                    .isBetween(900 * scheduleSeconds[retry], 1100 * scheduleSeconds[retry] + 1000);
        }
        JsonNode failed = api.items("/deliveries?status=failed").get(0);
        assertThat(failed.get("attempts").findValuesAsText("status_code"))
                .hasSize(6)
                .containsOnly("503");
        assertThat(test.memory.queue.deadLetters()).hasSize(1);

        test.subscriber = url -> WebhookClient.Answer.status(299);
        String replay = "/deliveries/" + failed.get("id").asText() + "/replay";
        api.ok("POST", replay, "");
        test.drain();

        assertThat(test.webhooks.stream().map(TestService.Webhook::body))
                .hasSize(7)
                .containsOnly(test.webhooks.get(0).body());
        assertThat(api.items("/deliveries?status=failed")).isEmpty();
        assertThat(api.column("/deliveries", "status")).containsExactly("delivered");
    }

    @Test
    void anExitWaitsForItsEnterAndGetsOneAttemptWhenOverdue() {
        test.subscriber = url -> WebhookClient.Answer.status(302);
        moveTo(0);
        moveTo(NOWHERE);
        moveTo(0);
        test.pass(Duration.ofHours(6), Duration.ofMinutes(30));

        assertThat(attempts().subList(0, 6)).containsOnly("enter yard first_seen");
        assertThat(attempts().subList(6, 8)).containsExactly("exit yard moved", "enter yard moved");
        assertThat(attempts()).hasSize(8);
        assertThat(api.items("/deliveries?status=failed")).hasSize(3);
    }

    @Test
    void aPausedSubscriptionFailsUntriedAndCatchesUpInOrder() {
        api.ok("PATCH", subscriptionPath, "{'active':false}");
        IntStream.range(0, 450).forEach(i -> moveTo(i % 2));
        assertThat(attempts()).isEmpty();
        assertThat(api.call("POST", subscriptionPath + "/replay", "").status()).isEqualTo(409);

        api.ok("PATCH", subscriptionPath, "{'active':true}");
        assertThat(api.ok("POST", subscriptionPath + "/replay", "").toString())
                .isEqualTo("{\"replayed\":450,\"next\":null}");
        test.drain();

        assertThat(test.webhooks.stream()
                        .map(webhook -> webhook.event().sequence())
                        .toList())
                .hasSize(450)
                .isSorted();
    }

    @Test
    void eachAttemptUsesTheSubscriptionAsItIsThen() {
        test.subscriber = url -> WebhookClient.Answer.status(url.equals(HOOK) ? 404 : 200);
        moveTo(0);
        api.ok("PATCH", subscriptionPath, "{'callback_url':'https://hooks.invalid/mended'}");
        test.pass(Duration.ofSeconds(6), TICK);

        assertThat(test.webhooks.stream().map(TestService.Webhook::url))
                .containsExactly(HOOK, "https://hooks.invalid/mended");
    }

    @Test
    void deletingASubscriptionCancelsItsDeliveries() {
        test.subscriber = url -> WebhookClient.Answer.status(500);
        moveTo(0);
        api.ok("DELETE", subscriptionPath, "");
        test.pass(Duration.ofMinutes(1), TICK);

        assertThat(attempts()).hasSize(1);
        assertThat(api.column("/deliveries", "status")).containsExactly("cancelled");
        assertThat(test.memory.queue.deadLetters()).isEmpty();
    }

    @Test
    void aHangingSubscriberIsOnlyProbedAndItsBacklogDrainsToTheFailedList() {
        api.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/healthy'}");
        test.subscriber = url -> url.equals(HOOK) ? WebhookClient.Answer.timeout() : WebhookClient.Answer.status(200);
        IntStream.range(0, 200).forEach(i -> report("v" + i, 0, clock.nowMillis()));
        test.drain();
        assertThat(test.webhooks.stream()
                        .collect(Collectors.groupingBy(TestService.Webhook::url, Collectors.counting())))
                .isEqualTo(Map.of(HOOK, 5L, "https://hooks.invalid/healthy", 200L));

        test.pass(Duration.ofHours(5), Duration.ofMinutes(5));

        assertThat(test.webhooks).hasSizeLessThan(300);
        assertThat(api.items("/deliveries?status=failed")).hasSize(200);
        assertThat(test.memory.queue.isEmpty()).isTrue();
    }

    @Test
    void aProbeThatSucceedsReleasesTheBacklog() {
        test.subscriber = url -> WebhookClient.Answer.timeout();
        IntStream.range(0, 50).forEach(i -> report("v" + i, 0, clock.nowMillis()));
        test.drain();
        test.subscriber = url -> WebhookClient.Answer.status(200);
        test.pass(Duration.ofMinutes(1), TICK);

        assertThat(api.items("/deliveries?status=delivered")).hasSize(50);
    }

    @Test
    void aMessageThatTheQueueGaveUpOnIsMarkedFailed() {
        test.subscriber = url -> WebhookClient.Answer.status(500);
        moveTo(0);
        clock.advance(Duration.ofMinutes(1));

        assertThat(test.service
                        .sender((url, headers, body) -> null)
                        .abandon(test.memory.queue.ready().get(0).body()))
                .isTrue();

        assertThat(api.column("/deliveries?status=failed", "error")).containsExactly("The queue gave up on it.");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "{'fence_id':'yard'};2",
                "{'consumer':'ops'};1",
                "{'event_types':['exit']};1",
                "{'fence_id':'yard','consumer':'ops'};0",
                "{'fence_id':null};3"
            })
    void selectorsNarrowTogether(String selectors, int expected) {
        addFence("dock", 1, "'consumers':['ops']");
        api.ok("PATCH", subscriptionPath, selectors);
        moveTo(0);
        moveTo(1);

        assertThat(attempts()).hasSize(expected);
    }

    @Test
    void theMostSubscriptionsAllGetEveryEventAndOneMoreIsRefused() {
        String another = "{'callback_url':'https://hooks.invalid/another'}";
        IntStream.range(1, 1000).forEach(i -> api.ok("POST", "/subscriptions", another));
        IntStream.range(0, 6).forEach(i -> addFence("f" + i, 0, ""));
        moveTo(0);

        assertThat(test.webhooks).hasSize(7000);
        assertThat(api.call("POST", "/subscriptions", another).detail()).contains("limit of 1,000 subscriptions");
    }

    @Test
    void aRotatedSecretSignsBesideTheNewOneForADay() throws Exception {
        clock.sleep(System.currentTimeMillis() - clock.nowMillis());
        var former = new Webhook(subscription.get("secret").asText());
        // As if this answer were lost.
        api.ok("PATCH", subscriptionPath, "{'rotate_secret':true}");
        var current = new Webhook(api.ok("PATCH", subscriptionPath, "{'rotate_secret':true}")
                .get("secret")
                .asText());
        moveTo(0);
        TestService.Webhook sent = test.webhooks.get(0);
        Map<String, List<String>> headers = sent.headers().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, header -> List.of(header.getValue())));

        former.verify(sent.body(), headers);
        current.verify(sent.body(), headers);
        assertThatThrownBy(() -> current.verify(sent.body() + " ", headers))
                .isInstanceOf(WebhookVerificationException.class);

        clock.advance(Duration.ofDays(1));
        moveTo(NOWHERE);
        TestService.Webhook later = test.webhooks.get(1);
        assertThat(later.headers().get("webhook-signature"))
                .isEqualTo(current.sign(later.event().id(), later.atMillis() / 1000, later.body()));
    }
}
