package dev.fenceline.service.audit;

import org.jspecify.annotations.Nullable;

/**
 * Who writes.
 *
 * @param keyId null for an operator's command that writes straight to the store
 */
public record Actor(
        String owner, @Nullable String keyId, @Nullable String keyName) {}
