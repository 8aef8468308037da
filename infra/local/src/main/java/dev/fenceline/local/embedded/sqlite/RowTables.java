package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SQL of the tables of rows. */
final class RowTables {
    /** A row of about 1,000 bytes would spill into a page of its own, so larger values than this are stored apart. */
    static final int MAX_INLINE_BYTES = 512;

    private static final int FEW_ROWS = 128;

    private static final Map<Table, Statements> STATEMENTS = new EnumMap<>(Table.class);

    static {
        for (Table table : Table.values()) {
            STATEMENTS.put(table, Statements.on(table));
        }
    }

    private record Statements(
            String get, String range, String describe, String put, String putOverSmall, String delete) {
        static Statements on(Table kind) {
            String table = Schema.nameOf(kind);
            String select = selectFrom(kind, "sort");
            String whereKey = " WHERE part = ?1 AND sort = ?2";
            String put = "INSERT INTO " + table + " VALUES (?1, ?2, ?3, ?4, ?5)"
                    + " ON CONFLICT DO UPDATE SET version = ?3, evict_at = ?4, value = ?5";
            return new Statements(
                    select + whereKey,
                    select + " WHERE part = ? AND sort > ? AND sort < ? ORDER BY sort ",
                    "SELECT version, evict_at, iif(typeof(value) = 'blob', 0, value) FROM " + table + whereKey,
                    put,
                    put + " WHERE version <= ?6 AND typeof(value) = 'blob'",
                    "DELETE FROM " + table + whereKey);
        }
    }

    /** @param largeValueId 0 if the value lies in the row */
    private record Stored(long version, long evictAtMillis, long largeValueId) {}

    private final Database database;

    RowTables(Database database) {
        this.database = database;
    }

    List<Row> getAll(List<RowKey> keys) {
        Sql.Work<List<Row>> work = sql -> {
            List<Row> found = new ArrayList<>();
            for (RowKey key : keys) {
                sql.one(on(key.table()).get, row -> decode(key, row), key.partition(), PackedSort.pack(key.sort()))
                        .ifPresent(found::add);
            }
            return found;
        };
        return keys.size() <= FEW_ROWS ? database.lookUp(work) : database.read(work);
    }

    List<Row> range(RowRange range, int limit) {
        byte[] after = PackedSort.pack(requireNonNullElse(range.after(), ""));
        byte[] before = range.before() == null ? PackedSort.pastAll() : PackedSort.pack(range.before());
        Sql.Work<List<Row>> work = sql -> sql.list(
                on(range.table()).range + (range.descending() ? "DESC" : "ASC") + " LIMIT ?",
                row -> decode(new RowKey(range.table(), range.partition(), PackedSort.unpack(row.getBytes(4))), row),
                range.partition(),
                after,
                before,
                limit);
        return limit <= FEW_ROWS ? database.lookUp(work) : database.readOnce(work);
    }

    /** Tells by position whether each condition held. */
    List<Boolean> write(List<RowWrite> writes) {
        return database.write(sql -> {
            List<Boolean> held = new ArrayList<>();
            for (RowWrite write : writes) {
                Stored stored = describe(sql, write.key());
                boolean holds = write.holdsOver(stored == null ? null : stored.version);
                held.add(holds);
                if (holds) {
                    replace(sql, write.key(), stored, write.row());
                }
            }
            return held;
        });
    }

    /** Does not wait for the disk, since the journal has them. */
    void apply(List<RowChange> changes) {
        database.commit(sql -> {
            for (RowChange change : changes) {
                if (!putsSmallRow(sql, change)) {
                    Stored stored = describe(sql, change.key());
                    if (stored == null || stored.version <= change.newestReplaced()) {
                        replace(sql, change.key(), stored, change.row());
                    }
                }
            }
            return changes.size();
        });
    }

    /** Deletes each row, unless it has been given more time, and returns those deletions. */
    List<RowChange> evict(List<RowKey> keys, long nowMillis) {
        return database.write(sql -> {
            List<RowChange> deletions = new ArrayList<>();
            for (RowKey key : keys) {
                Stored stored = describe(sql, key);
                if (stored != null && stored.evictAtMillis <= nowMillis) {
                    replace(sql, key, stored, null);
                    deletions.add(RowChange.always(RowWrite.delete(key)));
                }
            }
            return deletions;
        });
    }

    /** Most changes do, which takes one statement. */
    private static boolean putsSmallRow(Sql sql, RowChange change) throws SQLException {
        Row row = change.row();
        RowKey key = change.key();
        return row != null
                && !isLarge(row)
                && sql.update(
                                on(key.table()).putOverSmall,
                                key.partition(),
                                PackedSort.pack(key.sort()),
                                row.version(),
                                row.evictAtMillis(),
                                row.value(),
                                change.newestReplaced())
                        == 1;
    }

    private static void replace(Sql sql, RowKey key, @Nullable Stored stored, @Nullable Row row) throws SQLException {
        if (stored != null && stored.largeValueId != 0) {
            sql.update("DELETE FROM large_values WHERE id = ?", stored.largeValueId);
        }
        if (row != null) {
            Object value = isLarge(row)
                    ? sql.insert("INSERT INTO large_values (value) VALUES (?)", (Object) row.value())
                    : row.value();
            sql.update(
                    on(key.table()).put,
                    key.partition(),
                    PackedSort.pack(key.sort()),
                    row.version(),
                    row.evictAtMillis(),
                    value);
        } else if (stored != null) {
            sql.update(on(key.table()).delete, key.partition(), PackedSort.pack(key.sort()));
        }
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
