package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.DeliveryTicket;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ParkedKind;
import dev.fenceline.service.port.Parking;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Makes one attempt at a queued delivery, and says what the queue should do with its message. Thread-safe. */
public final class Sender {
    private static final long STORE_RETRY_MILLIS = 5_000;
    private static final double JITTER = 0.1;

    /** After {@code RETRY}, no later message of the same group may be sent first. */
    public record Verdict(Action action, long delayMillis) {
        public enum Action {
            DELETE,
            RETRY,
            DEAD_LETTER
        }

        static final Verdict DELETE = new Verdict(Action.DELETE, 0);
        static final Verdict DEAD_LETTER = new Verdict(Action.DEAD_LETTER, 0);

        static Verdict retryAfter(long delayMillis) {
            return new Verdict(Action.RETRY, delayMillis);
        }
    }

    private final Backend backend;
    private final WebhookClient client;
    private final Deliveries deliveries;
    private final CircuitBreaker breaker = new CircuitBreaker();

    public Sender(Backend backend, WebhookClient client) {
        this.backend = backend;
        this.client = client;
        this.deliveries = new Deliveries(backend);
    }

    public Verdict send(String messageBody) {
        return whilePending(messageBody, this::attempt);
    }

    /** Marks as failed, if it is still pending, the delivery of a message that reached the dead-letter queue. Returns false to be given it again. */
    public boolean abandon(String messageBody) {
        return whilePending(messageBody, stored -> fail(stored, stored.delivery(), "The queue gave up on it.")).action
                != Verdict.Action.RETRY;
    }

    private Verdict whilePending(String messageBody, Function<Deliveries.Stored, Verdict> work) {
        try {
            try {
                return ifPending(DeliveryTicket.fromBody(messageBody), work);
            } catch (UnreadableDataException e) {
                new Parking(backend.blobs(), backend.telemetry())
                        .park(ParkedKind.QUEUE_MESSAGE, backend.clock().nowMillis(), messageBody.getBytes(UTF_8), e);
                return Verdict.DELETE;
            }
        } catch (RuntimeException e) {
            backend.telemetry().warn("A delivery could not be processed, and will be tried again.", e);
            return Verdict.retryAfter(STORE_RETRY_MILLIS);
        }
    }

    private Verdict ifPending(DeliveryTicket ticket, Function<Deliveries.Stored, Verdict> work) {
        Optional<Deliveries.Stored> found = deliveries.find(ticket.owner(), ticket.deliveryId());
        if (found.isPresent() && ticket.replay() > found.get().delivery().replays()) {
            deliveries.reopen(List.of(found.get()));
            found = deliveries.find(ticket.owner(), ticket.deliveryId());
        }
        if (found.isEmpty() || ticket.replay() < found.get().delivery().replays()) {
            return Verdict.DELETE;
        }
        if (ticket.replay() > found.get().delivery().replays()) {
            return Verdict.retryAfter(STORE_RETRY_MILLIS);
        }
        return switch (found.get().delivery().status()) {
            case PENDING -> work.apply(found.get());
            case FAILED -> Verdict.DEAD_LETTER;
            case DELIVERED, CANCELLED -> Verdict.DELETE;
        };
    }

    private Verdict attempt(Deliveries.Stored stored) {
        Delivery delivery = stored.delivery();
        Subscription subscription = new Subscriptions(backend.rows())
                .find(delivery.owner(), delivery.subscriptionId())
                .orElse(null);
        if (subscription == null) {
            return save(
                    stored,
                    delivery.finished(Delivery.Status.CANCELLED, "The subscription was deleted."),
                    Verdict.DELETE);
        }
        if (!subscription.active()) {
            return fail(stored, delivery, "The subscription was paused.");
        }
        long nowMillis = backend.clock().nowMillis();
        if (nowMillis < delivery.nextAttemptAtMillis()) {
            return Verdict.retryAfter(delivery.nextAttemptAtMillis() - nowMillis);
        }
        long waitedMillis = nowMillis - delivery.queuedAtMillis();
        boolean overdue = waitedMillis
                > backend.settings().retryDelays().stream()
                        .mapToLong(Duration::toMillis)
                        .sum();
        if (breaker.admits(subscription, nowMillis)) {
            return dial(stored, subscription, overdue && delivery.tries() == 0);
        }
        if (overdue) {
            String error = "Not dialled, because the subscriber keeps timing out.";
            return fail(stored, delivery.attempted(new Delivery.Attempt(nowMillis, 0, null, error), 0), error);
        }
        return Verdict.retryAfter(jittered(CircuitBreaker.deferralMillis(waitedMillis)));
    }

    private Verdict dial(Deliveries.Stored stored, Subscription subscription, boolean isOnlyAttempt) {
        Delivery delivery = stored.delivery();
        long startMillis = backend.clock().nowMillis();
        byte[] body = Json.bytes(delivery.event());
        WebhookClient.Answer answer = client.post(
                subscription.callbackUrl(),
                Signatures.headers(delivery.event().id(), body, subscription.secretsAt(startMillis), startMillis),
                body);
        long endMillis = backend.clock().nowMillis();
        breaker.record(subscription, answer.timedOut(), endMillis);
        var attempt = new Delivery.Attempt(startMillis, endMillis - startMillis, answer.statusCode(), answer.error());
        if (answer.isSuccess()) {
            backend.telemetry().record(Metric.DELIVERIES_SUCCEEDED, 1);
            if (delivery.replays() == 0) {
                backend.telemetry()
                        .record(Metric.WEBHOOK_DELAY_MILLIS, Math.max(0, endMillis - delivery.arrivalMillis()));
            }
            return save(
                    stored, delivery.attempted(attempt, 0).finished(Delivery.Status.DELIVERED, null), Verdict.DELETE);
        }
        List<Duration> schedule = backend.settings().retryDelays();
        if (isOnlyAttempt || delivery.tries() >= schedule.size()) {
            return fail(
                    stored,
                    delivery.attempted(attempt, 0),
                    requireNonNullElse(answer.error(), "The subscriber answered " + answer.statusCode() + "."));
        }
        backend.telemetry().record(Metric.DELIVERIES_RETRIED, 1);
        long delayMillis = jittered(schedule.get(delivery.tries()).toMillis());
        return save(stored, delivery.attempted(attempt, endMillis + delayMillis), Verdict.retryAfter(delayMillis));
    }

    private Verdict fail(Deliveries.Stored stored, Delivery delivery, String because) {
        Verdict verdict = save(stored, delivery.finished(Delivery.Status.FAILED, because), Verdict.DEAD_LETTER);
        if (verdict.action == Verdict.Action.DEAD_LETTER) {
            backend.telemetry().record(Metric.DELIVERIES_FAILED, 1);
        }
        return verdict;
    }

    /** If another sender changed the delivery meanwhile, the message comes again and finds what it did. */
    private Verdict save(Deliveries.Stored before, Delivery after, Verdict verdict) {
        return deliveries.replace(before, after) ? verdict : Verdict.retryAfter(STORE_RETRY_MILLIS);
    }

    private long jittered(long millis) {
        return Math.round(millis * (1 + JITTER * (2 * backend.clock().jitter() - 1)));
    }
}
