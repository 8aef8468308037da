package dev.fenceline.formats.pingfile;

/** A radix sort, since the JDK has no stable sort of primitives by a key. */
final class StableOrder {
    private static final int DIGIT_BITS = Character.SIZE;

    private StableOrder() {}

    /** The indexes of the keys, in the order of the keys, and equal ones as listed. */
    static int[] of(long[] keys) {
        int[] order = new int[keys.length];
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        boolean sorted = true;
        for (int i = 0; i < keys.length; i++) {
            order[i] = i;
            sorted &= keys[i] >= most;
            least = Math.min(least, keys[i]);
            most = Math.max(most, keys[i]);
        }
        int[] spare = sorted ? order : new int[keys.length];
        for (int shift = 0; !sorted && (most - least) >> shift > 0; shift += DIGIT_BITS) {
            distribute(order, spare, digits(keys, least, shift));
            int[] next = spare;
            spare = order;
            order = next;
        }
        return order;
    }

    /** As chars, which fit the processor's cache better than the keys do. */
    private static char[] digits(long[] keys, long least, int shift) {
        char[] digits = new char[keys.length];
        for (int i = 0; i < keys.length; i++) {
            digits[i] = (char) ((keys[i] - least) >> shift);
        }
        return digits;
    }

    private static void distribute(int[] from, int[] to, char[] digits) {
        int[] starts = new int[(1 << DIGIT_BITS) + 1];
        for (char digit : digits) {
            starts[digit + 1]++;
        }
        for (int digit = 1; digit < starts.length; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int index : from) {
            to[starts[digits[index]]++] = index;
        }
    }
}
