package dev.fenceline.service.api.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.testing.PipelineFixture;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeliveryRoutesTest extends PipelineFixture {
    private static final String MENDED = "https://hooks.invalid/mended";
    private static final Duration TICK = Duration.ofSeconds(1);

    @BeforeEach
    void aYard() {
        addFence("yard", 0, "");
    }

    @Test
    void failedEventsStayUnsentAfterASuccessUntilTheyAreReplayed() {
        api.ok("POST", "/subscriptions", "{'callback_url':'" + MENDED + "'}");
        failWhilePaused(3);
        moveTo(0);

        assertThat(api.get(subscriptionPath).at("/health/status").asText()).isEqualTo("ok");
        assertThat(api.get("/subscriptions").findValuesAsText("count")).containsExactlyInAnyOrder("3", "0");
        assertThat(post(subscriptionPath + "/replay", "replayed")).isEqualTo(3);
        assertThat(post(subscriptionPath + "/replay", "replayed")).isZero();
        test.drain();
        assertThat(api.get(subscriptionPath).get("unsent")).hasToString("{\"count\":0,\"complete\":true}");
        assertThat(test.webhooks).hasSize(8);
    }

    @Test
    void dismissedEventsAreSentOnlyIfReplayedOneByOne() {
        failWhilePaused(3);

        assertThat(post(subscriptionPath + "/dismiss", "dismissed")).isEqualTo(3);
        assertThat(post(subscriptionPath + "/dismiss", "dismissed")).isZero();
        assertThat(post(subscriptionPath + "/replay", "replayed")).isZero();
        assertThat(api.get(subscriptionPath).at("/unsent/count").asInt()).isZero();
        assertThat(api.items("/deliveries?status=failed")).isEmpty();

        api.ok(
                "POST",
                "/deliveries/"
                        + api.column("/deliveries?status=dismissed", "id").get(0) + "/replay",
                "");
        test.drain();
        assertThat(api.column("/deliveries", "status")).containsExactly("delivered", "dismissed", "dismissed");
    }

    @Test
    void aCountSaysWhenItIsCutShortAndADeletedSubscriptionsFailuresCanBeDismissed() {
        failWhilePaused(5_001);
        assertThat(api.get(subscriptionPath).get("unsent")).hasToString("{\"count\":5000,\"complete\":false}");
        api.ok("DELETE", subscriptionPath, "");

        assertThat(post(subscriptionPath + "/dismiss", "dismissed")).isEqualTo(5_001);
        assertThat(api.call("POST", subscriptionPath + "/dismiss", "").status()).isEqualTo(404);
    }

    @Test
    void retryingTwiceIsOneAttemptAndSendsNoOldFailure() {
        failWhilePaused(3);
        test.subscriber = url -> Answer.status(503, 600_000);
        moveTo(0);
        test.subscriber = url -> Answer.status(200);

        assertThat(post(subscriptionPath + "/retry", "retried")).isOne();
        assertThat(post(subscriptionPath + "/retry", "retried")).isZero();
        test.pass(TICK, TICK);
        assertThat(post(subscriptionPath + "/retry", "retried")).isZero();
        test.pass(TICK, TICK);

        assertThat(attempts()).containsExactly("enter yard first_seen", "enter yard first_seen");
    }

    @Test
    void aReplayThatNamesTheCountItSawHappensOnce() {
        moveTo(0);
        String replay = "/deliveries/" + api.column("/deliveries", "id").get(0) + "/replay?replays=";

        assertThat(post(replay + 0, "replayed")).isOne();
        assertThat(post(replay + 0, "replayed")).isZero();
        test.drain();
        assertThat(post(replay + 0, "replayed")).isZero();
        test.drain();

        assertThat(test.webhooks).hasSize(2);
        assertThat(post(replay + 1, "replayed")).isOne();
        assertThat(api.call("POST", replay + "-1", "").status()).isEqualTo(400);
    }

    @Test
    void eachAttemptKeepsItsUrl() {
        moveTo(0);
        test.subscriber = url -> Answer.status(url.equals(HOOK) ? 404 : 200);
        moveTo(1);
        test.pass(Duration.ofSeconds(6), TICK);
        api.ok("PATCH", subscriptionPath, "{'callback_url':'" + MENDED + "'}");
        assertThat(api.column("/deliveries", "callback_url")).containsExactly(HOOK, MENDED);

        test.pass(Duration.ofMinutes(1), TICK);
        api.ok("DELETE", subscriptionPath, "");

        assertThat(api.column("/deliveries", "callback_url")).containsExactly(HOOK, MENDED);
        assertThat(api.items("/deliveries").get(1).get("attempts").findValuesAsText("callback_url"))
                .containsExactly(HOOK, HOOK, MENDED);
    }

    @Test
    void anEventsDeliveriesAreFoundWithOrWithoutItsSequence() {
        api.ok("POST", "/subscriptions", "{'callback_url':'" + MENDED + "'}");
        report("twin", 0, clock.nowMillis() + 1_000);
        moveTo(0);
        moveTo(1);
        JsonNode enter = api.items("/events?asset_id=van").get(0);
        String id = enter.get("id").asText();
        long sequence = enter.get("sequence").asLong();

        assertThat(api.column("/deliveries?event_id=" + id, "event_id")).containsExactly(id, id);
        assertThat(api.column("/deliveries?event_id=" + id + "&sequence=" + sequence, "event_id"))
                .containsExactly(id, id);
        assertThat(api.items("/deliveries?event_id=" + id + "&sequence=" + (sequence + 1)))
                .isEmpty();
        assertThat(api.items("/deliveries?event_id=evt_none")).isEmpty();
    }

    @Test
    void everyWriteIsAudited() {
        failWhilePaused(1);
        api.ok("POST", subscriptionPath + "/dismiss", "");
        api.ok("POST", subscriptionPath + "/retry", "");
        api.ok("POST", subscriptionPath + "/replay", "");
        api.ok("POST", "/deliveries/" + api.column("/deliveries", "id").get(0) + "/replay", "");
        api.ok("DELETE", subscriptionPath, "");

        assertThat(api.column("/audit", "action"))
                .containsExactly(
                        "subscription.deleted",
                        "delivery.replayed",
                        "subscription.replayed",
                        "subscription.replayed",
                        "subscription.changed",
                        "subscription.changed",
                        "subscription.changed",
                        "fence.saved",
                        "subscription.created");
    }

    private void failWhilePaused(int events) {
        api.ok("PATCH", subscriptionPath, "{'active':false}");
        new DeliveryRig(test.backend)
                .dispatch(IntStream.rangeClosed(1, events)
                        .mapToObj(n -> DeliveryRig.event(Authenticator.DEFAULT_OWNER, "old-" + n, n))
                        .toList());
        test.drain();
        api.ok("PATCH", subscriptionPath, "{'active':true}");
    }

    private int post(String target, String count) {
        return api.ok("POST", target, "").get(count).asInt();
    }
}
