package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.events.SQSEvent.SQSMessage;
import dev.fenceline.service.codec.DeliveryTicket;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.testing.FakeClock;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SlowLanesTest {
    private static final SendResult SENT = SendResult.DELETE;

    private final FakeClock clock = new FakeClock();
    private final SlowLanes lanes = new SlowLanes(clock);

    @Test
    void aSlowSubscriptionFinishesItsBatchAndThenRestsAsLongAgain() {
        Function<SQSMessage, SendResult> first = batch();
        assertThat(first.apply(message("slow", 0))).isEqualTo(SENT);
        assertThat(first.apply(message("slow", 0))).isEqualTo(SENT);

        assertThat(batch().apply(message("slow", 0))).isEqualTo(SendResult.retryAfter(18_000));
        assertThat(batch().apply(message("quick", 0))).isEqualTo(SENT);
        assertThat(batch().apply(message("quick", 0))).isEqualTo(SENT);

        clock.sleep(18_000);
        assertThat(batch().apply(message("slow", 0))).isEqualTo(SENT);
    }

    @Test
    void olderMessagesAreDeferredForLonger() {
        assertThat(batch().apply(message("slow", 0))).isEqualTo(SENT);

        assertThat(batch().apply(message("slow", 50_000)).delayMillis()).isEqualTo(25_000);
        assertThat(batch().apply(message("slow", 3_600_000)).delayMillis()).isEqualTo(60_000);
    }

    private Function<SQSMessage, SendResult> batch() {
        return lanes.forOneBatch(body -> {
            clock.sleep(body.contains("slow") ? 9_000 : 100);
            return SENT;
        });
    }

    private SQSMessage message(String subscription, long ageMillis) {
        var message = new SQSMessage();
        message.setBody(new DeliveryTicket(1, "owner", "dlv", subscription, "bus", 0)
                .toMessage()
                .body());
        message.setAttributes(Map.of("SentTimestamp", Long.toString(clock.nowMillis() - ageMillis)));
        return message;
    }
}
