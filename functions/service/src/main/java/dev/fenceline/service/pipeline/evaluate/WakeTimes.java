package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** When an asset's item is next ticked, and when the store may evict it. */
final class WakeTimes {
    static final Duration MIN_TOMBSTONE_LIFE = Duration.ofDays(30);

    /** A timer that is earlier by less than this is not worth moving the asset in the index for. */
    private static final long TOLERANCE_MILLIS = 2_000;

    /** For the rows of a track, which the store may evict days late. */
    private static final Duration TRACK_SLACK = Duration.ofDays(7);

    private WakeTimes() {}

    static long exactMillis(WorkingAsset asset, Judge judge, FenceSet fences, long nowMillis) {
        long timerMillis = judge.nextTickMillis(asset.key.asset(), asset.state, fences);
        return Math.min(timerMillis, Math.min(Chores.wakeMillis(asset, nowMillis), asset.track.evictAtMillis()));
    }

    /** The stored time may stay early. Moving it costs two more writes, so that waits for a tick or for an earlier timer. */
    static long toStore(long storedMillis, long exactMillis, boolean wasTicked) {
        return wasTicked || exactMillis == AssetStore.NEVER || exactMillis < storedMillis - TOLERANCE_MILLIS
                ? exactMillis
                : storedMillis;
    }

    /** A tombstone outlives the history and the track, so that a resent ping cannot enter again. */
    static long evictAtMillis(WorkingAsset asset, long wakeAtMillis, long nowMillis, Settings settings) {
        if (wakeAtMillis != AssetStore.NEVER || asset.profileVersion != 0) {
            return AssetStore.NEVER;
        }
        return nowMillis
                + Collections.max(List.of(
                                MIN_TOMBSTONE_LIFE,
                                settings.historyRetention(),
                                settings.trackRetention().plus(TRACK_SLACK)))
                        .toMillis();
    }
}
