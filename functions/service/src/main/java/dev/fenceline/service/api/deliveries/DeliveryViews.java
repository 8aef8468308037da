package dev.fenceline.service.api.deliveries;

import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.subscriptions.SubscriptionView;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.delivery.WaitingLines;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.subscriptions.Subscriber;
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
            @Nullable String error,
            @Nullable String callbackUrl) {}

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
    private final Map<String, Optional<Subscriber>> subscribersById = new HashMap<>();

    DeliveryViews(Caller caller, Subscriptions subscriptions, WaitingLines lines, long nowMillis) {
        this.caller = caller;
        this.subscriptions = subscriptions;
        this.lines = lines;
        this.nowMillis = nowMillis;
    }

    View of(Deliveries.Stored stored) {
        Delivery from = stored.delivery();
        Subscriber subscriber = subscribersById
                .computeIfAbsent(from.subscriptionId(), id -> subscriptions.findWithHealth(caller.owner(), id))
                .orElse(null);
        String blocker = from.isPending() ? lines.blockerOf(from.ticket()).orElse(null) : null;
        Event event = Event.of(from.event());
        return new View(
                from.id(),
                from.subscriptionId(),
                shown(urlOf(from, subscriber)),
                from.status(),
                from.error(),
                event.id(),
                event,
                Times.iso(from.round().queuedAtMillis()),
                from.isPending() && blocker == null ? Times.iso(dueAtMillis(from, subscriber)) : null,
                blocker,
                from.round().replay(),
                from.attempts().stream().map(this::of).toList());
    }

    private AttemptView of(Delivery.Attempt from) {
        return new AttemptView(
                Times.iso(from.atMillis()), from.durationMillis(), from.statusCode(), from.error(), shown(from.url()));
    }

    /** Where it last went or, if it has yet to go, where it would. */
    private static @Nullable String urlOf(Delivery delivery, @Nullable Subscriber subscriber) {
        Subscription now = subscriber == null || Subscriptions.isEventBus(delivery.subscriptionId())
                ? null
                : subscriber.subscription();
        List<Delivery.Attempt> attempts = delivery.attempts();
        if (delivery.isPending() || attempts.isEmpty()) {
            return now == null ? null : now.target().url();
        }
        String last = attempts.get(attempts.size() - 1).url();
        // Attempts from before format version 3 kept no URL, and the best guess is one that is as old.
        return last == null && now != null && now.urlRevision() == 0
                ? now.target().url()
                : last;
    }

    private @Nullable String shown(@Nullable String url) {
        return url == null ? null : SubscriptionView.urlFor(caller, url);
    }

    private long dueAtMillis(Delivery pending, @Nullable Subscriber subscriber) {
        long setMillis =
                Math.max(pending.round().nextAttemptAtMillis(), pending.round().queuedAtMillis());
        if (subscriber == null) {
            return Math.min(setMillis, nowMillis);
        }
        long ownMillis =
                pending.isDue(subscriber.subscription(), nowMillis) ? Math.min(setMillis, nowMillis) : setMillis;
        return Math.max(ownMillis, subscriber.heldUntilMillis());
    }
}
