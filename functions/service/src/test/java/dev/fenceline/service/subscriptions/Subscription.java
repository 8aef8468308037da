package dev.fenceline.service.subscriptions;

import dev.fenceline.engine.EventType;
import java.util.List;

/** A subscription as format version 1 stored it, which is how the simulation stores its own. */
public record Subscription(
        String id,
        String callbackUrl,
        String secret,
        List<String> formerSecrets,
        String fenceId,
        String consumer,
        List<EventType> eventTypes,
        boolean active,
        long createdAtMillis,
        long updatedAtMillis) {}
