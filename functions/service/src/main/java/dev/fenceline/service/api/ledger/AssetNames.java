package dev.fenceline.service.api.ledger;

import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.profiles.Profiles;
import dev.fenceline.service.visits.VisitLists;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of the assets in a bill. A removed asset has no profile, but its last events still name it. A customer gets only the names that its own events gave. */
public final class AssetNames {
    /** Each costs a read of its own. */
    private static final int MAX_GONE_ASSETS = 500;

    private static final int LAST_EVENTS = 5;

    private final Profiles profiles;
    private final AssetReader assets;
    private final History history;

    public AssetNames(Profiles profiles, AssetReader assets, History history) {
        this.profiles = profiles;
        this.assets = assets;
        this.history = history;
    }

    /** What one request has looked up. */
    final class Lookup {
        private final Visibility visibility;
        private final Map<String, Optional<String>> names = new ConcurrentHashMap<>();
        private int goneAssets;

        private Lookup(Visibility visibility) {
            this.visibility = visibility;
        }

        /** Takes each visit that is listed or summed, by arrival. */
        void note(VisitLists.Listed visit) {
            if (visibility.isRedacted() && visit.toldAssetName() != null) {
                names.put(visit.view().assetId(), Optional.of(visit.toldAssetName()));
            }
        }

        void load(Stream<String> assetIds) {
            if (visibility.isRedacted()) {
                return;
            }
            List<AssetKey> keys = assetIds.distinct()
                    .filter(id -> !names.containsKey(id))
                    .map(id -> new AssetKey(visibility.owner(), id))
                    .toList();
            Map<AssetKey, AssetProfile> found = profiles.findAll(keys);
            found.forEach((key, profile) -> names.put(key.asset(), Optional.ofNullable(profile.name())));
            List<AssetKey> others =
                    keys.stream().filter(key -> !found.containsKey(key)).toList();
            Map<AssetKey, TrackedAsset> states = assets.readAll(others);
            for (AssetKey key : others) {
                boolean isGone =
                        !states.getOrDefault(key, TrackedAsset.NEW).state().isTracked();
                names.put(key.asset(), isGone && goneAssets++ < MAX_GONE_ASSETS ? lastNameOf(key) : Optional.empty());
            }
        }

        /** Null if it has no name, or was not loaded. Any thread may ask. */
        @Nullable
        String nameOf(String assetId) {
            return names.getOrDefault(assetId, Optional.empty()).orElse(null);
        }
    }

    Lookup lookup(Visibility visibility) {
        return new Lookup(visibility);
    }

    private Optional<String> lastNameOf(AssetKey key) {
        var newestFirst = new History.Filter(key.asset(), null, null, 0, Long.MAX_VALUE, true);
        return history.page(Visibility.allOf(key.owner()), newestFirst, new Paging(LAST_EVENTS, null)).items().stream()
                .map(row ->
                        StoredEvent.fromBytes(key.owner(), row.value()).asset().name())
                .filter(Objects::nonNull)
                .findFirst();
    }
}
