package dev.fenceline.service.api.assets;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.geometry.Distances;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.api.http.NearQuery;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Picks one page of assets, in order of distance and then id, and holds no more than that page while it looks. */
final class NearestAssets {
    /** @param distanceMeters to the centimetre */
    record Found(@JsonUnwrapped AssetView asset, double distanceMeters) {
        String position() {
            return String.format(Locale.ROOT, "%010d %s", Math.round(100 * distanceMeters), asset.id());
        }
    }

    private record Kept(Found found, int bytes) {}

    private final NearQuery near;
    private final Paging paging;
    private final NavigableMap<String, Kept> byPosition = new TreeMap<>();
    private long keptBytes;

    /** The position of the nearest asset that did not fit. Nothing beyond it may join the page. */
    private @Nullable String firstLeftOut;

    NearestAssets(NearQuery near, Paging paging) {
        this.near = near;
        this.paging = paging;
    }

    /** To the centimetre. */
    static double metersFrom(NearQuery near, double lon, double lat) {
        var point = new Ping(near.point().lon(), near.point().lat(), 0, 0);
        return Math.round(100 * Distances.meters(point, new Ping(lon, lat, 0, 0))) / 100.0;
    }

    /** @param asset one that has a position */
    void offer(AssetView asset) {
        AssetView.Position place = requireNonNull(asset.position());
        var found = new Found(asset, metersFrom(near, place.lng(), place.lat()));
        String position = found.position();
        if (position.compareTo(requireNonNullElse(paging.after(), "")) <= 0
                || (firstLeftOut != null && position.compareTo(firstLeftOut) > 0)) {
            return;
        }
        var kept = new Kept(found, Json.bytes(found).length);
        byPosition.put(position, kept);
        keptBytes += kept.bytes;
        while (byPosition.size() > paging.limit() || (keptBytes > Limits.PAGE_BYTES && byPosition.size() > 1)) {
            Map.Entry<String, Kept> farthest = byPosition.pollLastEntry();
            keptBytes -= farthest.getValue().bytes;
            firstLeftOut = farthest.getKey();
        }
    }

    Page<Found> page() {
        return new Page<>(
                byPosition.values().stream().map(Kept::found).toList(),
                firstLeftOut == null ? null : byPosition.lastKey());
    }
}
