package dev.fenceline.formats.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A source while it is being read, past any gzip. Every refusal from reading it starts with its name. */
public final class InputFile {
    @FunctionalInterface
    public interface Reading<T> {
        T from(InputFile file) throws IOException;
    }

    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int HEAD_BYTES = 2048;

    private record Gzipped(Source packed) implements Source {
        @Override
        public String name() {
            return packed.name().replaceFirst("(?i)\\.gz(ip)?$", "");
        }

        @Override
        public InputStream open() throws IOException {
            return new GZIPInputStream(packed.open(), BUFFER_BYTES);
        }

        @Override
        public OptionalLong sizeBytes() {
            return OptionalLong.empty();
        }
    }

    private final Source source;
    private final Deque<Closeable> opened;
    private final String head;
    private final boolean isEmpty;
    private @Nullable Archive archive;

    private InputFile(Source source, Deque<Closeable> opened) throws IOException {
        this.source = source;
        this.opened = opened;
        try (InputStream in = source.open()) {
            head = new String(in.readNBytes(HEAD_BYTES), ISO_8859_1).replaceFirst("^(\u00ef\u00bb\u00bf)?\\s*", "");
            isEmpty = head.isEmpty() && in.read() < 0;
        }
    }

    /** Closes whatever the reading opened. */
    public static <T> T read(Source source, Reading<T> reading) {
        Deque<Closeable> opened = new ArrayDeque<>();
        try (Closeable all = () -> closeAll(opened)) {
            InputFile file = unpacked(new InputFile(source, opened));
            if (file.isEmpty) {
                throw FileProblem.FILE_EMPTY.refusal("The file is empty.");
            }
            return reading.from(file);
        } catch (Problem problem) {
            throw named(source, problem);
        } catch (AmbiguityException e) {
            throw named(source, e.asProblem());
        } catch (UncheckedIOException e) {
            throw named(source, refusal(requireNonNull(e.getCause())));
        } catch (IOException e) {
            throw named(source, refusal(e));
        }
    }

    /** @throws Problem for a format that is known and not read */
    public Format format() throws IOException {
        Format format = Format.of(head, extension());
        return format == Format.ZIP
                        && !archive().members("xl/workbook\\d*\\.xml").isEmpty()
                ? Format.WORKBOOK
                : format;
    }

    /** Whether the content, past any white space, starts with a match of this pattern of bytes. */
    public boolean startsWith(String regex) {
        return Pattern.compile(regex, Pattern.DOTALL).matcher(head).lookingAt();
    }

    /** The name without its folder and extension. */
    public String stem() {
        return stemOf(source.name());
    }

    public static String stemOf(String name) {
        return name.substring(name.lastIndexOf('/') + 1).replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    /** From the start, each time. */
    public InputStream bytes() throws IOException {
        return closedAtEnd(new BufferedInputStream(source.open(), BUFFER_BYTES));
    }

    public BufferedReader text() throws IOException {
        return textOf(bytes());
    }

    /** Strict UTF-8. */
    public static BufferedReader restOfText(InputStream in) {
        return new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()), BUFFER_BYTES);
    }

    /** Strict UTF-8, past a byte-order mark. */
    public static BufferedReader textOf(InputStream in) throws IOException {
        BufferedReader text = restOfText(in);
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        return text;
    }

    public Archive archive() throws IOException {
        if (archive == null) {
            archive = closedAtEnd(Archive.open(source));
        }
        return archive;
    }

    public InputFile member(Archive.Member member) throws IOException {
        return new InputFile(member, opened);
    }

    /** Reads a member, and closes at once what that has opened. */
    static <T> T readMember(Archive.Member member, Reading<T> reading) throws IOException {
        Deque<Closeable> opened = new ArrayDeque<>();
        try (Closeable all = () -> closeAll(opened)) {
            return reading.from(new InputFile(member, opened));
        }
    }

    public Optional<InputFile> beside(String extension) throws IOException {
        Optional<Source> other = source.beside(extension);
        return other.isEmpty() ? Optional.empty() : Optional.of(new InputFile(other.get(), opened));
    }

    public <C extends Closeable> C closedAtEnd(C resource) {
        opened.push(resource);
        return resource;
    }

    private String extension() {
        String name = source.name();
        return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT) : "";
    }

    /** Gzip states no size that can be trusted, so it is unpacked once just to count, which needs no memory. */
    private static InputFile unpacked(InputFile file) throws IOException {
        if (!file.head.startsWith("\u001f\u008b")) {
            return file;
        }
        var content = new Gzipped(file.source);
        try (var in = new CountingStream(content.open(), FileLimits::requireUnpackable)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return new InputFile(content, file.opened);
    }

    private static void closeAll(Deque<Closeable> opened) throws IOException {
        for (Closeable resource : opened) {
            resource.close();
        }
    }

    private static Problem refusal(IOException cause) {
        if (cause instanceof CharacterCodingException) {
            return FileProblem.FILE_ENCODING.refusal(
                    "The text's encoding is not UTF-8. Save it as UTF-8 (\"CSV UTF-8\" in Excel).");
        }
        if (cause instanceof JsonProcessingException) {
            return FileProblem.FILE_DAMAGED.refusal(Json.refusal(cause).detail());
        }
        return cause instanceof EOFException || cause instanceof ZipException
                ? FileProblem.FILE_DAMAGED.refusal("The file is cut short or damaged.")
                : FileProblem.FILE_UNREADABLE.refusal("The file cannot be read: " + cause.getMessage());
    }

    private static Problem named(Source source, Problem problem) {
        return problem.withDetail(source.name() + ": " + problem.detail());
    }
}
