package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Times;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.subscriptions.Health;
import dev.fenceline.service.testing.PipelineFixture;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A 429 with Retry-After. */
class HoldTest extends PipelineFixture {
    private static final Duration TICK = Duration.ofSeconds(1);

    @BeforeEach
    void aYard() {
        addFence("yard", 0, "");
    }

    @ParameterizedTest
    @CsvSource({"json,30", "json,9000", "slack,30", "teams,9000"})
    void noAssetIsSentUntilItEnds(String format, int seconds) {
        api.ok("PATCH", subscriptionPath, "{'format':'" + format + "'}");
        test.subscriber = url -> Answer.status(429, 1000L * seconds);
        moveTo(0);
        String end = Times.iso(clock.nowMillis() + 1000L * seconds);
        test.subscriber = url -> Answer.status(200);
        enter(20);

        test.pass(Duration.ofSeconds(seconds - 1), Duration.ofSeconds(seconds / 30));
        assertThat(test.webhooks).hasSize(1);
        assertThat(api.get(subscriptionPath).at("/health/held_until").asText()).isEqualTo(end);
        assertThat(api.column("/deliveries", "next_attempt_at")).hasSize(21).containsOnly(end);

        test.pass(Duration.ofSeconds(15), TICK);
        assertThat(api.items("/deliveries?status=delivered")).hasSize(21);
    }

    @Test
    void itUsesUpNoRetryWithinTheSchedulesTimeAndThenTheBacklogFails() {
        test.subscriber = url -> Answer.status(429, 600_000);
        enter(20);

        test.pass(Duration.ofHours(2), Duration.ofMinutes(1));
        assertThat(test.webhooks).as("one for each hold").hasSize(13);
        assertThat(api.items("/deliveries?status=pending")).hasSize(20);

        test.pass(Duration.ofMinutes(11), Duration.ofMinutes(1));
        assertThat(api.items("/deliveries?status=failed")).hasSize(20);
    }

    @Test
    void retryingEndsIt() {
        test.subscriber = url -> Answer.status(429, 600_000);
        enter(3);
        test.subscriber = url -> Answer.status(200);

        api.ok("POST", subscriptionPath + "/retry", "");
        test.pass(TICK, TICK);

        assertThat(api.items("/deliveries?status=delivered")).hasSize(3);
    }

    @Test
    void answersThatWereOnTheirWayDoNotShortenIt() {
        var hold = new Health.Hold(9_000, 0);
        var held = new Health(1, new Health.Outage(1, "429"), hold);

        assertThat(held.after(new Health(1, null, Health.Hold.NONE)).hold()).isEqualTo(hold);
        assertThat(held.after(new Health(1, null, new Health.Hold(5_000, 0))).hold())
                .isEqualTo(hold);
    }

    private void enter(int assets) {
        IntStream.range(0, assets).forEach(n -> report("v" + n, 0, clock.nowMillis()));
        test.drain();
    }
}
