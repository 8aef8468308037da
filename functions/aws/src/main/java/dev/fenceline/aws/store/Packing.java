package dev.fenceline.aws.store;

import dev.fenceline.service.port.UnreadableDataException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Deflates large values, because DynamoDB bills by the kilobyte and stops at 400. The first byte tells which form follows. */
final class Packing {
    private static final int PLAIN = 0;
    private static final int DEFLATED = 1;

    /** Two values below this, and an item's keys, still make one write unit. */
    private static final int MIN_DEFLATED_BYTES = 384;

    private Packing() {}

    static byte[] pack(byte[] value) {
        boolean deflate = value.length >= MIN_DEFLATED_BYTES;
        var packed = new ByteArrayOutputStream();
        packed.write(deflate ? DEFLATED : PLAIN);
        try (var out = deflate ? new DeflaterOutputStream(packed) : packed) {
            out.write(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    static byte[] unpack(byte[] packed) {
        var rest = new ByteArrayInputStream(packed);
        int form = rest.read();
        if (form != PLAIN && form != DEFLATED) {
            throw new UnreadableDataException("A stored value has the unknown form " + form + ".");
        }
        try (var in = form == DEFLATED ? new InflaterInputStream(rest) : rest) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UnreadableDataException("A stored value is damaged.", e);
        }
    }
}
