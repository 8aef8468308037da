package dev.fenceline.service.api.assets;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Bounds;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.api.http.NearQuery;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.assets.TrackedAsset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which assets a list shows.
 *
 * @param text part of the id or the name, in lower case
 * @param withExpired whether to show those too that have expired, but still have a track
 */
record AssetFilter(
        @Nullable Bounds view,
        @Nullable NearQuery near,
        @Nullable String text,
        boolean withExpired) {
    static AssetFilter of(Query query) {
        String text = query.get("q");
        return new AssetFilter(
                query.bbox(),
                NearQuery.read(query, AssetSearchProblem.INVALID_NEAR),
                text == null ? null : text.toLowerCase(Locale.ROOT),
                query.flag("expired"));
    }

    /** Whether most assets may fail it, so that a page should look at more than it shows. */
    boolean isNarrow() {
        return view != null || near != null || text != null;
    }

    boolean selects(String id, TrackedAsset asset, @Nullable AssetProfile profile) {
        Ping last = asset.state().lastPing();
        boolean hasTrack = asset.track().hasPings();
        return (last != null || profile != null || (withExpired && hasTrack))
                && (view == null || (last != null && view.contains(last.lon(), last.lat())))
                && (near == null
                        || (last != null
                                && NearestAssets.metersFrom(near, last.lon(), last.lat()) <= near.withinMeters()))
                && (text == null || holdsText(id) || (profile != null && holdsText(profile.name())));
    }

    private boolean holdsText(@Nullable String candidate) {
        return candidate != null && candidate.toLowerCase(Locale.ROOT).contains(requireNonNull(text));
    }
}
