package dev.fenceline.formats.file;

import dev.fenceline.formats.value.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** A ZIP archive that is known to be whole and within the limits, before any reader sees a byte of it. */
public final class Archive implements Closeable {
    /** Generous for the most entries. It stops a directory of millions from being loaded to be counted. */
    private static final int MAX_DIRECTORY_BYTES = 400 * FileLimits.ARCHIVE_ENTRIES;

    private final ZipFile zip;
    private final List<Member> members;

    /** One file in the archive. */
    public final class Member implements Source {
        private final ZipArchiveEntry entry;

        private Member(ZipArchiveEntry entry) {
            this.entry = entry;
        }

        @Override
        public String name() {
            return entry.getName();
        }

        @Override
        public InputStream open() throws IOException {
            return zip.getInputStream(entry);
        }

        @Override
        public OptionalLong sizeBytes() {
            return OptionalLong.empty();
        }

        public long unpackedBytes() {
            return entry.getSize();
        }

        @Override
        public Optional<Source> beside(String extension) {
            return member(name().substring(0, name().lastIndexOf('.') + 1) + extension)
                    .map(Source.class::cast);
        }
    }

    private Archive(ZipFile zip) {
        this.zip = zip;
        members = Collections.list(zip.getEntries()).stream()
                .filter(entry -> !entry.isDirectory())
                // A Mac adds a hidden twin of each file.
                .filter(entry -> !entry.getName().matches("(?s)__MACOSX/.*|(.*/)?\\._.*"))
                .map(Member::new)
                .toList();
    }

    static Archive open(Source source) throws IOException {
        long sizeBytes = source.sizeBytes()
                .orElseThrow(() -> FileProblem.FILE_UNSUPPORTED.refusal(
                        "This is an archive within an archive. Unpack the outer one first."));
        var channel = new SourceChannel(source, sizeBytes);
        try {
            channel.watch(bytes -> requireFewEntries(bytes <= MAX_DIRECTORY_BYTES));
            var archive = new Archive(ZipFile.builder()
                    .setSeekableByteChannel(channel)
                    .setIgnoreLocalFileHeader(true)
                    .get());
            channel.watch(bytes -> {});
            archive.verify();
            return archive;
        } catch (IOException | IllegalArgumentException e) {
            channel.close();
            throw FileProblem.FILE_DAMAGED.refusal("The archive is cut short or damaged. Download or export it again.");
        } catch (Problem problem) {
            channel.close();
            throw problem;
        }
    }

    /** In any case. */
    public Optional<Member> member(String name) {
        return members.stream()
                .filter(member -> member.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Those whose whole name matches, in any case, in the archive's order. */
    public List<Member> members(String regex) {
        Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        return members.stream()
                .filter(member -> pattern.matcher(member.name()).matches())
                .toList();
    }

    /** The members of the first of these groups of extensions that has any. */
    public List<Member> firstOf(String... extensions) {
        return Stream.of(extensions)
                .map(group -> members(".*\\.(" + group + ")"))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** For an archive with no member of the wanted kind. */
    public Problem holdsNo(String wanted) {
        List<String> names = members.stream().map(Member::name).toList();
        OtherFormats.refuseByMembers(names);
        return FileProblem.FILE_UNSUPPORTED.refusal("The archive holds no " + wanted + ". "
                + (names.isEmpty() ? "It is empty." : "It has " + Layers.listed(names) + "."));
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    /** Stated sizes may be false, so each entry is unpacked as far as its own, and checked against its sum. */
    private void verify() throws IOException {
        List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
        requireFewEntries(entries.size() <= FileLimits.ARCHIVE_ENTRIES);
        long statedBytes = 0;
        for (ZipArchiveEntry entry : entries) {
            FileLimits.requireUnpackable(entry.getSize());
            statedBytes += entry.getSize();
        }
        FileLimits.requireUnpackable(statedBytes);
        for (ZipArchiveEntry entry : entries) {
            requireKnownPacking(entry);
            try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                in.skipNBytes(entry.getSize());
                if (in.read() >= 0 || in.getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException();
                }
            }
        }
    }

    private static void requireKnownPacking(ZipArchiveEntry entry) {
        if (entry.getGeneralPurposeBit().usesEncryption()) {
            throw FileProblem.FILE_UNSUPPORTED.refusal("The archive has a password. Unpack it first.");
        }
        // Windows packs large files with Deflate64.
        boolean deflated = entry.getMethod() == ZipEntry.DEFLATED || entry.getMethod() == ZipEntry.DEFLATED + 1;
        if (!deflated && entry.getMethod() != ZipEntry.STORED) {
            throw FileProblem.FILE_UNSUPPORTED.refusal("The archive is packed in an unusual way. Unpack it first.");
        }
    }

    private static void requireFewEntries(boolean fewEnough) {
        if (!fewEnough) {
            throw FileProblem.FILE_TOO_LARGE.refusal(String.format(
                    Locale.ROOT,
                    "The archive has more than the limit of %,d entries. Pack only the files that are needed.",
                    FileLimits.ARCHIVE_ENTRIES));
        }
    }
}
