package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Judge;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.Stamps;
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

    static long exactMillis(WorkingAsset asset, Judge judge, long nowMillis) {
        long timerMillis = asset.events.isEmpty()
                ? judge.nextTickMillis(asset.key.asset(), asset.state, asset.timeline())
                : nowMillis;
        long upkeepMillis = Math.min(Piecework.wakeMillis(asset, nowMillis), asset.track.evictAtMillis());
        return Math.min(Math.min(timerMillis, upkeepMillis), unmetEditsMillis(asset));
    }

    /** While the stream lags, the sweeper looks for the asset where it no longer is, so it must wake itself. */
    private static long unmetEditsMillis(WorkingAsset asset) {
        Catalogue catalogue = asset.catalogue();
        boolean isConcerned = asset.inForce().metStamp() < catalogue.stamp()
                && asset.timeline()
                        .hasUnmetEditsFor(asset.state, asset.track.area().inDegrees());
        return isConcerned ? Stamps.millisOf(catalogue.stamp()) + 1 : AssetStore.NEVER;
    }

    /** The stored time may stay early. Moving it costs two more writes, so that waits for a tick or for an earlier timer. */
    static long toStore(long storedMillis, long exactMillis, boolean wasTicked) {
        return wasTicked || exactMillis == AssetStore.NEVER || exactMillis < storedMillis - TOLERANCE_MILLIS
                ? exactMillis
                : storedMillis;
    }

    /** A tombstone outlives the history and the track, so that a resent ping cannot enter again. */
    static long evictAtMillis(WorkingAsset asset, long wakeAtMillis, long nowMillis, Settings settings) {
        if (wakeAtMillis != AssetStore.NEVER || asset.standing.hasProfile()) {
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
