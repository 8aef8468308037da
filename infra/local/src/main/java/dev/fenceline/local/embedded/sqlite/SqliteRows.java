package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of the service's tables. */
final class SqliteRows implements RowStore {
    /** A row of about 1,000 bytes would spill into a page of its own, so larger values than this are stored apart. */
    static final int MAX_INLINE_BYTES = 512;

    private static final Map<Table, Statements> STATEMENTS = new EnumMap<>(Table.class);

    static {
        for (Table table : Table.values()) {
            STATEMENTS.put(table, Statements.on(table));
        }
    }

    private record Statements(
            String get,
            String range,
            String describe,
            String insert,
            String update,
            String delete,
            String updateSmall,
            String deleteSmall) {
        static Statements on(Table kind) {
            String table = Schema.nameOf(kind);
            String select = selectFrom(kind, "sort");
            String whereKey = " WHERE part = ?1 AND sort = ?2";
            String update = "UPDATE " + table + " SET version = ?3, evict_at = ?4, value = ?5" + whereKey;
            String ifSmall = " AND version BETWEEN ? AND ? AND typeof(value) = 'blob'";
            return new Statements(
                    select + whereKey,
                    select + " WHERE part = ? AND sort > ? AND sort < ? ORDER BY sort ",
                    "SELECT version, evict_at, iif(typeof(value) = 'blob', 0, value) FROM " + table + whereKey,
                    "INSERT OR IGNORE INTO " + table + " VALUES (?, ?, ?, ?, ?)",
                    update,
                    "DELETE FROM " + table + whereKey,
                    update + ifSmall,
                    "DELETE FROM " + table + whereKey + ifSmall);
        }
    }

    /** @param largeValueId 0 if the value lies in the row */
    private record Stored(long version, long evictAtMillis, long largeValueId) {}

    /** The versions of an existing row with which a write's condition holds. */
    private record Versions(long least, long most) {
        static Versions of(RowWrite write) {
            return switch (write.condition()) {
                case ALWAYS -> new Versions(Long.MIN_VALUE, Long.MAX_VALUE);
                case ABSENT -> new Versions(Long.MAX_VALUE, Long.MIN_VALUE);
                case VERSION_IS -> new Versions(write.version(), write.version());
                case NOT_NEWER -> new Versions(Long.MIN_VALUE, write.version());
            };
        }
    }

    private final Database database;
    private final HeldAssets assets;
    private final Overwrites overwrites;

    SqliteRows(Database database, HeldAssets assets, Overwrites overwrites) {
        this.database = database;
        this.assets = assets;
        this.overwrites = overwrites;
    }

    @Override
    public Optional<Row> get(RowKey key) {
        return database.readOnce(sql -> find(sql, key));
    }

    @Override
    public List<Row> getAll(List<RowKey> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        return database.read(sql -> {
            List<Row> found = new ArrayList<>();
            for (RowKey key : keys) {
                find(sql, key).ifPresent(found::add);
            }
            return found;
        });
    }

    @Override
    public List<Row> range(RowRange range, int limit) {
        byte[] after = PackedSort.pack(requireNonNullElse(range.after(), ""));
        byte[] before = range.before() == null ? PackedSort.pastAll() : PackedSort.pack(range.before());
        return database.readOnce(sql -> sql.list(
                on(range.table()).range + (range.descending() ? "DESC" : "ASC") + " LIMIT ?",
                row -> decode(new RowKey(range.table(), range.partition(), PackedSort.unpack(row.getBytes(4))), row),
                range.partition(),
                after,
                before,
                limit));
    }

    @Override
    public List<Boolean> writeAll(List<RowWrite> writes) {
        if (writes.isEmpty()) {
            return List.of();
        }
        if (writes.stream().anyMatch(SqliteRows::changesHowRecordsAreJudged)) {
            assets.save();
        }
        return database.write(sql -> {
            List<Boolean> held = new ArrayList<>();
            for (RowWrite write : writes) {
                held.add(apply(sql, write));
            }
            return held;
        });
    }

    @Override
    public void overwriteDeleted() {
        overwrites.request();
    }

    @Override
    public boolean limitsEachPartition() {
        return false;
    }

