package dev.fenceline.local.embedded.sqlite;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Changes that have been committed, but are not yet in their tables. Appending one writes a page or two, where the
 * changes themselves would write a page each. Thread-safe.
 */
final class Journal {
    /** Keeps a transaction short, since every other write waits for it. */
    private static final int DROPPED_BYTES_AT_ONCE = 256 * 1024;

    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(long id, byte[] changes) {}

    private record Size(long id, int bytes) {}

    private final Database database;
    private final String table;
    private final String insert;

    Journal(Database database, String table) {
        this.database = database;
        this.table = table;
        insert = "INSERT INTO " + table + " (changes) VALUES (?)";
    }

    int append(Sql sql, byte[] changes) throws SQLException {
        return sql.update(insert, (Object) changes);
    }

    /** 0 if it is empty. Ids begin again then, so only one thread at a time may go on to {@link #dropThrough} it. */
    long lastId() {
        return database.readOnce(sql -> sql.number("SELECT max(id) FROM " + table));
    }

    /** Passes on each entry, oldest first. */
    void forEach(Consumer<byte[]> action) {
        for (Optional<Entry> entry = after(0); entry.isPresent(); entry = after(entry.get().id)) {
            action.accept(entry.get().changes);
        }
    }

    /** The oldest go first, so a crash leaves the newest, which are safe to repeat. */
    void dropThrough(long id) {
        List<Size> sizes = database.readOnce(sql -> sql.list(
                "SELECT id, length(changes) FROM " + table + " WHERE id <= ? ORDER BY id",
                row -> new Size(row.getLong(1), row.getInt(2)),
                id));
        int bytes = 0;
        for (int i = 0; i < sizes.size(); i++) {
            Size size = sizes.get(i);
            bytes += size.bytes;
            if (bytes >= DROPPED_BYTES_AT_ONCE || i == sizes.size() - 1) {
                database.write(sql -> sql.update("DELETE FROM " + table + " WHERE id <= ?", size.id));
                bytes = 0;
            }
        }
    }

    private Optional<Entry> after(long id) {
        return database.readOnce(sql -> sql.one(
                "SELECT id, changes FROM " + table + " WHERE id > ? ORDER BY id LIMIT 1",
                row -> new Entry(row.getLong(1), row.getBytes(2)),
                id));
    }
}
