package dev.fenceline.service.assets;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.AssetIds;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.stores.Backoff;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads asset items, asking again a few times for what the store leaves unread. */
public final class AssetReader {
    /** A key that is neither found nor unread has no item. */
    public record Items(Map<AssetKey, AssetStore.Item> found, Set<AssetKey> unread) {}

    private final AssetStore assets;
    private final ServiceClock clock;

    public AssetReader(AssetStore assets, ServiceClock clock) {
        this.assets = assets;
        this.clock = clock;
    }

    public Items read(List<AssetKey> keys) {
        Map<AssetKey, AssetStore.Item> found = new HashMap<>(2 * keys.size());
        List<AssetKey> unread = Backoff.drain(clock, keys, left -> {
            AssetStore.Read read = assets.read(left);
            read.found().forEach(item -> found.put(item.key(), item));
            return read.unread();
        });
        return new Items(found, Set.copyOf(unread));
    }

    /**
     * Those of the assets that have an item.
     *
     * @throws StoreUnavailableException unless all could be read
     */
    public Map<AssetKey, TrackedAsset> readAll(List<AssetKey> keys) {
        Items items = read(keys);
        if (!items.unread.isEmpty()) {
            throw new StoreUnavailableException("Some assets could not be read.");
        }
        return items.found.values().stream().collect(Collectors.toMap(AssetStore.Item::key, TrackedAsset::of));
    }

    /** {@link TrackedAsset#NEW} if it has no item. */
    public TrackedAsset get(AssetKey key) {
        return readAll(List.of(key)).getOrDefault(key, TrackedAsset.NEW);
    }

    public boolean anyIdStartsWith(String owner, String prefix) {
        return AssetIds.anyStartsWith(assets, owner, prefix);
    }

    public Page<String> ids(String owner, Paging paging) {
        return Page.of(
                assets.listIds(owner, requireNonNullElse(paging.after(), ""), paging.limit() + 1),
                paging.limit(),
                id -> id);
    }
}
