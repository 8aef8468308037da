package dev.fenceline.service.delivery;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.SubscriptionCode;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends deliveries again, or sooner, at their owner's request. */
public final class Replays {
    /** Leaves a third of API Gateway's 30 seconds for the last page. */
    private static final long BUDGET_MILLIS = 20_000;

    private static final int PAGE_ITEMS = 200;

    /** @param next where to go on, or null if no failed delivery is left */
    public record Progress(int replayed, @Nullable String next) {}

    private final Subscriptions subscriptions;
    private final Deliveries deliveries;
    private final DeliveryQueue queue;
    private final ServiceClock clock;

    public Replays(Subscriptions subscriptions, Deliveries deliveries, DeliveryQueue queue, ServiceClock clock) {
        this.subscriptions = subscriptions;
        this.deliveries = deliveries;
        this.queue = queue;
        this.clock = clock;
    }

    /** Queues a finished delivery again. For a pending one, releases its subscription. */
    public void replay(Deliveries.Stored stored) {
        Delivery delivery = stored.delivery();
        requireActive(delivery.owner(), delivery.subscriptionId());
        if (delivery.isPending()) {
            subscriptions.update(delivery.owner(), delivery.subscriptionId(), Subscription::released);
        } else {
            requeue(List.of(stored));
        }
    }

    /** Queues the subscription's failed deliveries, oldest first, and then releases those that are waiting. */
    public Progress replayAll(String owner, String subscriptionId, @Nullable String after) {
        requireActive(owner, subscriptionId);
        long stopAtMillis = clock.nowMillis() + BUDGET_MILLIS;
        int replayed = 0;
        String next = after;
        do {
            Page<Deliveries.Stored> page =
                    deliveries.page(owner, Delivery.Status.FAILED, subscriptionId, false, new Paging(PAGE_ITEMS, next));
            requeue(page.items());
            replayed += page.items().size();
            next = page.next();
        } while (next != null && clock.nowMillis() < stopAtMillis);
        subscriptions.update(owner, subscriptionId, Subscription::released);
        return new Progress(replayed, next);
    }

    /** Queues first: if the rest is cut short, the sender reopens each delivery when its ticket comes. */
    private void requeue(List<Deliveries.Stored> finished) {
        long nowMillis = clock.nowMillis();
        queue.enqueue(finished.stream()
                .map(each -> each.delivery().reopened(nowMillis).ticket().toMessage())
                .toList());
        deliveries.reopen(finished);
    }

    private void requireActive(String owner, String subscriptionId) {
        Subscription subscription =
                subscriptions.find(owner, subscriptionId).orElseThrow(() -> Subscriptions.notFound(subscriptionId));
        if (!subscription.active()) {
            throw new Problem(
                    SubscriptionCode.SUBSCRIPTION_PAUSED,
                    "active",
                    "The subscription is paused, so a replay would fail again. Set its 'active' to true first.");
        }
    }
}
