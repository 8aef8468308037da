package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.events.SQSEvent.SQSMessage;
import dev.fenceline.service.delivery.DeliveryTicket;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.testing.FakeClock;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SlowLanesTest {
    private static final SendResult SENT = SendResult.DELETE;

    private final FakeClock clock = new FakeClock();
    private final SlowLanes lanes = new SlowLanes(clock);

    @Test
    void aSlowSubscriptionFinishesItsBatchAndThenRestsAsLongAgain() {
        Function<SQSMessage, SendResult> first = batch();
        assertThat(first.apply(message("slow"))).isEqualTo(SENT);
        assertThat(first.apply(message("slow"))).isEqualTo(SENT);

        assertThat(batch().apply(message("slow"))).isEqualTo(SendResult.retryAfter(18_000));
        assertThat(batch().apply(message("quick"))).isEqualTo(SENT);
        assertThat(batch().apply(message("quick"))).isEqualTo(SENT);

        clock.sleep(18_000);
        assertThat(batch().apply(message("slow"))).isEqualTo(SENT);
    }

    private Function<SQSMessage, SendResult> batch() {
        return lanes.forOneBatch((body, restMillis) -> {
            if (restMillis > 0) {
                return SendResult.retryAfter(restMillis);
            }
            clock.sleep(body.contains("slow") ? 9_000 : 100);
            return SENT;
        });
    }

    private static SQSMessage message(String subscription) {
        var message = new SQSMessage();
        message.setBody(new DeliveryTicket("owner", "dlv", subscription, "bus", 0)
                .toMessage()
                .body());
        return message;
    }
}
