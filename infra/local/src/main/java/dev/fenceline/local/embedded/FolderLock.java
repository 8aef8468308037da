package dev.fenceline.local.embedded;

import dev.fenceline.formats.value.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A hold on a data folder, until it is closed or the process ends in any way. A server locks the first byte of the lock
 * file, each command a byte of its own, and a migration all of them. Closing any channel to the file frees all of a
 * process's locks on it, so a holder has only one.
 */
final class FolderLock implements Closeable {
    private static final long SERVERS_BYTE = 0;

    private final FileChannel channel;

    private FolderLock(FileChannel channel) {
        this.channel = channel;
    }

    /** Keeps a second server, and a migration, out of a prepared folder. */
    static FolderLock forServer(Path folder) throws IOException {
        FolderLock lock = toWrite(folder);
        if (lock.takeServersPlaceIfFree() != null) {
            return lock;
        }
        lock.close();
        throw new IOException("Another Fenceline is already serving " + folder
                + ", or migrating it. Stop it, or choose another folder with --data.");
    }

    /** Take it before opening the database, which alone can change the bytes by which a migration knows its folder. */
    static FolderLock forCommand(Path folder) {
        try {
            FolderLock lock = toWrite(folder);
            if (lock.tryLock(ThreadLocalRandom.current().nextLong(SERVERS_BYTE + 1, Long.MAX_VALUE), 1, false)
                    != null) {
                return lock;
            }
            lock.close();
        } catch (IOException e) {
            throw Problem.invalid(null, "The data folder " + folder + " cannot be used: " + e);
        }
        // The servers of earlier releases lock the whole file too.
        throw Problem.invalid(
                null,
                folder + " is being migrated, or an earlier release is serving it."
                        + " Use --stack once the migration has ended, or stop that server.");
    }

    /** For a folder that must not change and may be read-only. One without a lock file is not in use. */
    static Closeable forMigration(Path folder) throws IOException {
        Path file = FolderFiles.lockFile(folder);
        if (!Files.exists(file)) {
            return () -> {};
        }
        var lock = new FolderLock(FileChannel.open(file, StandardOpenOption.READ));
        if (lock.tryLock(0, Long.MAX_VALUE, true) != null) {
            return lock;
        }
        lock.close();
        throw Problem.invalid(
                null, "Fenceline is still serving " + folder + ", or running a command on it. Stop it first.");
    }

    /** Null if a server is running. Otherwise none can start until the result is closed. */
    @Nullable
    FileLock takeServersPlaceIfFree() throws IOException {
        return tryLock(SERVERS_BYTE, 1, false);
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FolderLock toWrite(Path folder) throws IOException {
        return new FolderLock(
                FileChannel.open(FolderFiles.privateFile(FolderFiles.lockFile(folder)), StandardOpenOption.WRITE));
    }

    private @Nullable FileLock tryLock(long position, long bytes, boolean isShared) throws IOException {
        try {
            return channel.tryLock(position, bytes, isShared);
        } catch (OverlappingFileLockException heldByThisProcess) {
            return null;
        }
    }
}
