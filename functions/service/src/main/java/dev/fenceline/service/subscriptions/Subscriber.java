package dev.fenceline.service.subscriptions;

import org.jspecify.annotations.Nullable;

/**
 * A subscription with its health.
 *
 * @param health may be that of a former URL
 */
public record Subscriber(Subscription subscription, Health health) {
    /** Whether any attempt has gone to its present URL. */
    public boolean isTried() {
        return health.urlRevision() == subscription.urlRevision();
    }

    /** Null unless the latest attempt at its present URL failed. */
    public Health.@Nullable Outage outage() {
        return isTried() ? health.outage() : null;
    }

    /** No request may go to it before this time. */
    public long heldUntilMillis() {
        return health.hold().release() >= subscription.releases()
                ? health.hold().untilMillis()
                : 0;
    }
}
