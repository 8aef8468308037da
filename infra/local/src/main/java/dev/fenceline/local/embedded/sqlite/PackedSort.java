package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * A sort key as it is stored: two digits in one byte, since most keys are mostly times. Packed keys sort as their UTF-8
 * does. Each digit has twelve codes, in the order of what follows it: the end or a lower character, each of the ten
 * digits (which the code then includes), or a higher character. Part of the stored format.
 */
final class PackedSort {
    private static final int CODES_PER_DIGIT = 12;
    private static final int BEFORE_LOWER = 0;
    private static final int BEFORE_HIGHER = CODES_PER_DIGIT - 1;

    /** How far the characters above '9' move up, to make room for the digits' codes. */
    private static final int SHIFT = 10 * CODES_PER_DIGIT - 10;

    /** Stands before each byte that is not ASCII. */
    private static final int ESCAPE = 0x80 + SHIFT;

    private PackedSort() {}

    static byte[] pastAll() {
        return new byte[] {(byte) (ESCAPE + 1)};
    }

    static byte[] pack(String sort) {
        byte[] text = sort.getBytes(UTF_8);
        byte[] packed = new byte[2 * text.length];
        int size = 0;
        for (int i = 0; i < text.length; ) {
            int octet = Byte.toUnsignedInt(text[i++]);
            if (isDigit(octet)) {
                int next = i < text.length ? Byte.toUnsignedInt(text[i]) : 0;
                int ending = isDigit(next) ? 1 + next - '0' : next < '0' ? BEFORE_LOWER : BEFORE_HIGHER;
                packed[size++] = (byte) ('0' + (octet - '0') * CODES_PER_DIGIT + ending);
                i += isDigit(next) ? 1 : 0;
            } else if (octet < 0x80) {
                packed[size++] = (byte) (octet < '0' ? octet : octet + SHIFT);
            } else {
                packed[size++] = (byte) ESCAPE;
                packed[size++] = (byte) octet;
            }
        }
        return Arrays.copyOf(packed, size);
    }

    static String unpack(byte[] packed) {
        byte[] text = new byte[2 * packed.length];
        int size = 0;
        for (int i = 0; i < packed.length; ) {
            int code = Byte.toUnsignedInt(packed[i++]);
            if (code < '0') {
                text[size++] = (byte) code;
            } else if (code <= '9' + SHIFT) {
                text[size++] = (byte) ('0' + (code - '0') / CODES_PER_DIGIT);
                int ending = (code - '0') % CODES_PER_DIGIT;
                if (ending != BEFORE_LOWER && ending != BEFORE_HIGHER) {
                    text[size++] = (byte) ('0' + ending - 1);
                }
            } else {
                text[size++] = code == ESCAPE ? packed[i++] : (byte) (code - SHIFT);
            }
        }
        return new String(text, 0, size, UTF_8);
    }

    private static boolean isDigit(int octet) {
        return octet >= '0' && octet <= '9';
    }
}
