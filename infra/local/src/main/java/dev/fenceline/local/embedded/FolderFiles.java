package dev.fenceline.local.embedded;

import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.stream.Stream;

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

    static Path lockFile(Path folder) {
        return folder.resolve(PREFIX + "lock");
    }

    /** A folder that holds other things, or that another user lends us (as a mounted volume may be), keeps its permissions. */
    private static boolean isOursAlone(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.allMatch(file -> file.getFileName().toString().startsWith(PREFIX))
                    && Files.getOwner(folder).equals(Files.getOwner(privateFile(database(folder))));
        }
    }

    static Path privateFile(Path file) throws IOException {
        try {
            return Files.createFile(file, PosixFilePermissions.asFileAttribute(PRIVATE_FILE));
        } catch (FileAlreadyExistsException e) {
            return Files.setPosixFilePermissions(file, PRIVATE_FILE);
        }
    }
}
