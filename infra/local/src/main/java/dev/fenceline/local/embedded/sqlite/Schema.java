package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import org.sqlite.Function;
import org.sqlite.SQLiteErrorCode;

/** Creates the tables, upgrades those of an earlier release, and refuses a file that this release cannot read. */
final class Schema {
    /** Kept in the file's {@code user_version}. A release that raises it must upgrade the files of all earlier ones. */
    static final int VERSION = 3;

    /**
     * Spelled out in queries, because SQLite uses a partial index only for a condition that matches its own. That
     * condition is "not equal": SQLite would take "less than" for the end of its search, and read the whole index.
     */
    static final String NEVER = "9223372036854775807";

    private Schema() {}

    static String nameOf(Table table) {
        return table.name().toLowerCase(Locale.ROOT) + "_rows";
    }

    /** @param lastWrittenMillis when the files were last changed, which is all that version 1 tells of when it stopped */
    static void prepare(Sql sql, Path file, long lastWrittenMillis) throws SQLException {
        long found = sql.reading(reader -> versionOf(reader, file));
        if (found == VERSION) {
            return;
        }
        if (found > 0) {
            requireSoleUse(sql, file);
        }
        sql.writing(writer -> {
            long version = versionOf(writer, file);
            if (version == 0) {
                createTables(writer);
            } else if (version == 1) {
                upgradeVersionOne(writer, lastWrittenMillis);
            } else if (version == 2) {
                createRowTable(writer, Table.AUDIT);
                writer.script(script("journals.sql"));
                writer.script(script("upgrade-queue-of-version-2.sql"));
            }
            return writer.update("PRAGMA user_version = " + VERSION);
        });
    }

    private static long versionOf(Sql sql, Path file) throws SQLException {
        long version = sql.number("PRAGMA user_version");
        if (version > VERSION) {
            throw new Problem(
                    StoreCode.NEWER_DATA_FORMAT,
                    null,
                    file + " was written by a newer Fenceline: it has format version " + version
                            + ", and this release reads up to " + VERSION + ". Upgrade Fenceline to use it.");
        }
        return version;
    }

    /** SQLite leaves write-ahead mode only if no other connection is open. */
    private static void requireSoleUse(Sql sql, Path file) throws SQLException {
        try {
            sql.script("PRAGMA journal_mode = DELETE");
        } catch (SQLException e) {
            if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code) {
                throw e;
            }
            throw new Problem(
                    StoreCode.DATA_IN_USE,
                    null,
                    file + " must be upgraded, but another program has it open. Stop the earlier Fenceline first.");
        }
    }

    private static void createTables(Sql sql) throws SQLException {
        sql.script(script("schema.sql") + script("queue.sql") + script("journals.sql"));
        for (Table table : Table.values()) {
            createRowTable(sql, table);
        }
    }

    private static void createRowTable(Sql sql, Table table) throws SQLException {
        sql.script(script("rows.sql").replace("{table}", nameOf(table)));
    }

    private static void upgradeVersionOne(Sql sql, long lastWrittenMillis) throws SQLException {
        sql.script(script("set-version-1-aside.sql"));
        createTables(sql);
        Function.create(sql.connection(), "packed", new Function() {
            @Override
            protected void xFunc() throws SQLException {
                result(PackedSort.pack(value_text(0)));
            }
        });
        sql.update(
                "INSERT INTO large_values SELECT rowid, value FROM documents WHERE length(value) > ?",
                RowTables.MAX_INLINE_BYTES);
        for (Table table : Table.values()) {
            sql.update(
                    "INSERT INTO " + nameOf(table)
                            + " SELECT part, packed(sort), version, evict_at, iif(length(value) > ?, rowid, value)"
                            + " FROM documents WHERE kind = ? ORDER BY part, sort",
                    RowTables.MAX_INLINE_BYTES,
                    table.name());
        }
        sql.script(script("copy-version-1.sql"));
        sql.update("INSERT INTO outages VALUES (?, " + NEVER + ")", lastWrittenMillis);
    }

    private static String script(String name) {
        try (InputStream text = requireNonNull(Schema.class.getResourceAsStream(name))) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
