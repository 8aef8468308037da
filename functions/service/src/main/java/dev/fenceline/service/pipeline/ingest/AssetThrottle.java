package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.AssetKey;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** What one instance remembers of the assets that it has just heard from: a token bucket each. Thread-safe. */
public final class AssetThrottle {
    public static final int MAX_ASSETS = 50_000;

    private static final long TOKEN_MILLIS = 1000 / Limits.REQUESTS_PER_ASSET_SECOND;
    private static final long BURST_MILLIS = Limits.REQUEST_BURST_PER_ASSET * TOKEN_MILLIS;

    private static final class Recent {
        /** The bucket is kept as the time at which it will be full again. */
        long fullAtMillis;

        long nextStampMillis;
    }

    /** Least recently heard first. Forgetting an asset only refills its bucket. */
    private final Map<AssetKey, Recent> assets = new LinkedHashMap<>(1024, 0.75f, true);

    /** Takes a token for one request, if the asset has one left. */
    public synchronized boolean admits(AssetKey key, long nowMillis) {
        Recent recent = recent(key, nowMillis);
        long owedMillis = lead(recent.fullAtMillis, nowMillis);
        boolean admitted = owedMillis + TOKEN_MILLIS <= BURST_MILLIS;
        recent.fullAtMillis = nowMillis + owedMillis + (admitted ? TOKEN_MILLIS : 0);
        return admitted;
    }

    /**
     * The first of {@code count} consecutive milliseconds for pings that have no time. They run ahead of the clock, so
     * a request that follows at once starts after them, or its pings would be late.
     */
    synchronized long firstStampMillis(AssetKey key, int count, long nowMillis) {
        Recent recent = recent(key, nowMillis);
        long firstMillis = nowMillis + lead(recent.nextStampMillis, nowMillis);
        recent.nextStampMillis = firstMillis + count;
        return firstMillis;
    }

    public synchronized int rememberedAssets() {
        return assets.size();
    }

    /** Bounded, so that a clock that is set back shuts no asset out. */
    private static long lead(long timeMillis, long nowMillis) {
        return Math.min(Math.max(0, timeMillis - nowMillis), BURST_MILLIS);
    }

    private Recent recent(AssetKey key, long nowMillis) {
        Recent recent = assets.get(key);
        if (recent == null) {
            makeRoom(nowMillis);
            recent = new Recent();
            assets.put(key, recent);
        }
        return recent;
    }

    private void makeRoom(long nowMillis) {
        for (Iterator<Recent> eldest = assets.values().iterator(); eldest.hasNext(); ) {
            Recent recent = eldest.next();
            if (assets.size() < MAX_ASSETS && Math.max(recent.fullAtMillis, recent.nextStampMillis) > nowMillis) {
                return;
            }
            eldest.remove();
        }
    }
}
