package dev.fenceline.local.embedded;

import dev.fenceline.formats.value.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * A private copy of a stopped server's database, which is deleted when this is closed. SQLite changes even a file that
 * it only reads, so the folder's own is never opened as a database. No server or command can open it meanwhile.
 */
public final class FolderCopy implements Closeable {
    /** After a crash, the database is whole only with its log or, if it was being upgraded, its journal. */
    private static final List<String> COPIED_SUFFIXES = List.of("", "-wal", "-journal");

    private static final List<String> ALL_SUFFIXES = List.of("", "-wal", "-journal", "-shm");

    private final Closeable lock;
    private final Path scratch;
    private String digest = "";

    private FolderCopy(Closeable lock, Path scratch) {
        this.lock = lock;
        this.scratch = scratch;
        // For Ctrl-C, since the copy holds secrets. The last to be named is deleted first.
        scratch.toFile().deleteOnExit();
        ALL_SUFFIXES.forEach(suffix -> file(scratch, suffix).toFile().deleteOnExit());
    }

    /** @throws Problem if the folder holds no data or is being served */
    public static FolderCopy of(Path folder, Path scratchParent) throws IOException {
        FolderFiles.requireData(folder);
        if (!Files.isDirectory(scratchParent)) {
            throw Problem.invalid(null, "There is no folder " + scratchParent + " for the scratch copy.");
        }
        Closeable lock = FolderLock.forMigration(folder);
        Closeable opened = lock;
        try {
            var copy = new FolderCopy(lock, Files.createTempDirectory(scratchParent, "fenceline-migrate-"));
            opened = copy;
            copy.fillFrom(folder);
            return copy;
        } catch (IOException | RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    /** The same for as long as the folder's data is. */
    public String digest() {
        return digest;
    }

    Path database() {
        return FolderFiles.database(scratch);
    }

    private void fillFrom(Path folder) throws IOException {
        var checksum = new CRC32C();
        long bytes = 0;
        for (String suffix : COPIED_SUFFIXES) {
            Path original = file(folder, suffix);
            if (Files.exists(original)) {
                try (InputStream in = new CheckedInputStream(Files.newInputStream(original), checksum)) {
                    bytes += Files.copy(in, file(scratch, suffix));
                }
                // It is all that format version 1 tells of when its server stopped.
                Files.setLastModifiedTime(file(scratch, suffix), Files.getLastModifiedTime(original));
            }
        }
        digest = bytes + "-" + Long.toHexString(checksum.getValue());
    }

    private static Path file(Path folder, String suffix) {
        return Path.of(FolderFiles.database(folder) + suffix);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            for (String suffix : ALL_SUFFIXES) {
                Files.deleteIfExists(file(scratch, suffix));
            }
            Files.delete(scratch);
        }
    }
}
