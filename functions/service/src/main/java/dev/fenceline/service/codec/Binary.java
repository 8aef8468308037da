package dev.fenceline.service.codec;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.port.UnreadableDataException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;

/** Compact stored forms. The first byte is the format's version. */
public final class Binary {
    /** What is written now. */
    public static final int VERSION = Unpacker.LATEST_VERSION;

    /** Reads format version 1, which is in the encoding of {@link java.io.DataOutput}. */
    @FunctionalInterface
    public interface VersionOne<T> {
        T read(DataInputStream in) throws IOException;
    }

    private Binary() {}

    public static byte[] encode(Consumer<Packer> writer) {
        return encode(128, writer);
    }

    public static byte[] encode(int expectedBytes, Consumer<Packer> writer) {
        var out = new Packer(expectedBytes);
        out.octet(VERSION);
        writer.accept(out);
        return out.toBytes();
    }

    /** For a form that version 1 did not have, or had as JSON. The reader can ask {@link Unpacker#version}.
     *
     * @throws UnreadableDataException naming {@code what}
     */
    public static <T> T decode(String what, byte[] bytes, Function<Unpacker, T> reader) {
        try {
            var in = new Unpacker(bytes);
            in.readVersion();
            T value = reader.apply(in);
            requireEnd(in.isAtEnd());
            return value;
        } catch (RuntimeException e) {
            throw unreadable(what, e);
        }
    }

    /** @throws UnreadableDataException naming {@code what} */
    public static <T> T decode(String what, byte[] bytes, Function<Unpacker, T> reader, VersionOne<T> versionOne) {
        if (bytes.length == 0 || bytes[0] != 1) {
            return decode(what, bytes, reader);
        }
        try (var in = new DataInputStream(new ByteArrayInputStream(bytes, 1, bytes.length - 1))) {
            T value = versionOne.read(in);
            requireEnd(in.available() == 0);
            return value;
        } catch (IOException | RuntimeException e) {
            throw unreadable(what, e);
        }
    }

    public static byte[] readBytes(DataInputStream in) throws IOException {
        byte[] bytes = new byte[readCount(in)];
        in.readFully(bytes);
        return bytes;
    }

    /** Reads the size of a list. A damaged size fails here, not by exhausting memory. */
    public static int readCount(DataInputStream in) throws IOException {
        int count = in.readInt();
        if (count < 0 || count > in.available()) {
            throw new IOException("impossible length " + count);
        }
        return count;
    }

    private static void requireEnd(boolean isAtEnd) {
        if (!isAtEnd) {
            throw new IllegalArgumentException("bytes after the end");
        }
    }

    private static UnreadableDataException unreadable(String what, Exception cause) {
        return new UnreadableDataException("Cannot read " + what + ": " + cause, cause);
    }
}
