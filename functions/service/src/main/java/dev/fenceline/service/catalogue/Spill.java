package dev.fenceline.service.catalogue;

import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.Row;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps the rows of one edit small: values that are large go together into one blob, and their rows point there. */
final class Spill {
    private static final int MAX_INLINE_BYTES = 4_000;

    /** Past this, an edit's rows keep only what fits one write unit. */
    private static final int MAX_TOTAL_INLINE_BYTES = 64_000;

    private static final int WRITE_UNIT_BYTES = 700;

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
        Supplier<Optional<byte[]>> content = Binary.decode("a former revision", row.value(), in -> {
            if (in.flag()) {
                byte[] inline = in.block();
                return () -> Optional.of(inline);
            }
            String name = in.text();
            int offsetBytes = in.smallCount();
            int lengthBytes = in.smallCount();
            return () -> blobs.getPart(name, offsetBytes, lengthBytes);
        });
        return content.get();
    }
}
