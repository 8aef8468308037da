package dev.fenceline.service.api.assets;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.assets.TrackedAsset;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An asset as the API shows it. */
record AssetView(
        String id,
        @Nullable String name,
        List<String> tags,
        @Nullable RawValue eventData,
        @Nullable Double maxSpeedKph,
        @Nullable Long offlineAfterSeconds,
        @Nullable Position position,
        @Nullable String lastSeenAt,
        List<Inside> fences,
        boolean offline,
        boolean settled,
        long latePings,
        long tooOldPings,
        long strayPings,
        int waitingPings,
        long skippedEnters,
        @Nullable Refusal lastRefusal) {
    record Position(
            double lat, double lng, String ts, @Nullable Double accuracy) {
        static Position of(Ping ping) {
            return new Position(
                    ping.lat(),
                    ping.lon(),
                    Times.iso(ping.timeMillis()),
                    ping.accuracyMeters() > 0 ? ping.accuracyMeters() : null);
        }
    }

    record Inside(String fenceId, String fenceName, String since) {}

    record Refusal(String at, String code, String reason) {}

    /** @param profile as it was last set, which the asset's item may not show yet */
    static AssetView of(String id, TrackedAsset asset, AssetProfile profile, UnaryOperator<String> fenceName) {
        AssetState state = asset.state();
        Ping last = state.lastPing();
        String data = profile.eventData();
        TrackedAsset.LastRefusal refusal = asset.lastRefusal();
        return new AssetView(
                id,
                profile.name(),
                profile.tags(),
                data == null ? null : new RawValue(data),
                profile.maxSpeedKph(),
                profile.offlineAfterSeconds(),
                last == null ? null : Position.of(last),
                last == null ? null : Times.iso(state.heardAtMillis()),
                state.stays().stream()
                        .map(stay -> new Inside(
                                stay.fenceId(), fenceName.apply(stay.fenceId()), Times.iso(stay.sinceMillis())))
                        .toList(),
                state.isOffline(),
                asset.past().correction().isSettled(),
                asset.latePings(),
                asset.tooOldPings(),
                state.strayPings(),
                state.waitingPings().size(),
                state.skippedEnters(),
                refusal == null ? null : new Refusal(Times.iso(refusal.atMillis()), refusal.code(), refusal.reason()));
    }
}
