package dev.fenceline.local.embedded.sqlite;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The database's own file, beside SQLite's use of it. Thread-safe. */
final class DatabaseFile implements Closeable {
    private final Path path;

    /** Stays open, because closing it would release the locks that SQLite holds on the file in this process. */
    private @Nullable RandomAccessFile opened;

    DatabaseFile(Path path) {
        this.path = path;
    }

    /** Only one thread at a time may use its position. */
    synchronized RandomAccessFile open() throws IOException {
        if (opened == null) {
            opened = new RandomAccessFile(path.toFile(), "rw");
        }
        return opened;
    }

    void sync() throws IOException {
        open().getFD().sync();
    }

    /** Only once every connection is closed. */
    @Override
    public synchronized void close() throws IOException {
        if (opened != null) {
            opened.close();
        }
    }
}
