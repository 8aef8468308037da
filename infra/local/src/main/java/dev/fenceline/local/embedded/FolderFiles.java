package dev.fenceline.local.embedded;

import dev.fenceline.formats.value.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a data folder. They hold positions and webhook secrets, so only their user may read them. */
final class FolderFiles {
    private static final String PREFIX = "fenceline.";
    private static final Set<PosixFilePermission> PRIVATE_FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> PRIVATE_FILE = PosixFilePermissions.fromString("rw-------");

    private FolderFiles() {}

    static Path database(Path folder) {
        return folder.resolve(PREFIX + "db");
    }

    /** @throws Problem if the folder holds no data, as after a slip in its name */
    static void requireData(Path folder) {
        if (!Files.exists(database(folder))) {
            throw Problem.invalid(null, folder + " is not a Fenceline data folder.");
        }
    }

    /** Returns the database file. SQLite gives its log and index the same permissions. */
    static Path prepare(Path folder) {
        try {
            Files.createDirectories(folder);
            if (isOursAlone(folder)) {
                Files.setPosixFilePermissions(folder, PRIVATE_FOLDER);
            }
            return privateFile(database(folder));
        } catch (FileAlreadyExistsException e) {
            throw Problem.invalid(null, "The data folder " + folder + " cannot be made: a file is in the way.");
        } catch (IOException e) {
            throw Problem.invalid(null, "The data folder " + folder + " cannot be used: " + e);
        }
    }

    /** Keeps a second server out of a prepared folder, until this is closed or the process ends in any way. */
    static Closeable lock(Path folder) throws IOException {
        Closeable lock = lockIfFree(folder);
        if (lock != null) {
            return lock;
        }
        throw new IOException("Another Fenceline is already serving " + folder
                + ", or migrating it. Stop it, or choose another folder with --data.");
    }

    static @Nullable Closeable lockIfFree(Path folder) throws IOException {
        FileChannel channel = FileChannel.open(privateFile(lockFile(folder)), StandardOpenOption.WRITE);
        if (tryLock(channel, false)) {
            return channel;
        }
        channel.close();
        return null;
    }

    /** As {@link #lock}, for a folder that must not change and may be read-only. One without a lock file has no server. */
    static Closeable lockUnchanged(Path folder) throws IOException {
        if (!Files.exists(lockFile(folder))) {
            return () -> {};
        }
        FileChannel channel = FileChannel.open(lockFile(folder), StandardOpenOption.READ);
        if (tryLock(channel, true)) {
            return channel;
        }
        channel.close();
        throw Problem.invalid(null, "Fenceline is still serving " + folder + ". Stop it first.");
    }

    private static Path lockFile(Path folder) {
        return folder.resolve(PREFIX + "lock");
    }

    private static boolean tryLock(FileChannel channel, boolean isShared) throws IOException {
        try {
            return channel.tryLock(0, Long.MAX_VALUE, isShared) != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    /** A folder that holds other things, or that another user lends us (as a mounted volume may be), keeps its permissions. */
    private static boolean isOursAlone(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.allMatch(file -> file.getFileName().toString().startsWith(PREFIX))
                    && Files.getOwner(folder).equals(Files.getOwner(privateFile(database(folder))));
        }
    }

    private static Path privateFile(Path file) throws IOException {
        try {
            return Files.createFile(file, PosixFilePermissions.asFileAttribute(PRIVATE_FILE));
        } catch (FileAlreadyExistsException e) {
            return Files.setPosixFilePermissions(file, PRIVATE_FILE);
        }
    }
}
