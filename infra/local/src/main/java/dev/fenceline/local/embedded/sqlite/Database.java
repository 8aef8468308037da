package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.StoreUnavailableException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** One SQLite file, with one writer and a few readers. Thread-safe. Every failure is a {@link StoreUnavailableException}. */
final class Database implements AutoCloseable {
    static final int READERS = 4;

    /** FULL syncs the log at every commit, and fullfsync makes macOS mean it. The sizes are 32 MB, 32 MB and 64 MB. */
    private static final String WRITER_SETTINGS = """
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            PRAGMA fullfsync = ON;
            PRAGMA cache_size = -32768;
            PRAGMA wal_autocheckpoint = 8192;
            PRAGMA journal_size_limit = 67108864;
            """;

    private final GroupCommit writer;
    private final BlockingQueue<Sql> readers = new ArrayBlockingQueue<>(READERS);

    Database(Path file) {
        try {
            writer = new GroupCommit(openWriter(file));
            for (int i = 0; i < READERS; i++) {
                readers.add(new Sql(file));
            }
        } catch (SQLException e) {
            throw new StoreUnavailableException(file + " cannot be opened: " + e.getMessage(), e);
        }
    }

    private static Sql openWriter(Path file) throws SQLException {
        var sql = new Sql(file);
        try {
            Schema.prepare(sql, file);
            sql.script(WRITER_SETTINGS);
            return sql;
        } catch (SQLException | RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    /** Sees every write that has returned. */
    <T> T read(Sql.Work<T> work) {
        Sql reader = takeReader();
        try {
            return reader.reading(work);
        } catch (SQLException e) {
            throw unavailable(e);
        } finally {
            readers.add(reader);
        }
    }

    /** Returns once the work is on disk. It is atomic, and may be run more than once. */
    <T> T write(Sql.Work<T> work) {
        try {
            return writer.submit(work).join();
        } catch (CompletionException e) {
            throw unavailable(requireNonNullElse(e.getCause(), e));
        }
    }

    /** For housekeeping that a later write makes up for, should this one fail. */
    void writeLater(Sql.Work<?> work) {
        writer.submitForLater(work);
    }

    private Sql takeReader() {
        try {
            return readers.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable(e);
        }
    }

    private static StoreUnavailableException unavailable(Throwable cause) {
        return new StoreUnavailableException("The database failed: " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        List<Sql> idle = Stream.generate(this::takeReader).limit(READERS).toList();
        try {
            for (Sql reader : idle) {
                reader.close();
            }
            writer.close();
        } catch (SQLException e) {
            throw unavailable(e);
        } finally {
            // So that a late read fails instead of waiting.
            readers.addAll(idle);
        }
    }
}
