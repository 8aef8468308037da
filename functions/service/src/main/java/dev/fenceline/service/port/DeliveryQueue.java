package dev.fenceline.service.port;

import java.util.List;

/**
 * Webhooks waiting to be sent. A message is handed to the sender at least once. A group's messages are handed out one
 * at a time, and those of one lane in order.
 */
public interface DeliveryQueue {
    /** Added to the name of a subscription's lane, it names the lane of its retries. */
    String RETRY_LANE_SUFFIX = "-again";

    /**
     * The ids are ASCII letters, digits, '_' and '-', at most 128 of them.
     *
     * @param lane a subscription's new deliveries, or its retries, so that a queue can share its senders fairly
     * @param group the subscription and asset
     * @param deduplicationId the same for repeats of a message, which the queue may drop
     */
    record Message(String lane, String group, String deduplicationId, String body) {}

    /**
     * Queues the messages in order.
     *
     * @throws StoreUnavailableException if any was not queued; then no later message of its group was either
     */
    void enqueue(List<Message> messages);

    /**
     * For how long after it was queued a delivery may wait for a retry in the queue, which is more punctual than the
     * sweep. Nothing can end such a wait early, and it takes room from other subscriptions.
     */
    default long longestHoldMillis() {
        return 60_000;
    }
}
