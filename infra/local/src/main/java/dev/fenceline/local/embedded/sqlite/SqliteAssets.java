package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.AssetStore.Item;
import dev.fenceline.service.port.AssetStore.Write;
import dev.fenceline.service.port.Payload;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Asset items on disk. An outbox goes into a log, in the transaction that writes its item. */
final class SqliteAssets {
    private static final int DUE_PAGE_ASSETS = 1_000;
    private static final int KEYS_WORTH_SORTING = 1_000;

    enum Way {
        /** Into its row, if that has the version before. */
        OVER_PREVIOUS,
        /** Into its row. The version is known to follow the last write's, which may not have been saved. */
        OVER_EARLIER,
        /** The same, but into the journal, for an item whose times are those of its row. */
        JOURNALED
    }

    record Change(Write write, Way way) {}

    private record Placed(long rowId, AssetKey key) {}

    private record Due(long wakeAtMillis, AssetKey key) {}

    private final Database database;
    private final SqliteLog outboxes;
    private final Journal journal;
    private boolean isRecovered;

    SqliteAssets(Database database, SqliteLog outboxes) {
        this.database = database;
        this.outboxes = outboxes;
        journal = new Journal(database, "asset_journal");
    }

    /** Saving an item leaves its copies there, and they do no harm. */
    Journal journal() {
        recover();
        return journal;
    }

    /** Saves what an earlier process left in the journal. Not before the first use, so that a full disk cannot prevent a start. */
    private synchronized void recover() {
        if (!isRecovered) {
            journal.forEach(packed -> saveStates(unpack(packed)));
            isRecovered = true;
        }
    }

    List<Item> read(Collection<AssetKey> keys) {
        recover();
        return database.read(sql -> {
            List<Item> found = new ArrayList<>();
            for (AssetKey key : keys) {
                sql.one(
                                "SELECT version, state, wake_at, evict_at FROM assets WHERE owner = ? AND asset = ?",
                                row -> new Item(key, row.getLong(1), row.getBytes(2), row.getLong(3), row.getLong(4)),
                                key.owner(),
                                key.asset())
                        .ifPresent(found::add);
            }
            return found;
        });
    }

    /** Tells by position which were written. */
    List<Boolean> write(List<Change> changes) {
        if (changes.isEmpty()) {
            return List.of();
        }
        recover();
        List<Item> journaled = changes.stream()
                .filter(change -> change.way == Way.JOURNALED)
                .map(change -> change.write.item())
                .toList();
        byte[] packed = pack(journaled);
        return database.write(sql -> {
            if (!journaled.isEmpty()) {
                journal.append(sql, packed);
            }
            List<Boolean> outcomes = new ArrayList<>();
            Map<String, List<Payload>> published = new LinkedHashMap<>();
            for (Change change : changes) {
                Item item = change.write.item();
                boolean written = change.way == Way.JOURNALED
                        || put(sql, item, change.way == Way.OVER_EARLIER ? 1 : item.version() - 1);
                outcomes.add(written);
                byte[] outbox = change.write.outbox();
                if (written && outbox != null) {
                    published
                            .computeIfAbsent(item.key().owner(), owner -> new ArrayList<>())
                            .add(new Payload.Encoded(outbox));
                }
            }
            outboxes.insert(sql, published);
            return outcomes;
        });
    }

    /** Neighbours share a page, so that saving in this order writes each page once. */
    List<AssetKey> inFileOrder(List<AssetKey> keys) {
        if (keys.size() < KEYS_WORTH_SORTING) {
            return keys;
        }
        List<Placed> placed = new ArrayList<>();
        for (int from = 0; from < keys.size(); from += KEYS_WORTH_SORTING) {
            List<AssetKey> part = keys.subList(from, Math.min(from + KEYS_WORTH_SORTING, keys.size()));
            database.read(sql -> {
                for (AssetKey key : part) {
                    placed.add(new Placed(
                            sql.number(
                                    "SELECT rowid FROM assets WHERE owner = ? AND asset = ?", key.owner(), key.asset()),
                            key));
                }
                return placed;
            });
        }
        return placed.stream()
                .sorted(Comparator.comparingLong(Placed::rowId))
                .map(Placed::key)
                .toList();
    }

    UpkeepPace pace() {
        return database.pace();
    }

    /** Writes each item over any earlier version. */
    void saveStates(List<Item> items) {
        database.write(sql -> {
            for (Item item : items) {
                put(sql, item, 1);
            }
            return items.size();
        });
    }

    /** Part of the stored format. */
    private static byte[] pack(List<Item> items) {
        return Binary.encode(
                1024 * items.size(),
                out -> out.list(items, (to, item) -> {
                    to.text(item.key().owner());
                    to.text(item.key().asset());
                    to.count(item.version());
                    to.block(item.state());
                    to.count(item.wakeAtMillis());
                }));
    }

    private static List<Item> unpack(byte[] packed) {
        return Binary.decode(
                "the journal of assets",
                packed,
                in -> in.list(from -> new Item(
                        new AssetKey(from.text(), from.text()),
                        from.count(),
                        from.block(),
                        from.count(),
                        AssetStore.NEVER)));
    }

    private static boolean put(Sql sql, Item item, long lowestVersion) throws SQLException {
        Object[] values = {
            item.key().owner(),
            item.key().asset(),
            item.version(),
            item.wakeAtMillis(),
            item.evictAtMillis(),
            item.state(),
            lowestVersion
        };
        if (item.version() == 1) {
            return sql.update("INSERT OR IGNORE INTO assets VALUES (?, ?, ?, ?, ?, ?)", Arrays.copyOf(values, 6)) == 1;
        }
        // Most writes leave both times alone. Setting them anyway would rewrite their indexes.
        int changed = sql.update("""
                UPDATE assets SET version = ?3, state = ?6
                WHERE owner = ?1 AND asset = ?2 AND version BETWEEN ?7 AND ?3 - 1 AND wake_at = ?4 AND evict_at = ?5""", values);
        return changed == 1 || sql.update("""
                UPDATE assets SET version = ?3, wake_at = ?4, evict_at = ?5, state = ?6
                WHERE owner = ?1 AND asset = ?2 AND version BETWEEN ?7 AND ?3 - 1""", values) == 1;
    }

    List<String> listIds(String owner, String afterAsset, int limit) {
        return database.read(sql -> sql.list(
                "SELECT asset FROM assets WHERE owner = ? AND asset > ? ORDER BY asset LIMIT ?",
                row -> row.getString(1),
                owner,
                afterAsset,
                limit));
    }

    void forEachDue(long nowMillis, Predicate<List<AssetKey>> page) {
        List<Due> due = dueAfter(new Due(Long.MIN_VALUE, new AssetKey("", "")), nowMillis);
        while (!due.isEmpty() && page.test(due.stream().map(Due::key).toList())) {
            due = dueAfter(due.get(due.size() - 1), nowMillis);
        }
    }

    private List<Due> dueAfter(Due last, long nowMillis) {
        return database.read(sql -> sql.list(
                "SELECT wake_at, owner, asset FROM assets WHERE wake_at <> " + Schema.NEVER
                        + " AND wake_at <= ? AND (wake_at, owner, asset) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT ?",
                row -> new Due(row.getLong(1), new AssetKey(row.getString(2), row.getString(3))),
                nowMillis,
                last.wakeAtMillis,
                last.key.owner(),
                last.key.asset(),
                DUE_PAGE_ASSETS));
    }
}
