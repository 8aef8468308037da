package dev.fenceline.service.delivery;

import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.subscriptions.Subscription;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One event on its way to one subscription.
 *
 * @param attempts the most recent, oldest first
 * @param error why it failed or was cancelled
 */
public record Delivery(
        String id,
        String subscriptionId,
        StoredEvent event,
        long arrivalMillis,
        Status status,
        Round round,
        List<Attempt> attempts,
        @Nullable String error) {
    private static final int MAX_ATTEMPTS_KEPT = 20;

    /** Stored by position, so add new ones at the end. */
    public enum Status {
        PENDING,
        DELIVERED,
        FAILED,
        /** Its subscription was deleted first. */
        CANCELLED,
        /** It failed, and its owner chose not to replay it. */
        DISMISSED
    }

    /**
     * One pass through the retry schedule. Each replay begins another.
     *
     * @param replay 0 for the first
     * @param tries how much of the schedule it has used
     * @param nextAttemptAtMillis 0 unless it has been told to wait
     * @param release the subscription's count of releases when the wait was set; a later release ends the wait
     */
    public record Round(int replay, long queuedAtMillis, int tries, long nextAttemptAtMillis, int release) {
        static Round begun(int replay, long nowMillis) {
            return new Round(replay, nowMillis, 0, 0, 0);
        }
    }

    /**
     * Has a status code or an error.
     *
     * @param url null for the event bus, and before format version 3. It may be a credential.
     */
    public record Attempt(
            long atMillis,
            long durationMillis,
            @Nullable Integer statusCode,
            @Nullable String error,
            @Nullable String url) {
        Attempt to(@Nullable String otherUrl) {
            return new Attempt(atMillis, durationMillis, statusCode, error, otherUrl);
        }

        @Override
        public String toString() {
            return "attempt at " + atMillis + ": " + (error == null ? statusCode : error);
        }
    }

    public static Delivery queued(
            String id, String subscriptionId, StoredEvent event, long arrivalMillis, long nowMillis) {
        return new Delivery(
                id, subscriptionId, event, arrivalMillis, Status.PENDING, Round.begun(0, nowMillis), List.of(), null);
    }

    public String owner() {
        return event.key().owner();
    }

    public boolean isPending() {
        return status == Status.PENDING;
    }

    public boolean isDue(Subscription subscription, long nowMillis) {
        return nowMillis >= round.nextAttemptAtMillis || subscription.releases() > round.release;
    }

    public DeliveryTicket ticket() {
        return new DeliveryTicket(owner(), id, subscriptionId, event.key().asset(), round.replay);
    }

    public Delivery attempted(Attempt attempt) {
        List<Attempt> kept = new ArrayList<>(
                attempts.subList(Math.max(0, attempts.size() + 1 - MAX_ATTEMPTS_KEPT), attempts.size()));
        kept.add(attempt);
        return new Delivery(id, subscriptionId, event, arrivalMillis, status, round, List.copyOf(kept), error);
    }

    public Delivery waiting(int tries, long untilMillis, Subscription subscription) {
        return with(
                status,
                new Round(round.replay, round.queuedAtMillis, tries, untilMillis, subscription.releases()),
                error);
    }

    public Delivery finished(Status as, @Nullable String because) {
        return with(as, Round.begun(round.replay, round.queuedAtMillis), because);
    }

    /** Pending again, as its next replay. */
    public Delivery reopened(long nowMillis) {
        return with(Status.PENDING, Round.begun(round.replay + 1, nowMillis), null);
    }

    private Delivery with(Status newStatus, Round newRound, @Nullable String newError) {
        return new Delivery(id, subscriptionId, event, arrivalMillis, newStatus, newRound, attempts, newError);
    }
}
