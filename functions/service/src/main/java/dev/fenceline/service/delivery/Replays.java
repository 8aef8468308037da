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
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Sends deliveries again or sooner, or gives them up, at their owner's request. */
public final class Replays {
    /** Leaves a third of API Gateway's 30 seconds for the last page. */
    private static final long BUDGET_MILLIS = 20_000;

    private static final int PAGE_ITEMS = 200;
    private static final int MAX_RETRIES_COUNTED = 1_000;

    /** @param next where to go on, or null if no failed delivery is left */
    public record Progress(int count, @Nullable String next) {}

    private final Subscriptions subscriptions;
    private final Deliveries deliveries;
    private final Alarms alarms;
    private final DeliveryQueue queue;
    private final ServiceClock clock;

    public Replays(
            Subscriptions subscriptions,
            Deliveries deliveries,
            Alarms alarms,
            DeliveryQueue queue,
            ServiceClock clock) {
        this.subscriptions = subscriptions;
        this.deliveries = deliveries;
        this.alarms = alarms;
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

    /** Releases the subscription, and returns how many deliveries that brought forward. */
    public int retry(String owner, String subscriptionId) {
        Subscription subscription = requireActive(owner, subscriptionId);
        int waiting = alarms.countNotDue(owner, subscription, clock.nowMillis(), MAX_RETRIES_COUNTED);
        subscriptions.update(owner, subscriptionId, Subscription::released);
        return waiting;
    }

    /** Queues the subscription's failed deliveries, oldest first, and then releases those that are waiting. */
    public Progress replayAll(String owner, String subscriptionId, @Nullable String after) {
        requireActive(owner, subscriptionId);
        Progress progress = forFailed(owner, subscriptionId, after, this::requeue);
        subscriptions.update(owner, subscriptionId, Subscription::released);
        return progress;
    }

    /** Also for a subscription that has been deleted, whose failed deliveries nothing else could take off the list. */
    public Progress dismissAll(String owner, String subscriptionId, @Nullable String after) {
        Progress progress = forFailed(owner, subscriptionId, after, deliveries::dismiss);
        if (after == null
                && progress.equals(new Progress(0, null))
                && subscriptions.find(owner, subscriptionId).isEmpty()) {
            throw Subscriptions.notFound(subscriptionId);
        }
        return progress;
    }

    /** @param work returns how many of them count */
    private Progress forFailed(
            String owner, String subscriptionId, @Nullable String after, ToIntFunction<List<Deliveries.Stored>> work) {
        var failed = new DeliveryLists.Filter(Delivery.Status.FAILED, subscriptionId, null, null);
        long stopAtMillis = clock.nowMillis() + BUDGET_MILLIS;
        int count = 0;
        String next = after;
        do {
            Page<Deliveries.Stored> page = deliveries.lists().page(owner, failed, false, new Paging(PAGE_ITEMS, next));
            count += work.applyAsInt(page.items());
            next = page.next();
        } while (next != null && clock.nowMillis() < stopAtMillis);
        return new Progress(count, next);
    }

    /** Queues first: if the rest is cut short, the sender reopens each delivery when its ticket comes. */
    private int requeue(List<Deliveries.Stored> finished) {
        long nowMillis = clock.nowMillis();
        queue.enqueue(finished.stream()
                .map(each -> each.delivery().reopened(nowMillis).ticket().toMessage())
                .toList());
        deliveries.reopen(finished);
        return finished.size();
    }

    private Subscription requireActive(String owner, String subscriptionId) {
        Subscription subscription =
                subscriptions.find(owner, subscriptionId).orElseThrow(() -> Subscriptions.notFound(subscriptionId));
        if (!subscription.active()) {
            throw new Problem(
                    SubscriptionCode.SUBSCRIPTION_PAUSED,
                    "active",
                    "The subscription is paused, so a replay would fail again. Set its 'active' to true first.");
        }
        return subscription;
    }
}
