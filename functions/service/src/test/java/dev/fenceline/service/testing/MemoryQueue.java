package dev.fenceline.service.testing;

import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.ServiceClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A FIFO queue with groups, five minutes of deduplication, and dead letters. */
public final class MemoryQueue implements DeliveryQueue {
    private static final long DEDUPLICATION_MILLIS = 300_000;

    private final ServiceClock clock;
    private final Map<String, Deque<Message>> groups = new LinkedHashMap<>();
    private final Map<String, Long> hiddenUntilMillis = new HashMap<>();
    private final Map<String, Long> firstSeenMillis = new HashMap<>();
    private final List<Message> deadLetters = new ArrayList<>();

    public MemoryQueue(ServiceClock clock) {
        this.clock = clock;
    }

    @Override
    public synchronized void enqueue(List<Message> messages) {
        for (Message message : messages) {
            Long seenMillis = firstSeenMillis.get(message.deduplicationId());
            if (seenMillis == null || clock.nowMillis() - seenMillis > DEDUPLICATION_MILLIS) {
                firstSeenMillis.put(message.deduplicationId(), clock.nowMillis());
                groups.computeIfAbsent(message.group(), group -> new ArrayDeque<>())
                        .add(message);
            }
        }
    }

    /** The first message of each group that is not waiting for a retry. */
    public synchronized List<Message> ready() {
        return groups.values().stream()
                .map(Deque::getFirst)
                .filter(message -> hiddenUntilMillis.getOrDefault(message.group(), 0L) <= clock.nowMillis())
                .toList();
    }

    /** Does what the sender asked with a message from {@link #ready}, unless that has been settled already. */
    @SuppressWarnings("ReferenceEquality") // An equal message may be queued behind it.
    public synchronized void settle(Message message, SendResult result) {
        Deque<Message> group = groups.get(message.group());
        if (group == null || group.getFirst() != message) {
            return;
        }
        if (result.action() == SendResult.Action.RETRY) {
            hiddenUntilMillis.put(message.group(), clock.nowMillis() + result.delayMillis());
            return;
        }
        if (result.action() == SendResult.Action.DEAD_LETTER) {
            deadLetters.add(message);
        }
        group.removeFirst();
        if (group.isEmpty()) {
            groups.remove(message.group());
        }
    }

    public synchronized boolean isEmpty() {
        return groups.isEmpty();
    }

    public synchronized List<Message> deadLetters() {
        return List.copyOf(deadLetters);
    }
}
