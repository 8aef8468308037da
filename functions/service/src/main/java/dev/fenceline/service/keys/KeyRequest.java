package dev.fenceline.service.keys;

import org.jspecify.annotations.Nullable;

/**
 * What a new key is to be.
 *
 * @param assetId binds an ingest key or a share key to one asset
 * @param fenceId where the asset of a share key is going
 * @param consumer makes a read key a customer's
 */
public record KeyRequest(
        Scope scope,
        @Nullable String assetId,
        @Nullable String fenceId,
        @Nullable String consumer,
        @Nullable String name,
        @Nullable Long expiresAtMillis) {}
