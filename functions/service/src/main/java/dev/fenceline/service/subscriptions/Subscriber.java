package dev.fenceline.service.subscriptions;

import org.jspecify.annotations.Nullable;

/**
 * A subscription with its health.
 *
 * @param outage null unless the latest attempt failed
 */
public record Subscriber(
        Subscription subscription, @Nullable SubscriptionOutage outage) {}
