package dev.fenceline.local.embedded.sqlite;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps SQLite's write-ahead log short. SQLite starts it anew only at a moment when nobody reads it, which never comes
 * while reads overlap. So most of it is copied to the database in the background, and then readers wait for the rest.
 * Only for whoever holds the writing connection, outside a transaction.
 */
final class WriteAheadLog implements AutoCloseable {
    /** The file is cut back to this size whenever it starts anew, so a larger one is due to be copied. */
    static final long USUAL_BYTES = 32L << 20;

    /** From here on, writes wait for the copying. */
    static final long MAX_BYTES = 2 * USUAL_BYTES;

    private static final int BACKGROUND_PASSES = 3;
    private static final long RETRY_AFTER_BYTES = 8L << 20;

    private final File file;
    private final DatabaseFile databaseFile;
    private final Sql copier;
    private final Lock allReads;
    private @Nullable FileChannel channel;
    /** The system reports a lost write once, and SQLite might not hear of it. */
    private volatile @Nullable IOException syncFailure;

    private long dueAtBytes = USUAL_BYTES;
    private @Nullable CompletableFuture<Void> copying;

    /** @param allReads keeps this process's readers out while it is held */
    WriteAheadLog(Path database, DatabaseFile databaseFile, Lock allReads) throws SQLException {
        this.databaseFile = databaseFile;
        this.file = fileOf(database);
        this.copier = new Sql(database);
        this.allReads = allReads;
    }

    static File fileOf(Path database) {
        return new File(database + "-wal");
    }

    /** Thread-safe. */
    long bytes() {
        return file.length();
    }

    /** For one thread at a time, which may be any. SQLite keeps no lock on this file, so opening it disturbs none. */
    void sync() throws IOException {
        IOException failure = syncFailure;
        if (failure != null) {
            throw failure;
        }
        if (channel == null) {
            channel = FileChannel.open(file.toPath(), StandardOpenOption.WRITE);
        }
        channel.force(false);
    }

    void afterCommit(Sql writer) throws SQLException {
        long bytes = bytes();
        if (copying == null) {
            if (bytes > dueAtBytes) {
                copying = CompletableFuture.runAsync(this::copy, task -> new Thread(task, "sqlite-checkpoint").start());
            }
        } else if (copying.isDone() || bytes > MAX_BYTES) {
            // Another process's reader, such as a backup, is not waited for.
            dueAtBytes = restart(writer) ? USUAL_BYTES : bytes + RETRY_AFTER_BYTES;
        }
    }

    /** Has the next write start the log anew. Returns false if another process is in the way. */
    boolean restart(Sql writer) throws SQLException {
        return checkpoint(writer, "RESTART");
    }

    /** Leaves the file with no bytes. Returns false if another process is in the way. */
    boolean empty(Sql writer) throws SQLException {
        return checkpoint(writer, "TRUNCATE");
    }

    private boolean checkpoint(Sql writer, String mode) throws SQLException {
        awaitCopy();
        if (syncFailure != null) {
            return false;
        }
        writer.number("PRAGMA wal_checkpoint(PASSIVE)");
        allReads.lock();
        try {
            return writer.withoutWaiting(sql -> sql.number("PRAGMA wal_checkpoint(" + mode + ")")) == 0;
        } finally {
            allReads.unlock();
        }
    }

    /** Each pass takes what was written during the one before. SQLite syncs only after a pass that leaves nothing, which would be the writer's. */
    private void copy() {
        try {
            for (int pass = 0; pass < BACKGROUND_PASSES; pass++) {
                copier.script("PRAGMA wal_checkpoint(PASSIVE)");
                databaseFile.sync();
            }
        } catch (IOException e) {
            syncFailure = e;
        } catch (SQLException | RuntimeException | VirtualMachineError ignored) {
            // The writer copies whatever is left, and meets the same fault.
        }
    }

    private void awaitCopy() {
        if (copying != null) {
            copying.join();
            copying = null;
        }
    }

    @Override
    public void close() throws SQLException {
        awaitCopy();
        copier.close();
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw new SQLException(e);
        }
    }
}
