package dev.fenceline.formats.pingfile;

import dev.fenceline.engine.Ping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A file's pings in order of time, equal times as listed. They are held in primitive arrays, at 44 bytes each,
 * and 8 more with a speed. Once read, it is safe to share between threads. */
public final class PingTable {
    /** A ping's longs: its asset and line, its time, and the bits of its longitude, latitude and accuracy. */
    private static final int STRIDE = 5;

    /** Growing by blocks copies nothing, so memory never peaks at twice the data. */
    private static final int BLOCK_PINGS = 1 << 12;

    private final List<long[]> blocks = new ArrayList<>();
    /** By block, and only for the blocks that need them. */
    private final List<double @Nullable []> speedsKph = new ArrayList<>();

    private final List<Ping.@Nullable Details @Nullable []> rareDetails = new ArrayList<>();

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
        return assetIndexAt(slots[row]);
    }

    public String assetId(int assetIndex) {
        return assetIds.get(assetIndex);
    }

    public long line(int row) {
        return field(slots[row], 0) >>> Integer.SIZE;
    }

    public long timeMillis(int row) {
        return timeMillisAt(slots[row]);
    }

    public Ping ping(int row) {
        int slot = slots[row];
        return new Ping(real(slot, 2), real(slot, 3), field(slot, 1), real(slot, 4), details(slot));
    }

    /** Returns the ping's slot, which is its place in the file among those that were added. */
    int add(String assetId, Ping ping, Ping.Details details, long line) {
        int slot = newSlot();
        long[] block = blocks.get(slot / BLOCK_PINGS);
        int at = slot % BLOCK_PINGS * STRIDE;
        block[at] = (line << Integer.SIZE) | indexOf(assetId);
        block[at + 1] = ping.timeMillis();
        block[at + 2] = Double.doubleToRawLongBits(ping.lon());
        block[at + 3] = Double.doubleToRawLongBits(ping.lat());
        block[at + 4] = Double.doubleToRawLongBits(ping.accuracyMeters());
        setDetails(slot, details);
        return slot;
    }

    /** Adds what was read of a later part of the file. Neither table may be sorted yet. */
    void addAll(PingTable later) {
        int[] indexes = later.assetIds.stream().mapToInt(this::indexOf).toArray();
        for (int from = 0; from < later.size; from++) {
            int slot = newSlot();
            long[] block = blocks.get(slot / BLOCK_PINGS);
            int at = slot % BLOCK_PINGS * STRIDE;
            System.arraycopy(later.blocks.get(from / BLOCK_PINGS), from % BLOCK_PINGS * STRIDE, block, at, STRIDE);
            block[at] += indexes[later.assetIndexAt(from)] - later.assetIndexAt(from);
            setDetails(slot, later.details(from));
        }
    }

    int assetIndexAt(int slot) {
        return (int) field(slot, 0);
    }

    long timeMillisAt(int slot) {
        return field(slot, 1);
    }

    boolean haveOnePlace(int slot, int other) {
        return field(slot, 2) == field(other, 2) && field(slot, 3) == field(other, 3);
    }

    void postpone(int slot, long millis) {
        blocks.get(slot / BLOCK_PINGS)[slot % BLOCK_PINGS * STRIDE + 1] += millis;
    }

    int slotOf(int row) {
        return slots[row];
    }

    /** Rows exist only after this. */
    void sortByTime() {
        long[] timesMillis = new long[size];
        for (int slot = 0; slot < size; slot++) {
            timesMillis[slot] = timeMillisAt(slot);
        }
        slots = StableOrder.of(timesMillis);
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

    private int newSlot() {
        if (size % BLOCK_PINGS == 0) {
            blocks.add(new long[BLOCK_PINGS * STRIDE]);
            speedsKph.add(null);
            rareDetails.add(null);
        }
        return size++;
    }

    private int indexOf(String assetId) {
        Integer known = assetIndexes.get(assetId);
        if (known != null) {
            return known;
        }
        assetIndexes.put(assetId, assetIds.size());
        assetIds.add(assetId);
        return assetIds.size() - 1;
    }

    private void setDetails(int slot, Ping.Details details) {
        int block = slot / BLOCK_PINGS;
        Double speedKph = details.speedKph();
        if (details.eventData() != null || details.untimed() || details.heardUntilMillis() != 0) {
            Ping.@Nullable Details[] rare = rareDetails.get(block);
            if (rare == null) {
                rare = new Ping.Details[BLOCK_PINGS];
                rareDetails.set(block, rare);
            }
            rare[slot % BLOCK_PINGS] = details;
        } else if (speedKph != null) {
            double[] speeds = speedsKph.get(block);
            if (speeds == null) {
                speeds = new double[BLOCK_PINGS];
                Arrays.fill(speeds, Double.NaN);
                speedsKph.set(block, speeds);
            }
            speeds[slot % BLOCK_PINGS] = speedKph;
        }
    }

    private Ping.Details details(int slot) {
        Ping.@Nullable Details[] rare = rareDetails.get(slot / BLOCK_PINGS);
        Ping.Details details = rare == null ? null : rare[slot % BLOCK_PINGS];
        if (details != null) {
            return details;
        }
        double[] speeds = speedsKph.get(slot / BLOCK_PINGS);
        return speeds == null || Double.isNaN(speeds[slot % BLOCK_PINGS])
                ? Ping.Details.NONE
                : new Ping.Details(speeds[slot % BLOCK_PINGS], null, false, 0);
    }

    private long field(int slot, int index) {
        return blocks.get(slot / BLOCK_PINGS)[slot % BLOCK_PINGS * STRIDE + index];
    }

    private double real(int slot, int index) {
        return Double.longBitsToDouble(field(slot, index));
    }
}