    /** A crash must not take an asset back to before such a write: its records would meet other fences, or no track. */
    private static boolean changesHowRecordsAreJudged(RowWrite write) {
        Table table = write.key().table();
        return table == Table.CATALOGUES || (table == Table.TRACKS && write.row() == null);
    }

    /** Deletes the row, unless it has been given more time. */
    static void evict(Sql sql, RowKey key, long nowMillis) throws SQLException {
        Stored stored = describe(sql, key);
        if (stored != null && stored.evictAtMillis <= nowMillis) {
            replace(sql, key, stored, null);
        }
    }

    private static boolean apply(Sql sql, RowWrite write) throws SQLException {
        Row row = write.row();
        Statements statements = on(write.key().table());
        // Most writes add a small row, which takes one statement.
        if (row != null && !isLarge(row) && holds(write, null) && put(sql, statements.insert, row)) {
            return true;
        }
        if ((row == null || !isLarge(row)) && replacesSmall(sql, statements, write)) {
            return true;
        }
        Stored stored = describe(sql, write.key());
        if (!holds(write, stored)) {
            return false;
        }
        if (stored != null) {
            replace(sql, write.key(), stored, row);
        } else if (row != null) {
            put(sql, statements.insert, row);
        }
        return true;
    }

    /** Nearly all other writes change or delete a small row, which also takes one statement. */
    private static boolean replacesSmall(Sql sql, Statements statements, RowWrite write) throws SQLException {
        Versions allowed = Versions.of(write);
        String part = write.key().partition();
        byte[] sort = PackedSort.pack(write.key().sort());
        Row row = write.row();
        int changed = row == null
                ? sql.update(statements.deleteSmall, part, sort, allowed.least, allowed.most)
                : sql.update(
                        statements.updateSmall,
                        part,
                        sort,
                        row.version(),
                        row.evictAtMillis(),
                        row.value(),
                        allowed.least,
                        allowed.most);
        return changed == 1;
    }

    private static boolean holds(RowWrite write, @Nullable Stored stored) {
        Versions allowed = Versions.of(write);
        return stored == null
                ? write.condition() != RowWrite.Condition.VERSION_IS
                : allowed.least <= stored.version && stored.version <= allowed.most;
    }

    private static void replace(Sql sql, RowKey key, Stored stored, @Nullable Row row) throws SQLException {
        if (stored.largeValueId != 0) {
            sql.update("DELETE FROM large_values WHERE id = ?", stored.largeValueId);
        }
        if (row == null) {
            sql.update(on(key.table()).delete, key.partition(), PackedSort.pack(key.sort()));
        } else {
            put(sql, on(key.table()).update, row);
        }
    }

    private static boolean put(Sql sql, String statement, Row row) throws SQLException {
        Object value = isLarge(row)
                ? sql.insert("INSERT INTO large_values (value) VALUES (?)", (Object) row.value())
                : row.value();
        RowKey key = row.key();
        return sql.update(
                        statement,
                        key.partition(),
                        PackedSort.pack(key.sort()),
                        row.version(),
                        row.evictAtMillis(),
                        value)
                == 1;
    }

    private static boolean isLarge(Row row) {
        return row.value().length > MAX_INLINE_BYTES;
    }

    private static @Nullable Stored describe(Sql sql, RowKey key) throws SQLException {
        return sql.one(
                        on(key.table()).describe,
                        row -> new Stored(row.getLong(1), row.getLong(2), row.getLong(3)),
                        key.partition(),
                        PackedSort.pack(key.sort()))
                .orElse(null);
    }

    private static Optional<Row> find(Sql sql, RowKey key) throws SQLException {
        return sql.one(on(key.table()).get, row -> decode(key, row), key.partition(), PackedSort.pack(key.sort()));
    }

    private static Statements on(Table table) {
        return requireNonNull(STATEMENTS.get(table));
    }

    /** The columns that {@link #decode} reads, and then others. */
    static String selectFrom(Table table, String others) {
        return "SELECT version, iif(typeof(value) = 'blob', value,"
                + " (SELECT large.value FROM large_values AS large WHERE large.id = stored.value)), evict_at, "
                + others + " FROM " + Schema.nameOf(table) + " AS stored";
    }

    static Row decode(RowKey key, ResultSet row) throws SQLException {
        return new Row(key, row.getLong(1), row.getBytes(2), row.getLong(3));
    }
}
