package dev.fenceline.service.keys;

import dev.fenceline.formats.value.Problem;
import org.jspecify.annotations.Nullable;

/** What the holder of a key may see and do. */
public sealed interface Access {
    /** The scope that the API shows for the key. */
    Scope scope();

    /** Everything. */
    record Admin() implements Access {
        @Override
        public Scope scope() {
            return Scope.ADMIN;
        }
    }

    /** Reads all of its owner's data. */
    record Reader() implements Access {
        @Override
        public Scope scope() {
            return Scope.READ;
        }
    }

    /** Reads only what concerns one consumer, and only by routes that take a {@link Visibility}. */
    record Customer(String consumer) implements Access {
        @Override
        public Scope scope() {
            return Scope.READ;
        }
    }

    /**
     * Sends pings.
     *
     * @param assetId the only asset that it may report, if it is bound to one
     */
    record Ingest(@Nullable String assetId) implements Access {
        @Override
        public Scope scope() {
            return Scope.INGEST;
        }
    }

    /** Follows one asset until it is at one fence. */
    record Share(String assetId, String fenceId) implements Access {
        @Override
        public Scope scope() {
            return Scope.SHARE;
        }
    }

    /** @throws Problem if the scope cannot be narrowed in that way */
    static Access of(Scope scope, @Nullable String assetId, @Nullable String fenceId, @Nullable String consumer) {
        if (assetId != null && scope != Scope.INGEST && scope != Scope.SHARE) {
            throw new Problem(
                    KeyProblem.ASSET_NEEDS_INGEST_SCOPE,
                    "asset_id",
                    "Only an ingest key or a share key can be bound to an asset.");
        }
        if (fenceId != null && scope != Scope.SHARE) {
            throw new Problem(
                    KeyProblem.FENCE_NEEDS_SHARE_SCOPE, "fence_id", "Only a share key can be bound to a fence.");
        }
        if (consumer != null && scope != Scope.READ) {
            throw new Problem(
                    KeyProblem.CONSUMER_NEEDS_READ_SCOPE, "consumer", "Only a read key can be bound to a consumer.");
        }
        return switch (scope) {
            case ADMIN -> new Admin();
            case READ -> consumer == null ? new Reader() : new Customer(consumer);
            case INGEST -> new Ingest(assetId);
            case SHARE -> {
                if (assetId == null || fenceId == null) {
                    throw new Problem(
                            KeyProblem.INVALID_SHARE,
                            assetId == null ? "asset_id" : "fence_id",
                            "A share key needs asset_id and fence_id.");
                }
                yield new Share(assetId, fenceId);
            }
        };
    }

    /** Whether it may use a route that needs this scope and knows nothing of narrower keys. */
    default boolean covers(Scope needed) {
        return !(this instanceof Customer) && scope().covers(needed);
    }
}
