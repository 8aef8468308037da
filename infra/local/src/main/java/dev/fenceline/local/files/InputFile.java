package dev.fenceline.local.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Problem;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** An open file or pipe that a user named. Every refusal from reading it starts with its name. */
final class InputFile {
    enum Format {
        TABLE,
        JSON,
        XML,
        ZIP
    }

    @FunctionalInterface
    interface Reading<T> {
        T from(InputFile file) throws IOException;
    }

    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int HEAD_BYTES = 1024;

    private final Path path;
    private final InputStream bytes;
    private final String head;

    private InputFile(Path path, InputStream in) throws IOException {
        this.path = path;
        bytes = new BufferedInputStream(in, BUFFER_BYTES);
        bytes.mark(HEAD_BYTES);
        head = new String(bytes.readNBytes(HEAD_BYTES), ISO_8859_1).replaceFirst("^(\u00ef\u00bb\u00bf)?\\s*", "");
        bytes.reset();
    }

    /** @param bytesRead told of the total so far */
    static <T> T read(Path path, LongConsumer bytesRead, Reading<T> reading) {
        try (InputStream in = new CountingStream(new FileInputStream(path.toFile()), bytesRead)) {
            return reading.from(new InputFile(path, in));
        } catch (Problem problem) {
            throw new Problem(problem.kind(), problem.field(), path + ": " + problem.detail());
        } catch (AmbiguityException e) {
            throw Problem.invalid(null, path + ": " + e.getMessage());
        } catch (FileNotFoundException e) {
            String cause = Files.isDirectory(path)
                    ? "This is a folder, not a file."
                    : Files.exists(path) ? "The file may not be read." : "There is no such file.";
            throw Problem.invalid(null, path + ": " + cause);
        } catch (CharacterCodingException e) {
            throw Problem.invalid(
                    null, path + ": The text's encoding is not UTF-8. Save it as UTF-8 (\"CSV UTF-8\" in Excel).");
        } catch (EOFException e) {
            throw Problem.invalid(null, path + ": The file is cut short or damaged.");
        } catch (IOException e) {
            throw Problem.invalid(null, path + ": The file cannot be read: " + e.getMessage());
        }
    }

    /** The content counts as well as the extension, since a pipe has none and exports have all sorts. */
    Format format() {
        if (startsWith("\\x1f\\x8b")) {
            throw Problem.invalid(null, "The file is compressed with gzip. Unpack it first.");
        }
        if (head.startsWith("PK\3\4")) {
            return Format.ZIP;
        }
        if (head.startsWith("<") || hasExtension("kml|gpx")) {
            return Format.XML;
        }
        return hasExtension("geojson|json|jsonl|ndjson") || startsWith("(\\[\\s*)?\\{|\\[\\s*\\]")
                ? Format.JSON
                : Format.TABLE;
    }

    /** Whether the content, past any white space, starts with a match of this pattern of bytes. */
    boolean startsWith(String regex) {
        return head.matches("(?s)(" + regex + ").*");
    }

    Path path() {
        return path;
    }

    /** The name without its extension. */
    String stem() {
        return name().replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    InputStream bytes() {
        return bytes;
    }

    /** Strict UTF-8, past a byte-order mark. */
    BufferedReader text() throws IOException {
        var text = new BufferedReader(new InputStreamReader(bytes, UTF_8.newDecoder()), BUFFER_BYTES);
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        return text;
    }

    private boolean hasExtension(String choices) {
        return name().matches("(?i).*\\.(" + choices + ")");
    }

    private String name() {
        return String.valueOf(path.getFileName());
    }
}
