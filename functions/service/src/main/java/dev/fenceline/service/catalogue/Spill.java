package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.Row;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps the rows of one edit small: values that are large go together into one blob, and their rows point there. */
final class Spill {
    private static final int MAX_INLINE_BYTES = 4_000;

    /** Past this, an edit's rows keep only what fits one write unit. */
    private static final int MAX_TOTAL_INLINE_BYTES = 64_000;

    private static final int WRITE_UNIT_BYTES = 700;

    private static final int MAX_BYTES_READ_AT_ONCE = 4 << 20;

    /** A row's value has one of the two. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Wrapped(byte @Nullable [] inline, BlobStore.@Nullable Part spilled) {}

    private final String blobName;
    private final ByteArrayOutputStream blob = new ByteArrayOutputStream();
    private long inlineBytes;

    Spill(String blobName) {
        this.blobName = blobName;
    }

    /** The value for a row. */
    byte[] wrap(byte[] content) {
        boolean isInline =
                content.length <= (inlineBytes < MAX_TOTAL_INLINE_BYTES ? MAX_INLINE_BYTES : WRITE_UNIT_BYTES);
        return Binary.encode(out -> {
            out.flag(isInline);
            if (isInline) {
                inlineBytes += content.length;
                out.block(content);
            } else {
                out.text(blobName);
                out.count(blob.size());
                out.count(content.length);
                blob.writeBytes(content);
            }
        });
    }

    boolean isEmpty() {
        return blob.size() == 0;
    }

    /** Call before the rows are written. */
    void writeTo(BlobStore blobs) {
        if (!isEmpty()) {
            blobs.put(blobName, blob.toByteArray());
        }
    }

    /** Empty if the blob has been collected, as it is once the row's time is up. */
    static Optional<byte[]> unwrap(Row row, BlobStore blobs) {
        Wrapped value = read(row);
        BlobStore.Part part = value.spilled;
        return part == null
                ? Optional.ofNullable(value.inline)
                : blobs.getPart(part.name(), part.offsetBytes(), part.lengthBytes());
    }

    /** Known without reading its blob. */
    static long contentBytes(Row row) {
        BlobStore.Part part = read(row).spilled;
        return part == null ? row.value().length : part.lengthBytes();
    }

    /** Passes on, in any order, the content of each row that still has one. Blobs are read side by side. */
    static void unwrapAll(List<Row> rows, BlobStore blobs, BiConsumer<Row, byte[]> action) {
        List<Row> waiting = new ArrayList<>();
        List<BlobStore.Part> parts = new ArrayList<>();
        long partBytes = 0;
        for (Iterator<Row> left = rows.iterator(); left.hasNext(); ) {
            Row row = left.next();
            Wrapped value = read(row);
            if (value.spilled == null) {
                action.accept(row, requireNonNull(value.inline));
            } else {
                waiting.add(row);
                parts.add(value.spilled);
                partBytes += value.spilled.lengthBytes();
            }
            if (!parts.isEmpty() && (partBytes >= MAX_BYTES_READ_AT_ONCE || !left.hasNext())) {
                Iterator<Optional<byte[]>> contents =
                        blobs.getParts(List.copyOf(parts)).iterator();
                waiting.forEach(each -> contents.next().ifPresent(content -> action.accept(each, content)));
                waiting.clear();
                parts.clear();
                partBytes = 0;
            }
        }
    }

    private static Wrapped read(Row row) {
        return Binary.decode(
                "a former revision",
                row.value(),
                in -> in.flag()
                        ? new Wrapped(in.block(), null)
                        : new Wrapped(null, new BlobStore.Part(in.text(), in.smallCount(), in.smallCount())));
    }
}
