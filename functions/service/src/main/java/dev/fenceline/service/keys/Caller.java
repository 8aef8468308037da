package dev.fenceline.service.keys;

import dev.fenceline.service.audit.Actor;
import org.jspecify.annotations.Nullable;

/** The holder of a valid key. */
public record Caller(String owner, String keyId, @Nullable String keyName, Access access) {
    public Scope scope() {
        return access.scope();
    }

    /** The only asset that an ingest key may report, if it is bound to one. */
    public @Nullable String assetId() {
        return access instanceof Access.Ingest ingest ? ingest.assetId() : null;
    }

    public Actor actor() {
        return new Actor(owner, keyId, keyName);
    }
}
