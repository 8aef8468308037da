package dev.fenceline.service.keys;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a key: its hash, never the key itself. Nulls are left out, so that during a deploy the functions of
 * an earlier release still read a key that uses nothing new.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ApiKey(
        String id,
        String owner,
        Scope scope,
        @Nullable String assetId,
        @Nullable String fenceId,
        @Nullable String consumer,
        @Nullable String name,
        String sha256Hex,
        long createdAtMillis,
        @Nullable Long expiresAtMillis) {
    public Access access() {
        return Access.of(scope, assetId, fenceId, consumer);
    }

    Caller holder() {
        return new Caller(owner, id, name, access());
    }

    boolean hasExpiredBy(long nowMillis) {
        return expiresAtMillis != null && expiresAtMillis <= nowMillis;
    }
}
