package dev.fenceline.service.keys;

import org.jspecify.annotations.Nullable;

/**
 * What a new key is to be.
 *
 * @param assetId binds an ingest key to one asset
 * @param consumer makes a read key a customer's
 */
public record KeyRequest(
        Scope scope,
        @Nullable String assetId,
        @Nullable String consumer,
        @Nullable String name,
        @Nullable Long expiresAtMillis) {}
