package dev.fenceline.service.delivery;

import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.ServiceClock;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A FIFO queue that, like SQS, looks for a message to hand out only among its first so many. */
final class WindowQueue implements DeliveryQueue {
    private static final class Queued {
        final Message message;
        long hiddenUntilMillis;

        Queued(Message message) {
            this.message = message;
        }
    }

    private final int window;
    private final long longestHoldMillis;
    private final ServiceClock clock;
    private final Set<Queued> messages = new LinkedHashSet<>();
    private int greatestDepth;

    WindowQueue(int window, long longestHoldMillis, ServiceClock clock) {
        this.window = window;
        this.longestHoldMillis = longestHoldMillis;
        this.clock = clock;
    }

    @Override
    public void enqueue(List<Message> more) {
        more.forEach(message -> messages.add(new Queued(message)));
        greatestDepth = Math.max(greatestDepth, messages.size());
    }

    @Override
    public long longestHoldMillis() {
        return longestHoldMillis;
    }

    int greatestDepth() {
        return greatestDepth;
    }

    /** Hands out messages until none in the window is ready. Senders take no time. */
    void drain(Sender sender) {
        for (boolean moved = true; moved; ) {
            moved = false;
            Set<String> blockedGroups = new HashSet<>();
            for (Queued queued : messages.stream().limit(window).toList()) {
                String group = queued.message.group();
                if (blockedGroups.contains(group) || queued.hiddenUntilMillis > clock.nowMillis()) {
                    blockedGroups.add(group);
                    continue;
                }
                SendResult result = sender.send(queued.message.body());
                if (result.action() == SendResult.Action.RETRY) {
                    queued.hiddenUntilMillis = clock.nowMillis() + result.delayMillis();
                    blockedGroups.add(group);
                } else {
                    messages.remove(queued);
                    moved = true;
                }
            }
        }
    }
}
