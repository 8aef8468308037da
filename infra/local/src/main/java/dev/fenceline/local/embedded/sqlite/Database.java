package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Faults;
import dev.fenceline.service.port.StoreUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One SQLite file, with one writer and a few readers. Thread-safe. Every failure is a {@link StoreUnavailableException}. */
final class Database implements AutoCloseable {
    static final int READERS = 4;

    /** With NORMAL, SQLite syncs only around checkpoints. {@link DiskSync} does it for commits. */
    private static final String WRITER_SETTINGS = """
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            PRAGMA cache_size = -32768;
            PRAGMA wal_autocheckpoint = 0;
            PRAGMA journal_size_limit =
            """ + WriteAheadLog.USUAL_BYTES;

    interface FileWork {
        void run(Sql sql) throws SQLException, IOException;
    }

    private final DatabaseFile ownFile;
    private final GroupCommit writer;
    private final UpkeepPace pace = new UpkeepPace();
    private final WriteAheadLog log;
    private final DiskSync.Disk device;
    private final DiskSync disk;

    /** The last to be given back is taken first, since its cache is the most likely to be still good. */
    private final BlockingDeque<Sql> readers = new LinkedBlockingDeque<>();

    private final ReadWriteLock reads = new ReentrantReadWriteLock();

    private volatile boolean writesWaitForDisk = true;

    Database(Path file, UnaryOperator<DiskSync.Disk> adjustDisk) {
        ownFile = new DatabaseFile(file);
        try {
            Sql writing = openWriter(file);
            log = new WriteAheadLog(file, ownFile, reads.writeLock());
            device = adjustDisk.apply(log::sync);
            disk = new DiskSync(device);
            writer = new GroupCommit(writing, log, disk);
            for (int i = 0; i < READERS; i++) {
                readers.add(new Sql(file));
            }
        } catch (SQLException e) {
            throw new StoreUnavailableException(file + " cannot be opened: " + e.getMessage(), e);
        }
    }

    private static Sql openWriter(Path file) throws SQLException {
        long lastWrittenMillis = Math.max(
                file.toFile().lastModified(), WriteAheadLog.fileOf(file).lastModified());
        var sql = new Sql(file);
        try {
            Schema.prepare(sql, file, lastWrittenMillis);
            sql.script(WRITER_SETTINGS);
            return sql;
        } catch (SQLException | RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    /** Sees every write that has returned. The work must not wait for a write. */
    <T> T read(Sql.Work<T> work) {
        return readOnce(sql -> sql.reading(work));
    }

    /** As {@link #read}, for one statement, which needs no transaction around it. */
    <T> T readOnce(Sql.Work<T> work) {
        Sql reader = takeReader();
        reads.readLock().lock();
        try {
            return reader.running(work);
        } catch (SQLException e) {
            throw unavailable(e);
        } finally {
            reads.readLock().unlock();
            readers.addFirst(reader);
        }
    }

    /**
     * As {@link #read}, for a few rows. Each commit empties the caches of the readers but not that of the writer, so this
     * borrows the writer's connection if it can.
     */
    <T> T lookUp(Sql.Work<T> work) {
        try {
            T found = writer.ifIdle(sql -> sql.reading(work));
            return found != null ? found : read(work);
        } catch (SQLException e) {
            throw unavailable(e);
        }
    }

    /** Returns once the work is on disk, unless {@link #stopWaitingForDisk}. It is atomic, and may be run more than once. */
    <T> T write(Sql.Work<T> work) {
        T result = commit(work);
        awaitDiskUnlessAhead();
        return result;
    }

    /** As {@link #write}, but returns once the work is committed. */
    <T> T commit(Sql.Work<T> work) {
        long startNanos = System.nanoTime();
        CompletableFuture<T> committed = writer.commitOrSubmit(work);
        try {
            T result = committed.join();
            pace.afterCommit(System.nanoTime() - startNanos);
            return result;
        } catch (CompletionException e) {
            throw unavailable(requireNonNullElse(e.getCause(), e));
        } catch (OutOfMemoryError failure) {
            // Only the wait has failed. The work may yet be committed, and its caller would not know.
            Faults.reportAsUncaught(failure);
            throw failure;
        }
    }

    void awaitDiskUnlessAhead() {
        if (writesWaitForDisk) {
            markForDisk().run();
        }
    }

    /** As {@link #write}, for a caller that does not wait. The result comes on the thread that commits it. */
    <T> CompletableFuture<T> writeSoon(Sql.Work<T> work) {
        return writer.submit(work);
    }

    DatabaseFile file() {
        return ownFile;
    }

    UpkeepPace pace() {
        return pace;
    }

    void stopWaitingForDisk() {
        writesWaitForDisk = false;
    }

    /** What it returns waits until all that could be read by now is on disk. */
    Runnable markForDisk() {
        CompletableFuture<Void> onDisk = disk.whenOnDisk();
        return device.watch(() -> awaitDisk(onDisk));
    }

    /** Completes, perhaps on the syncing thread, once some writes are committed and all that could be read by then is on disk. */
    CompletableFuture<Void> whenOnDisk(CompletableFuture<Void> committed) {
        return device.watch(committed.thenCompose(unused -> disk.whenOnDisk()));
    }

    private static void awaitDisk(CompletableFuture<Void> onDisk) {
        try {
            onDisk.join();
        } catch (CompletionException e) {
            throw unavailable(requireNonNullElse(e.getCause(), e));
        }
    }

    /**
     * Runs the work while the write-ahead log is empty and no process can write, so that the file is the whole database
     * and stays as it is. Returns false instead if another process is in the way.
     */
    boolean whileFileIsStill(FileWork work) {
        try {
            return writer.betweenCommits(sql -> {
                boolean ran = log.empty(sql) && sql.writing(locked -> runIfLogIsEmpty(work, locked));
                // A page in the cache would be written back as it was.
                sql.script("PRAGMA shrink_memory");
                return ran;
            });
        } catch (SQLException e) {
            throw unavailable(e);
        }
    }

    private boolean runIfLogIsEmpty(FileWork work, Sql sql) throws SQLException {
        if (log.bytes() > 0) {
            return false;
        }
        try {
            work.run(sql);
            return true;
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    long writeAheadLogBytes() {
        return log.bytes();
    }

    private Sql takeReader() {
        try {
            return readers.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable(e);
        }
    }

    static StoreUnavailableException unavailable(Throwable cause) {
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
            ownFile.close();
        } catch (SQLException | IOException e) {
            throw unavailable(e);
        } finally {
            // So that a late read fails instead of waiting.
            readers.addAll(idle);
        }
    }
}
