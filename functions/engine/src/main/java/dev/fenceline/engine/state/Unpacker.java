package dev.fenceline.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link Packer} wrote. Every method throws {@link IllegalArgumentException} on damage. */
public final class Unpacker {
    /** The format version that is written now, by the engine and by the service. */
    public static final int LATEST_VERSION = 3;

    /** What {@link Packer#flags} wrote, to be taken in the same order. */
    public static final class Flags {
        private long bits;

        private Flags(long bits) {
            this.bits = bits;
        }

        public boolean next() {
            boolean value = (bits & 1) != 0;
            bits >>>= 1;
            return value;
        }
    }

    private final byte[] bytes;
    private final int end;
    private int position;
    private int version = LATEST_VERSION;

    public Unpacker(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public Unpacker(byte[] bytes, int from, int end) {
        this.bytes = bytes;
        this.position = from;
        this.end = end;
    }

    /** Reads the byte that starts a packed form. Version 1 packed nothing. */
    public void readVersion() {
        version = octet();
        if (version < 2 || version > LATEST_VERSION) {
            throw new IllegalArgumentException("unknown format version " + version);
        }
    }

    /** The format version of what is being read. */
    public int version() {
        return version;
    }

    public boolean isAtEnd() {
        return position == end;
    }

    public int octet() {
        if (position >= end) {
            throw new IllegalArgumentException("it ends too soon");
        }
        return bytes[position++] & 0xFF;
    }

    public boolean flag() {
        return octet() != 0;
    }

    public Flags flags() {
        return new Flags(count());
    }

    public long count() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = octet();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new IllegalArgumentException("a number is too long");
    }

    public int smallCount() {
        return (int) count();
    }

    public long signed() {
        return toSigned(count());
    }

    public long fixed() {
        long value = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            value = (value << 8) | octet();
        }
        return value;
    }

    public double number() {
        long packed = count();
        int decimals = (int) (packed & 0xF);
        return decimals == Packer.EXACT_BITS
                ? Double.longBitsToDouble(fixed())
                : scaled(toSigned(packed >>> 4), decimals);
    }

    static double scaled(long digits, int decimals) {
        if (decimals > Packer.MAX_DECIMALS) {
            throw new IllegalArgumentException("a number has too many decimals");
        }
        return digits / Packer.POWERS_OF_TEN[decimals];
    }

    public <E> E choice(List<E> constants) {
        int index = octet();
        if (index >= constants.size()) {
            throw new IllegalArgumentException("unknown choice " + index);
        }
        return constants.get(index);
    }

    public byte[] block() {
        int length = length();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    public String text() {
        int length = length();
        position += length;
        return new String(bytes, position - length, length, UTF_8);
    }

    public Set<String> texts() {
        return Set.copyOf(list(Unpacker::text));
    }

    public <T> List<T> list(Function<Unpacker, T> reader) {
        int size = length();
        List<T> values = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            values.add(reader.apply(this));
        }
        return size == 0 ? List.of() : Collections.unmodifiableList(values);
    }

    public <T> @Nullable T optional(Function<Unpacker, T> reader) {
        return flag() ? reader.apply(this) : null;
    }

    /** A damaged length fails here, not by exhausting memory. */
    private int length() {
        long length = count();
        if (length < 0 || length > end - position) {
            throw new IllegalArgumentException("impossible length " + length);
        }
        return (int) length;
    }

    private static long toSigned(long zigzag) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }
}
