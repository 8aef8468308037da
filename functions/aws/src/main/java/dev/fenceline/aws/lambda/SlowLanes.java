package dev.fenceline.aws.lambda;

import com.amazonaws.services.lambda.runtime.events.SQSEvent.SQSMessage;
import dev.fenceline.service.delivery.DeliveryMessage;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.port.ServiceClock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Gives a slow subscription at most half of this process's time: after it has held a batch, it rests for as long again.
 * The circuit breaker does not stop a subscriber that answers just in time, and SQS shares senders by arrival alone.
 */
final class SlowLanes {
    private static final long SLOW_ATTEMPT_MILLIS = 2_000;

    private final ServiceClock clock;
    private final Map<String, Long> restEndsBySubscription = new ConcurrentHashMap<>();

    SlowLanes(ServiceClock clock) {
        this.clock = clock;
    }

    /** Who rests is settled when the batch starts, so that a slow subscriber's messages still move several at a time. */
    Function<SQSMessage, SendResult> forOneBatch(BiFunction<String, Long, SendResult> sendAfter) {
        long batchStartMillis = clock.nowMillis();
        restEndsBySubscription.values().removeIf(endMillis -> endMillis <= batchStartMillis);
        Map<String, Long> resting = Map.copyOf(restEndsBySubscription);
        return message -> {
            String subscription = subscriptionOf(message);
            long startMillis = clock.nowMillis();
            long restMillis = Math.max(0, resting.getOrDefault(subscription, 0L) - startMillis);
            SendResult result = sendAfter.apply(message.getBody(), restMillis);
            long endMillis = clock.nowMillis();
            if (endMillis - startMillis >= SLOW_ATTEMPT_MILLIS) {
                restEndsBySubscription.merge(subscription, endMillis + (endMillis - batchStartMillis), Math::max);
            }
            return result;
        };
    }

    private static String subscriptionOf(SQSMessage message) {
        return DeliveryMessage.readable(message.getBody())
                .map(read -> read.ticket().subscriptionId())
                .orElse("");
    }
}
