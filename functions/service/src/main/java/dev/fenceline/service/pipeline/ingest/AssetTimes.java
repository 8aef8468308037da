package dev.fenceline.service.pipeline.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.service.port.AssetKey;
import java.util.concurrent.atomic.AtomicLong;

/** One time for each asset that this instance has lately heard from. An asset may be forgotten at any moment. Thread-safe. */
final class AssetTimes {
    static final int MAX_ASSETS = 50_000;

    /** Evicts on the caller's thread, because Lambda freezes all others between requests. */
    private final Cache<AssetKey, AtomicLong> times = Caffeine.newBuilder()
            .maximumSize(MAX_ASSETS)
            .executor(Runnable::run)
            .build();

    /** Epoch milliseconds, and 0 for an asset that is new or forgotten. */
    AtomicLong of(AssetKey key) {
        return times.get(key, unused -> new AtomicLong());
    }

    long size() {
        return times.estimatedSize();
    }

    /** How far a time is ahead of the clock. Bounded, so that a clock that is set back shuts no asset out. */
    static long leadMillis(long timeMillis, long nowMillis, long maxMillis) {
        return Math.min(Math.max(0, timeMillis - nowMillis), maxMillis);
    }
}
