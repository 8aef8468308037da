package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.service.port.AssetKey;

/** Gives times to pings that were sent without one. Thread-safe. */
final class ArrivalStamps {
    private static final long MAX_LEAD_MILLIS = 10_000;

    private final AssetTimes nextStamp = new AssetTimes();

    /**
     * The first of {@code count} consecutive milliseconds. They run ahead of the clock, so a request that follows at once
     * starts after them, or its pings would be late.
     */
    long firstMillis(AssetKey key, int count, long nowMillis) {
        long endMillis = nextStamp
                .of(key)
                .updateAndGet(nextMillis ->
                        nowMillis + AssetTimes.leadMillis(nextMillis, nowMillis, MAX_LEAD_MILLIS) + count);
        return endMillis - count;
    }
}
