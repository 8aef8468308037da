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
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The SQL of the tables of rows. */
final class RowTables {
    /** A row of about 1,000 bytes would spill into a page of its own, so larger values than this are stored apart. */
    static final int MAX_INLINE_BYTES = 512;

    private static final int FEW_ROWS = 128;
    private static final int ADDED_AT_ONCE = 16;

    private static final Map<Table, Statements> STATEMENTS = new EnumMap<>(Table.class);

    static {
        for (Table table : Table.values()) {
            STATEMENTS.put(table, Statements.on(table));
        }
    }

    /** Each that names a row takes its partition and sort key first. Those that change one leave a version above ?3 alone. */
    private record Statements(
            String get,
            String range,
            String version,
            String isDue,
            String addMany,
            String putOverSmall,
            String deleteSmall,
            String deleteLargeValue,
            String delete) {
        static Statements on(Table kind) {
            String table = Schema.nameOf(kind);
            String select = selectFrom(kind, "sort");
            String keyed = " FROM " + table + " WHERE part = ?1 AND sort = ?2";
            return new Statements(
                    select + " WHERE part = ?1 AND sort = ?2",
                    select + " WHERE part = ? AND sort > ? AND sort < ? ORDER BY sort ",
                    "SELECT version" + keyed,
                    "SELECT count(*)" + keyed + " AND evict_at <= ?3",
                    "INSERT OR IGNORE INTO " + table + " VALUES "
                            + String.join(", ", Collections.nCopies(ADDED_AT_ONCE, "(?, ?, ?, ?, ?)")),
                    "INSERT INTO " + table + " VALUES (?1, ?2, ?4, ?5, ?6)"
                            + " ON CONFLICT DO UPDATE SET version = ?4, evict_at = ?5, value = ?6"
                            + " WHERE version <= ?3 AND typeof(value) = 'blob'",
                    "DELETE" + keyed + " AND version <= ?3 AND typeof(value) = 'blob'",
                    "DELETE FROM large_values WHERE id = (SELECT value" + keyed + " AND version <= ?3)",
                    "DELETE" + keyed);
        }
    }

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
                RowChange change = RowChange.always(write);
                boolean holds = write.holdsOver(
                        sql.one(on(change.table()).version, row -> row.getLong(1), change.partition(), change.sort())
                                .orElse(null));
                held.add(holds);
                if (holds) {
                    apply(sql, change);
                }
            }
            return held;
        });
    }

    /** Does not wait for the disk, since the journal has them. Their keys are distinct. */
    void apply(List<RowChange> changes) {
        database.commit(sql -> {
            List<RowChange> puts = new ArrayList<>(ADDED_AT_ONCE);
            for (RowChange change : changes) {
                if (!putsSmallRow(change)) {
                    apply(sql, change);
                    continue;
                }
                if (puts.size() == ADDED_AT_ONCE
                        || (!puts.isEmpty() && puts.get(0).table() != change.table())) {
                    putAll(sql, puts);
                    puts.clear();
                }
                puts.add(change);
            }
            putAll(sql, puts);
            return changes.size();
        });
    }

    /** Deletes each row, unless it has been given more time, and returns those deletions. */
    List<RowChange> evict(List<RowKey> keys, long nowMillis) {
        return database.write(sql -> {
            List<RowChange> deletions = new ArrayList<>();
            for (RowKey key : keys) {
                RowChange deletion = RowChange.always(RowWrite.delete(key));
                if (sql.number(on(key.table()).isDue, key.partition(), deletion.sort(), nowMillis) == 1) {
                    apply(sql, deletion);
                    deletions.add(deletion);
                }
            }
            return deletions;
        });
    }

    /** Small rows of one table. Most are new, and then one statement adds them all. */
    private static void putAll(Sql sql, List<RowChange> puts) throws SQLException {
        if (puts.size() == ADDED_AT_ONCE) {
            List<Object> values = new ArrayList<>(5 * ADDED_AT_ONCE);
            for (RowChange put : puts) {
                Collections.addAll(
                        values,
                        put.partition(),
                        put.sort(),
                        put.version(),
                        put.evictAtMillis(),
                        requireNonNull(put.value()));
            }
            if (sql.update(on(puts.get(0).table()).addMany, values.toArray()) == ADDED_AT_ONCE) {
                return;
            }
        }
        for (RowChange put : puts) {
            apply(sql, put);
        }
    }

    private static void apply(Sql sql, RowChange change) throws SQLException {
        byte[] value = change.value();
        if (value == null) {
            if (sql.update(on(change.table()).deleteSmall, condition(change)) == 0) {
                deletesLargeRow(sql, change);
            }
        } else if (putsSmallRow(change)) {
            if (!putsOverSmall(sql, change, value) && deletesLargeRow(sql, change)) {
                putsOverSmall(sql, change, value);
            }
        } else {
            deletesLargeRow(sql, change);
            long id = sql.insert("INSERT INTO large_values (value) VALUES (?)", (Object) value);
            if (!putsOverSmall(sql, change, id)) {
                sql.update("DELETE FROM large_values WHERE id = ?", id);
            }
        }
    }

    private static boolean putsOverSmall(Sql sql, RowChange change, Object value) throws SQLException {
        return sql.update(
                        on(change.table()).putOverSmall,
                        change.partition(),
                        change.sort(),
                        change.newestReplaced(),
                        change.version(),
                        change.evictAtMillis(),
                        value)
                == 1;
    }

    /** False unless the stored row is large, and one that the change replaces. */
    private static boolean deletesLargeRow(Sql sql, RowChange change) throws SQLException {
        Statements statements = on(change.table());
        return sql.update(statements.deleteLargeValue, condition(change)) == 1
                && sql.update(statements.delete, change.partition(), change.sort()) == 1;
    }

    private static Object[] condition(RowChange change) {
        return new Object[] {change.partition(), change.sort(), change.newestReplaced()};
    }

    private static boolean putsSmallRow(RowChange change) {
        byte[] value = change.value();
        return value != null && value.length <= MAX_INLINE_BYTES;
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
