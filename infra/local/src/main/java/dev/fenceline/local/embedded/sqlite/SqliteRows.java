package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rows of every table, in one. */
final class SqliteRows implements RowStore {
    private static final String SELECT = "SELECT version, value, evict_at, sort FROM documents";
    private static final String WHERE_KEY = " WHERE kind = ? AND part = ? AND sort = ?";

    private final Database database;

    SqliteRows(Database database) {
        this.database = database;
    }

    @Override
    public Optional<Row> get(RowKey key) {
        return database.read(sql -> find(sql, key));
    }

    @Override
    public List<Row> getAll(List<RowKey> keys) {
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
        // No sort key is empty, and SQLite puts every text before every blob.
        Object after = requireNonNullElse(range.after(), "");
        Object before = requireNonNullElse(range.before(), new byte[1]);
        return database.read(sql -> sql.list(
                SELECT + " WHERE kind = ? AND part = ? AND sort > ? AND sort < ? ORDER BY sort "
                        + (range.descending() ? "DESC" : "ASC") + " LIMIT ?",
                row -> decode(new RowKey(range.table(), range.partition(), row.getString(4)), row),
                range.table().name(),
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
        return database.write(sql -> {
            List<Boolean> held = new ArrayList<>();
            for (RowWrite write : writes) {
                boolean holds =
                        write.condition() == RowWrite.Condition.ALWAYS || holds(write, version(sql, write.key()));
                held.add(holds);
                if (holds) {
                    apply(sql, write);
                }
            }
            return held;
        });
    }

    private static boolean holds(RowWrite write, Optional<Long> storedVersion) {
        return switch (write.condition()) {
            case ALWAYS -> true;
            case ABSENT -> storedVersion.isEmpty();
            case VERSION_IS -> storedVersion.isPresent() && storedVersion.get() == write.version();
            case NOT_NEWER -> storedVersion.isEmpty() || storedVersion.get() <= write.version();
        };
    }

    private static void apply(Sql sql, RowWrite write) throws SQLException {
        RowKey key = write.key();
        Row row = write.row();
        if (row == null) {
            sql.update("DELETE FROM documents" + WHERE_KEY, columns(key));
            return;
        }
        sql.update(
                """
                INSERT INTO documents VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                ON CONFLICT DO UPDATE SET version = ?4, evict_at = ?5, value = ?6""", key.table().name(), key.partition(), key.sort(), row.version(), row.evictAtMillis(), row.value());
    }

    private static Optional<Long> version(Sql sql, RowKey key) throws SQLException {
        return sql.one("SELECT version FROM documents" + WHERE_KEY, row -> row.getLong(1), columns(key));
    }

    private static Optional<Row> find(Sql sql, RowKey key) throws SQLException {
        return sql.one(SELECT + WHERE_KEY, row -> decode(key, row), columns(key));
    }

    private static Object[] columns(RowKey key) {
        return new Object[] {key.table().name(), key.partition(), key.sort()};
    }

    private static Row decode(RowKey key, ResultSet row) throws SQLException {
        return new Row(key, row.getLong(1), row.getBytes(2), row.getLong(3));
    }
}
