package dev.fenceline.service.api.deliveries;

import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.subscriptions.SubscriptionView;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.delivery.WaitingLines;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Deliveries as the API shows them to one caller. One instance serves one request. */
final class DeliveryViews {
    record AttemptView(
            String at,
            long durationMs,
            @Nullable Integer statusCode,
            @Nullable String error) {
        static AttemptView of(Delivery.Attempt from) {
            return new AttemptView(Times.iso(from.atMillis()), from.durationMillis(), from.statusCode(), from.error());
        }
    }

    /** One that is pending has either {@code nextAttemptAt} or {@code waitingBehind}. */
    record View(
            String id,
            String subscriptionId,
            @Nullable String callbackUrl,
            Delivery.Status status,
            @Nullable String error,
            String eventId,
            Event event,
            String queuedAt,
            @Nullable String nextAttemptAt,
            @Nullable String waitingBehind,
            int replays,
            List<AttemptView> attempts) {}

    private final Caller caller;
    private final Subscriptions subscriptions;
    private final WaitingLines lines;
    private final long nowMillis;
    private final Map<String, Optional<Subscription>> subscriptionsById = new HashMap<>();

    DeliveryViews(Caller caller, Subscriptions subscriptions, WaitingLines lines, long nowMillis) {
        this.caller = caller;
        this.subscriptions = subscriptions;
        this.lines = lines;
        this.nowMillis = nowMillis;
    }

    View of(Deliveries.Stored stored) {
        Delivery from = stored.delivery();
        Subscription subscription = subscriptionsById
                .computeIfAbsent(from.subscriptionId(), id -> subscriptions.find(caller.owner(), id))
                .orElse(null);
        String blocker = from.isPending() ? lines.blockerOf(from.ticket()).orElse(null) : null;
        Event event = Event.of(from.event());
        return new View(
                from.id(),
                from.subscriptionId(),
                subscription == null ? null : urlOf(subscription),
                from.status(),
                from.error(),
                event.id(),
                event,
                Times.iso(from.round().queuedAtMillis()),
                from.isPending() && blocker == null ? Times.iso(dueAtMillis(from, subscription)) : null,
                blocker,
                from.round().replay(),
                from.attempts().stream().map(AttemptView::of).toList());
    }

    private @Nullable String urlOf(Subscription subscription) {
        return Subscriptions.isEventBus(subscription.id())
                ? null
                : SubscriptionView.urlFor(caller, subscription.target());
    }

    private long dueAtMillis(Delivery pending, @Nullable Subscription subscription) {
        long setMillis =
                Math.max(pending.round().nextAttemptAtMillis(), pending.round().queuedAtMillis());
        return subscription == null || pending.isDue(subscription, nowMillis)
                ? Math.min(setMillis, nowMillis)
                : setMillis;
    }
}
