package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Asset items. An outbox goes into a log, in the transaction that writes its item. */
final class SqliteAssets implements AssetStore {
    private static final int DUE_PAGE_ASSETS = 1_000;

    private record Due(long wakeAtMillis, AssetKey key) {}

    private final Database database;
    private final SqliteLog outboxes;

    SqliteAssets(Database database, SqliteLog outboxes) {
        this.database = database;
        this.outboxes = outboxes;
    }

    @Override
    public Read read(Collection<AssetKey> keys) {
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
            return new Read(found, List.of());
        });
    }

    @Override
    public List<WriteResult> write(List<Write> writes) {
        List<WriteResult> results = database.write(sql -> {
            List<WriteResult> outcomes = new ArrayList<>();
            List<byte[]> published = new ArrayList<>();
            for (Write write : writes) {
                boolean written = put(sql, write.item());
                outcomes.add(written ? WriteResult.WRITTEN : WriteResult.CONFLICT);
                byte[] outbox = write.outbox();
                if (written && outbox != null) {
                    published.add(outbox);
                }
            }
            outboxes.insert(sql, published);
            return outcomes;
        });
        if (writes.stream().anyMatch(write -> write.outbox() != null)) {
            outboxes.announce();
        }
        return results;
    }

    private static boolean put(Sql sql, Item item) throws SQLException {
        Object[] values = {
            item.key().owner(),
            item.key().asset(),
            item.version(),
            item.wakeAtMillis(),
            item.evictAtMillis(),
            item.state()
        };
        if (item.version() == 1) {
            return sql.update("INSERT INTO assets VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", values) == 1;
        }
        // Most writes leave both times alone. Setting them anyway would rewrite their indexes.
        int changed = sql.update("""
                UPDATE assets SET version = ?3, state = ?6
                WHERE owner = ?1 AND asset = ?2 AND version = ?3 - 1 AND wake_at = ?4 AND evict_at = ?5""", values);
        return changed == 1 || sql.update("""
                UPDATE assets SET version = ?3, wake_at = ?4, evict_at = ?5, state = ?6
                WHERE owner = ?1 AND asset = ?2 AND version = ?3 - 1""", values) == 1;
    }

    @Override
    public List<String> listIds(String owner, String afterAsset, int limit) {
        return database.read(sql -> sql.list(
                "SELECT asset FROM assets WHERE owner = ? AND asset > ? ORDER BY asset LIMIT ?",
                row -> row.getString(1),
                owner,
                afterAsset,
                limit));
    }

    @Override
    public void forEachDue(long nowMillis, Predicate<List<AssetKey>> page) {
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
