package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** Creates the tables, and refuses a file that this release cannot read. */
final class Schema {
    /** Kept in the file's {@code user_version}. A release that raises it must upgrade the files of all earlier ones. */
    static final int VERSION = 1;

    /**
     * Spelled out in queries, because SQLite uses a partial index only for a condition that matches its own. That
     * condition is "not equal": SQLite would take "less than" for the end of its search, and read the whole index.
     */
    static final String NEVER = "9223372036854775807";

    private Schema() {}

    static void prepare(Sql sql, Path file) throws SQLException {
        if (sql.reading(reader -> versionOf(reader, file)) == 0) {
            sql.writing(writer -> {
                if (versionOf(writer, file) == 0) {
                    writer.script(tables() + "PRAGMA user_version = " + VERSION);
                }
                return VERSION;
            });
        }
    }

    private static long versionOf(Sql sql, Path file) throws SQLException {
        long version = sql.number("PRAGMA user_version");
        if (version > VERSION) {
            throw Problem.invalid(
                    null,
                    file + " was written by a newer Fenceline: it has format version " + version
                            + ", and this release reads up to " + VERSION + ". Upgrade Fenceline to use it.");
        }
        return version;
    }

    private static String tables() {
        try (InputStream text = requireNonNull(Schema.class.getResourceAsStream("schema.sql"))) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
