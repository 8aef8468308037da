package dev.fenceline.service.ledger;

import dev.fenceline.service.Backend;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Backoff;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asset items as read. A key that is neither found nor unread has no item. */
public record AssetItems(Map<AssetKey, AssetStore.Item> found, Set<AssetKey> unread) {
    /** Asks again, a few times, for what the store leaves unread. */
    public static AssetItems read(Backend backend, List<AssetKey> keys) {
        Map<AssetKey, AssetStore.Item> found = new HashMap<>();
        List<AssetKey> unread = Backoff.drain(backend.clock(), keys, left -> {
            AssetStore.Read read = backend.assets().read(left);
            read.found().forEach(item -> found.put(item.key(), item));
            return read.unread();
        });
        return new AssetItems(found, Set.copyOf(unread));
    }
}
