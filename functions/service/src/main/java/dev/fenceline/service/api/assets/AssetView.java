package dev.fenceline.service.api.assets;

import dev.fenceline.formats.value.Times;
import dev.fenceline.service.codec.TrackedAsset;
import dev.fenceline.service.port.AssetStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An asset as the API shows it. */
record AssetView(
        String id, Position position, String lastSeenAt, List<Inside> fences, long latePings, long skippedEnters) {
    record Position(
            double lat, double lng, String ts, @Nullable Double accuracy) {}

    record Inside(String fenceId, String since) {}

    /** Empty for the tombstone of an expired or removed asset. */
    static Optional<AssetView> of(AssetStore.Item item) {
        TrackedAsset asset = TrackedAsset.fromBytes(item.state());
        return Optional.ofNullable(asset.state().lastPing())
                .map(ping -> new AssetView(
                        item.key().asset(),
                        new Position(
                                ping.lat(),
                                ping.lon(),
                                Times.iso(ping.timeMillis()),
                                ping.accuracyMeters() > 0 ? ping.accuracyMeters() : null),
                        Times.iso(asset.pingArrivalMillis()),
                        asset.state().stays().stream()
                                .map(stay -> new Inside(stay.fenceId(), Times.iso(stay.sinceMillis())))
                                .toList(),
                        asset.latePings(),
                        asset.state().skippedEnters()));
    }
}
