package dev.fenceline.service.delivery;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.codec.DeliveryTicket;
import dev.fenceline.service.codec.StoredEvent;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One event on its way to one subscription.
 *
 * @param replays how often it has been replayed; each replay starts the retry schedule anew
 * @param tries attempts since it was queued or last replayed
 * @param attempts the most recent, oldest first
 * @param error why it failed or was cancelled
 */
public record Delivery(
        String id,
        String owner,
        String subscriptionId,
        Event event,
        Status status,
        long arrivalMillis,
        int replays,
        long queuedAtMillis,
        int tries,
        long nextAttemptAtMillis,
        List<Attempt> attempts,
        @Nullable String error) {
    private static final int MAX_ATTEMPTS_KEPT = 20;

    public enum Status {
        PENDING,
        DELIVERED,
        FAILED,
        /** Its subscription was deleted first. */
        CANCELLED
    }

    /** Has a status code or an error. */
    public record Attempt(
            long atMillis,
            long durationMillis,
            @Nullable Integer statusCode,
            @Nullable String error) {}

    /** Ids sort by sequence, so a backlog is replayed in each asset's order. */
    public static Delivery of(StoredEvent stored, long arrivalMillis, String subscriptionId, long nowMillis) {
        Event event = Event.of(stored);
        String id = "dlv_" + HexFormat.of().toHexDigits(event.sequence(), 12)
                + Ids.derive(subscriptionId, event.id()).substring(0, 24);
        return new Delivery(
                id,
                stored.key().owner(),
                subscriptionId,
                event,
                Status.PENDING,
                arrivalMillis,
                0,
                nowMillis,
                0,
                0,
                List.of(),
                null);
    }

    public DeliveryTicket ticket(int replay) {
        return new DeliveryTicket(owner, id, subscriptionId, event.assetId(), replay);
    }

    public Delivery attempted(Attempt attempt, long retryAtMillis) {
        List<Attempt> kept = Stream.concat(
                        attempts.stream().skip(Math.max(0, attempts.size() + 1 - MAX_ATTEMPTS_KEPT)),
                        Stream.of(attempt))
                .toList();
        return new Delivery(
                id,
                owner,
                subscriptionId,
                event,
                status,
                arrivalMillis,
                replays,
                queuedAtMillis,
                tries + 1,
                retryAtMillis,
                kept,
                error);
    }

    public Delivery finished(Status as, @Nullable String because) {
        return new Delivery(
                id,
                owner,
                subscriptionId,
                event,
                as,
                arrivalMillis,
                replays,
                queuedAtMillis,
                tries,
                0,
                attempts,
                because);
    }

    Delivery reopened(int replay, long nowMillis) {
        return new Delivery(
                id,
                owner,
                subscriptionId,
                event,
                Status.PENDING,
                arrivalMillis,
                replay,
                nowMillis,
                0,
                0,
                attempts,
                null);
    }
}
