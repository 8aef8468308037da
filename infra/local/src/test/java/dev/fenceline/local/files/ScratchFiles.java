package dev.fenceline.local.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;

/** Writes a test's input files. */
public abstract class ScratchFiles {
    @TempDir
    protected Path folder;

    protected Path file(String name, String text) {
        return write(folder.resolve(name), text.getBytes(UTF_8));
    }

    /** A single quote stands for a double one. */
    protected Path jsonFile(String name, String singleQuoted) {
        return file(name, singleQuoted.replace('\'', '"'));
    }

    static Path write(Path path, byte[] bytes) {
        try {
            return Files.write(path, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For property tests, which get no temporary folder. */
    static <T> T withFile(byte[] bytes, Function<Path, T> action) throws IOException {
        Path path = Files.createTempFile("fenceline", ".txt");
        try {
            return action.apply(write(path, bytes));
        } finally {
            Files.delete(path);
        }
    }
}
