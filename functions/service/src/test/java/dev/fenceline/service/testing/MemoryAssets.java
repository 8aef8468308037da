package dev.fenceline.service.testing;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Asset items, and the log of their outboxes. */
public final class MemoryAssets implements AssetStore {
    private final Map<AssetKey, Item> items = new LinkedHashMap<>();
    private final Map<AssetKey, Item> replaced = new HashMap<>();
    private final List<byte[]> outboxes = new ArrayList<>();

    @Override
    public synchronized Read read(Collection<AssetKey> keys) {
        return new Read(keys.stream().map(items::get).filter(Objects::nonNull).toList(), List.of());
    }

    @Override
    public synchronized List<WriteResult> write(List<Write> writes) {
        return writes.stream().map(this::write).toList();
    }

    private WriteResult write(Write write) {
        if (version(write.item().key()) != write.item().version() - 1) {
            return WriteResult.CONFLICT;
        }
        replaced.put(
                write.item().key(), items.put(write.item().key(), write.item().encoded()));
        if (write.outbox() != null) {
            outboxes.add(write.outbox());
        }
        return WriteResult.WRITTEN;
    }

    @Override
    public synchronized List<String> listIds(String owner, String afterAsset, int limit) {
        return items.keySet().stream()
                .filter(key -> key.owner().equals(owner))
                .map(AssetKey::asset)
                .filter(id -> Utf8Order.ORDER.compare(id, afterAsset) > 0)
                .sorted(Utf8Order.ORDER)
                .limit(limit)
                .toList();
    }

    @Override
    public void forEachDue(long nowMillis, Predicate<List<AssetKey>> page) {
        List<AssetKey> due;
        synchronized (this) {
            due = items.values().stream()
                    .filter(item -> item.wakeAtMillis() <= nowMillis)
                    .map(Item::key)
                    .toList();
        }
        int from = 0;
        while (from < due.size() && page.test(due.subList(from, Math.min(from + 100, due.size())))) {
            from += 100;
        }
    }

    /** As a replica that lacks the last write of each. */
    public synchronized Read readStale(Collection<AssetKey> keys) {
        return new Read(
                keys.stream().map(replaced::get).filter(Objects::nonNull).toList(), List.of());
    }

    /** 0 if there is no item. */
    public synchronized long version(AssetKey key) {
        return items.containsKey(key) ? items.get(key).version() : 0;
    }

    public synchronized List<byte[]> outboxesFrom(int offset) {
        return List.copyOf(outboxes.subList(offset, outboxes.size()));
    }
}
