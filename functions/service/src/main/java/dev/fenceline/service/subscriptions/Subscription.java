package dev.fenceline.service.subscriptions;

import dev.fenceline.engine.EventType;
import dev.fenceline.service.codec.StoredEvent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A null selector selects everything.
 *
 * @param formerSecrets newest first
 */
public record Subscription(
        String id,
        String callbackUrl,
        String secret,
        List<FormerSecret> formerSecrets,
        @Nullable String fenceId,
        @Nullable String consumer,
        @Nullable List<EventType> eventTypes,
        boolean active,
        long createdAtMillis,
        long updatedAtMillis) {

    /** Still signs, beside the current secret, until its time is up. */
    public record FormerSecret(String secret, long untilMillis) {}

    /** Whether or not it is active: a paused subscription's events are kept as failed deliveries. */
    public boolean selects(StoredEvent event) {
        return (fenceId == null || fenceId.equals(event.transition().fenceId()))
                && (consumer == null || event.fence().consumers().contains(consumer))
                && (eventTypes == null || eventTypes.contains(event.transition().type()));
    }

    /** The current secret first. */
    public List<String> secretsAt(long nowMillis) {
        return Stream.concat(
                        Stream.of(secret),
                        formerSecrets.stream()
                                .filter(former -> nowMillis < former.untilMillis)
                                .map(FormerSecret::secret))
                .toList();
    }

    /** Leaves out the secrets and the URL. */
    @Override
    public String toString() {
        return id;
    }
}
