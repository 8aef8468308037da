package dev.fenceline.local.files;

import dev.fenceline.formats.file.CountingStream;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Source;
import dev.fenceline.local.output.Progress;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** A file on this machine as the readers take it. */
public final class LocalFile implements Source {
    private final String name;
    private final Path path;
    private final LongConsumer bytesRead;

    private LocalFile(String name, Path path, LongConsumer bytesRead) {
        this.name = name;
        this.path = path;
        this.bytesRead = bytesRead;
    }

    /** Shows progress meanwhile. A pipe is first copied to a temporary file, as readers may go over it twice. */
    public static <T> T read(Path path, Function<Source, T> reading) {
        requireReadable(path);
        if (Files.isRegularFile(path)) {
            return read(path.toString(), path, reading);
        }
        try (InputStream pipe = new FileInputStream(path.toFile())) {
            Path copy = Files.createTempFile("fenceline", null);
            // The command may end while another thread is here.
            copy.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(copy)) {
                pipe.transferTo(out);
                return read(path.toString(), copy, reading);
            } finally {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public InputStream open() throws IOException {
        return new CountingStream(new FileInputStream(path.toFile()), bytesRead);
    }

    @Override
    public OptionalLong sizeBytes() throws IOException {
        return OptionalLong.of(Files.size(path));
    }

    @Override
    public Optional<Source> beside(String extension) {
        return Stream.of(extension, extension.toUpperCase(Locale.ROOT))
                .map(spelling ->
                        path.resolveSibling(InputFile.stemOf(String.valueOf(path.getFileName())) + "." + spelling))
                .filter(Files::isRegularFile)
                .findFirst()
                .map(other -> new LocalFile(other.toString(), other, bytes -> {}));
    }

    private static <T> T read(String name, Path path, Function<Source, T> reading) {
        return Progress.whileReading(path, bar -> reading.apply(new LocalFile(name, path, bar)));
    }

    private static void requireReadable(Path path) {
        if (Files.isDirectory(path) || !Files.isReadable(path)) {
            String cause = Files.isDirectory(path)
                    ? "This is a folder, not a file."
                    : Files.exists(path) ? "The file may not be read." : "There is no such file.";
            throw FileProblem.FILE_UNREADABLE.refusal(path + ": " + cause);
        }
    }
}
