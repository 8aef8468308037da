package dev.fenceline.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes the compact values that stored forms are made of. {@link Unpacker} reads them. */
public final class Packer {
    static final int MAX_DECIMALS = 9;
    static final int EXACT_BITS = 15;
    static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

    private byte[] bytes;
    private int size;

    public Packer() {
        this(128);
    }

    /** @param expectedBytes it grows past this if it must */
    public Packer(int expectedBytes) {
        bytes = new byte[expectedBytes];
    }

    public int size() {
        return size;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    /** These bytes, joined onto some that were packed earlier. */
    public byte[] toBytesAfter(byte[] earlier) {
        byte[] all = Arrays.copyOf(earlier, earlier.length + size);
        System.arraycopy(bytes, 0, all, earlier.length, size);
        return all;
    }

    public void octet(int value) {
        makeRoom(1);
        bytes[size++] = (byte) value;
    }

    public void flag(boolean value) {
        octet(value ? 1 : 0);
    }

    /** Several flags in one count, the first in the lowest bit. */
    public void flags(boolean... values) {
        long bits = 0;
        for (int i = 0; i < values.length; i++) {
            bits |= values[i] ? 1L << i : 0;
        }
        count(bits);
    }

    /** Seven bits a byte, so small values are short. A negative one takes ten bytes. */
    public void count(long value) {
        makeRoom(10);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
    }

    /** Short if it is near zero on either side. */
    public void signed(long value) {
        count((value << 1) ^ (value >> 63));
    }

    public void fixed(long value) {
        makeRoom(Long.BYTES);
        for (int shift = 56; shift >= 0; shift -= 8) {
            bytes[size++] = (byte) (value >> shift);
        }
    }

    /** Without loss, and short if it has few decimals. */
    public void number(double value) {
        int decimals = decimalsOf(value, 0);
        if (decimals == EXACT_BITS) {
            count(EXACT_BITS);
            fixed(Double.doubleToRawLongBits(value));
        } else {
            long digits = digitsOf(value, decimals);
            count((((digits << 1) ^ (digits >> 63)) << 4) | decimals);
        }
    }

    /** The fewest decimals, of at least so many, that give the value back bit for bit, or {@link #EXACT_BITS}. */
    static int decimalsOf(double value, int atLeast) {
        for (int decimals = atLeast; decimals <= MAX_DECIMALS && Math.abs(value) < 1e6; decimals++) {
            if (Double.compare(digitsOf(value, decimals) / POWERS_OF_TEN[decimals], value) == 0) {
                return decimals;
            }
        }
        return EXACT_BITS;
    }

    static long digitsOf(double value, int decimals) {
        return Math.round(value * POWERS_OF_TEN[decimals]);
    }

    @SuppressWarnings("EnumOrdinal") // Stored enums say that they only grow at the end.
    public void choice(Enum<?> value) {
        octet(value.ordinal());
    }

    public void block(byte[] value) {
        count(value.length);
        makeRoom(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
    }

    public void text(String value) {
        block(value.getBytes(UTF_8));
    }

    /** In sorted order, so that equal sets give equal bytes. */
    public void texts(Set<String> values) {
        list(new TreeSet<>(values), Packer::text);
    }

    public <T> void list(Collection<T> values, BiConsumer<Packer, T> writer) {
        count(values.size());
        values.forEach(value -> writer.accept(this, value));
    }

    public <T> void optional(@Nullable T value, BiConsumer<Packer, T> writer) {
        flag(value != null);
        ifPresent(value, writer);
    }

    /** For a value whose presence a flag has already told. */
    public <T> void ifPresent(@Nullable T value, BiConsumer<Packer, T> writer) {
        if (value != null) {
            writer.accept(this, value);
        }
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
