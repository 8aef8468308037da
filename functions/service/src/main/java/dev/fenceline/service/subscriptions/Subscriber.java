package dev.fenceline.service.subscriptions;

import dev.fenceline.service.codec.Subscription;
import dev.fenceline.service.codec.SubscriptionOutage;
import org.jspecify.annotations.Nullable;

/**
 * A subscription with its health.
 *
 * @param outage null unless the latest attempt failed
 */
public record Subscriber(
        Subscription subscription, @Nullable SubscriptionOutage outage) {}
