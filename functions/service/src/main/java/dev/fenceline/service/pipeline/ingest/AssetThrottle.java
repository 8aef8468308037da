package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.AssetKey;

/** A token bucket for each asset, kept as the time at which it will be full again. Thread-safe. */
final class AssetThrottle {
    private static final long TOKEN_MILLIS = 1000 / Limits.REQUESTS_PER_ASSET_SECOND;
    private static final long BURST_MILLIS = Limits.REQUEST_BURST_PER_ASSET * TOKEN_MILLIS;

    private final AssetTimes fullAt = new AssetTimes();

    /** Takes a token for one request, if the asset has one left. */
    boolean admits(AssetKey key, long nowMillis) {
        long beforeMillis = fullAt.of(key)
                .getAndUpdate(fullAtMillis -> nowMillis
                        + owedMillis(fullAtMillis, nowMillis)
                        + (hasToken(fullAtMillis, nowMillis) ? TOKEN_MILLIS : 0));
        return hasToken(beforeMillis, nowMillis);
    }

    private static boolean hasToken(long fullAtMillis, long nowMillis) {
        return owedMillis(fullAtMillis, nowMillis) + TOKEN_MILLIS <= BURST_MILLIS;
    }

    private static long owedMillis(long fullAtMillis, long nowMillis) {
        return AssetTimes.leadMillis(fullAtMillis, nowMillis, BURST_MILLIS);
    }
}
