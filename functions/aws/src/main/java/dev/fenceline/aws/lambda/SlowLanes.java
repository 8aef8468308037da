package dev.fenceline.aws.lambda;

import com.amazonaws.services.lambda.runtime.events.SQSEvent.SQSMessage;
import dev.fenceline.service.codec.DeliveryTicket;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Gives a slow subscription at most half of this process's time: after it has held a batch, it rests for as long again.
 * The circuit breaker does not stop a subscriber that answers just in time, and SQS shares senders by arrival alone.
 */
final class SlowLanes {
    private static final long SLOW_ATTEMPT_MILLIS = 2_000;

    /** At this pace, the queue's thousand receives last a message for 16 hours. */
    private static final long MAX_DEFERRAL_MILLIS = 60_000;

    private final ServiceClock clock;
    private final Map<String, Long> restEndsBySubscription = new ConcurrentHashMap<>();

    SlowLanes(ServiceClock clock) {
        this.clock = clock;
    }

    /** Who rests is settled when the batch starts, so that a slow subscriber's messages still move several at a time. */
    Function<SQSMessage, SendResult> forOneBatch(Function<String, SendResult> send) {
        long batchStartMillis = clock.nowMillis();
        restEndsBySubscription.values().removeIf(endMillis -> endMillis <= batchStartMillis);
        Map<String, Long> resting = Map.copyOf(restEndsBySubscription);
        return message -> {
            String subscription = subscriptionOf(message);
            long startMillis = clock.nowMillis();
            Long restEndMillis = resting.get(subscription);
            if (restEndMillis != null) {
                long ageMillis =
                        startMillis - Long.parseLong(message.getAttributes().getOrDefault("SentTimestamp", "0"));
                return SendResult.retryAfter(Math.min(
                        Math.max(Math.max(0, restEndMillis - startMillis), ageMillis / 2), MAX_DEFERRAL_MILLIS));
            }
            SendResult result = send.apply(message.getBody());
            long endMillis = clock.nowMillis();
            if (endMillis - startMillis >= SLOW_ATTEMPT_MILLIS) {
                restEndsBySubscription.merge(subscription, endMillis + (endMillis - batchStartMillis), Math::max);
            }
            return result;
        };
    }

    private static String subscriptionOf(SQSMessage message) {
        try {
            return DeliveryTicket.fromBody(message.getBody()).subscriptionId();
        } catch (UnreadableDataException e) {
            // The sender parks it.
            return "";
        }
    }
}
