package dev.fenceline.formats.pingfile;

import dev.fenceline.engine.Ping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A file's pings in order of time, equal times as listed. They are held in primitive arrays, at 44 bytes each. */
public final class PingTable {
    /** A ping's longs: its asset and line, its time, and the bits of its longitude, latitude and accuracy. */
    private static final int STRIDE = 5;

    /** Growing by blocks copies nothing, so memory never peaks at twice the data. */
    private static final int BLOCK_PINGS = 1 << 12;

    private static final int DIGIT_BITS = 14;

    private final List<long[]> blocks = new ArrayList<>();
    private final List<String> assetIds = new ArrayList<>();
    private final Map<String, Integer> assetIndexes = new HashMap<>();
    private int size;

    /** For each row, the slot at which its ping was added. */
    private int[] slots = {};

    PingTable() {}

    public int size() {
        return size;
    }

    public int assetCount() {
        return assetIds.size();
    }

    /** From 0 to below {@link #assetCount}. */
    public int assetIndex(int row) {
        return (int) field(slots[row], 0);
    }

    public String assetId(int assetIndex) {
        return assetIds.get(assetIndex);
    }

    public long line(int row) {
        return field(slots[row], 0) >>> Integer.SIZE;
    }

    public long timeMillis(int row) {
        return field(slots[row], 1);
    }

    public Ping ping(int row) {
        int slot = slots[row];
        return new Ping(real(slot, 2), real(slot, 3), field(slot, 1), real(slot, 4));
    }

    void add(String assetId, Ping ping, long line) {
        int assetIndex = assetIndexes.computeIfAbsent(assetId, unused -> assetIds.size());
        if (assetIndex == assetIds.size()) {
            assetIds.add(assetId);
        }
        if (size % BLOCK_PINGS == 0) {
            blocks.add(new long[BLOCK_PINGS * STRIDE]);
        }
        long[] block = blocks.get(size / BLOCK_PINGS);
        int at = size++ % BLOCK_PINGS * STRIDE;
        block[at] = (line << Integer.SIZE) | assetIndex;
        block[at + 1] = ping.timeMillis();
        block[at + 2] = Double.doubleToRawLongBits(ping.lon());
        block[at + 3] = Double.doubleToRawLongBits(ping.lat());
        block[at + 4] = Double.doubleToRawLongBits(ping.accuracyMeters());
    }

    /** A radix sort, since the JDK has no stable sort of primitives by a key. Rows exist only after it. */
    void sortByTime() {
        slots = IntStream.range(0, size).toArray();
        long[] keys = Arrays.stream(slots).mapToLong(slot -> field(slot, 1)).toArray();
        var range = Arrays.stream(keys).summaryStatistics();
        int[] spare = new int[size];
        for (int shift = 0; (range.getMax() - range.getMin()) >> shift > 0; shift += DIGIT_BITS) {
            int[] starts = new int[(1 << DIGIT_BITS) + 1];
            for (long key : keys) {
                starts[digit(key - range.getMin(), shift) + 1]++;
            }
            for (int digit = 1; digit < starts.length; digit++) {
                starts[digit] += starts[digit - 1];
            }
            for (int slot : slots) {
                spare[starts[digit(keys[slot] - range.getMin(), shift)]++] = slot;
            }
            int[] sorted = spare;
            spare = slots;
            slots = sorted;
        }
    }

    /** Asks about each row once, in order. */
    void retain(IntPredicate keep) {
        int kept = 0;
        for (int row = 0; row < size; row++) {
            if (keep.test(row)) {
                slots[kept++] = slots[row];
            }
        }
        size = kept;
    }

    private static int digit(long key, int shift) {
        return (int) (key >> shift) & ((1 << DIGIT_BITS) - 1);
    }

    private long field(int slot, int index) {
        return blocks.get(slot / BLOCK_PINGS)[slot % BLOCK_PINGS * STRIDE + index];
    }

    private double real(int slot, int index) {
        return Double.longBitsToDouble(field(slot, index));
    }
}
