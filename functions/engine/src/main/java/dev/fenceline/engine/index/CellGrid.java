package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.geometry.Antimeridian;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * A cache in front of the STRtree: the map divided into square cells. A cell is surveyed when the first ping lands in
 * it. It is split at once if many edges are near, and later if a margin's line runs through it and pings keep coming,
 * so the cells are finest where the traffic is. A cell is forgotten when a fence near it is edited, and all are when
 * they outgrow their memory.
 *
 * <p>Places are in whole units of 360° / 2^22, or 10 m at the equator. A square's <em>shift</em> is the logarithm of
 * its width in units.
 */
public final class CellGrid {
    private static final int MAP_SHIFT = 22;
    private static final double UNITS_PER_DEGREE = (1 << MAP_SHIFT) / 360.0;

    /** Squares wider than this (10 km) split 16 by 16, to keep the way down short. The others split 4 by 4. */
    private static final int WIDE_SHIFT = 10;

    private static final int WIDE_BITS = 4;
    private static final int NARROW_BITS = 2;

    /** Cells this small are split only by use: with the margins round them, smaller ones have as many edges near. */
    private static final int SMALL_SHIFT = 2;

    /** A split takes memory, which makes all look-ups slower, so only busy cells get one. It must fit in {@link #VISIT_BITS}. */
    private static final int VISITS_BEFORE_SPLIT = 255;

    /** With more fences, the parts would hold nearly as many, and only take memory. */
    private static final int MAX_FENCES_TO_SPLIT = 31;

    private static final int VISIT_BITS = 8;
    private static final int VISIT_MASK = (1 << VISIT_BITS) - 1;
    private static final int MAX_CELLS = Integer.MAX_VALUE >> VISIT_BITS;
    private static final int UNSURVEYED = 0;

    private final FenceTree fences;
    private final long maxBytes;

    /**
     * The nodes, root first, each a square of slots. A slot holds the offset of a child node, or else the complement of
     * a leaf: a cell's number, then in the low bits the visits left before it splits, or 0 if it never will.
     */
    private int[] slots = new int[slotsPerNode(MAP_SHIFT)];

    /** The nodes whose cells were derived from a larger one's. They may hold a fence whose reach met only that. */
    private final BitSet derived = new BitSet();

    private int slotCount = slots.length;
    private CellStore cells = new CellStore();

    CellGrid(FenceTree fences, long maxBytes) {
        this.fences = fences;
        this.maxBytes = maxBytes;
    }

    long bytes() {
        return cells.bytes() + (long) Integer.BYTES * slots.length;
    }

    FenceInCell[] at(double lon, double lat) {
        int x = unitsOf(lon);
        int y = unitsOf(lat);
        // Two loops of fixed stride, which the compiler unrolls.
        int slot = slots[childOf(x, y, MAP_SHIFT, WIDE_BITS)];
        for (int shift = MAP_SHIFT - WIDE_BITS; shift > WIDE_SHIFT && slot > 0; shift -= WIDE_BITS) {
            slot = slots[slot + childOf(x, y, shift, WIDE_BITS)];
        }
        for (int shift = WIDE_SHIFT; shift > 0 && slot > 0; shift -= NARROW_BITS) {
            slot = slots[slot + childOf(x, y, shift, NARROW_BITS)];
        }
        // An unsurveyed slot also reads as having visits left.
        return visitsLeft(slot) == 0 ? cells.get(cellOf(slot)) : surveyOrCountVisit(x, y);
    }

    private FenceInCell[] surveyOrCountVisit(int x, int y) {
        clearIfFull();
        int slot = 0;
        for (int shift = MAP_SHIFT; slot >= 0; shift -= bitsOf(shift)) {
            int index = slot + childOf(x, y, shift, bitsOf(shift));
            int childShift = shift - bitsOf(shift);
            slot = slots[index];
            if (slot == UNSURVEYED) {
                slot = survey(x, y, childShift);
            } else if (slot < 0 && visitsLeft(slot) == 1 && bytes() < maxBytes / 2) {
                // Splitting by use only saves time, so must never be what fills the memory.
                slot = split(cellOf(slot), x, y, childShift);
            } else if (slot < 0 && visitsLeft(slot) > 0) {
                slot = leaf(cellOf(slot), visitsLeft(slot) - 1);
            }
            slots[index] = slot;
        }
        return cells.get(cellOf(slot));
    }

    private int survey(int x, int y, int shift) {
        FenceInCell[] cell = CellSurvey.of(boxOf(x, y, shift), fences, shift > SMALL_SHIFT);
        return cell == null ? addNode(shift) : addLeaf(cell, shift);
    }

    /** The parts follow from what the cell knows, which costs far less than surveying them, unless it knows too little. */
    private int split(int number, int x, int y, int shift) {
        FenceInCell[] whole = cells.get(number);
        cells.release(number);
        int node = addNode(shift);
        if (!Stream.of(whole).allMatch(FenceInCell::isSurveyed)) {
            return node;
        }
        derived.set(node);
        int bits = bitsOf(shift);
        int partShift = shift - bits;
        for (int child = 0; child < slotsPerNode(shift); child++) {
            int partX = ((x >> shift) << shift) + ((child % (1 << bits)) << partShift);
            int partY = ((y >> shift) << shift) + ((child >> bits) << partShift);
            slots[node + child] = addLeaf(CellSurvey.ofPart(whole, boxOf(partX, partY, partShift)), partShift);
        }
        return node;
    }

    private int addLeaf(FenceInCell[] cell, int shift) {
        boolean worthSplitting = shift > 0 && cell.length <= MAX_FENCES_TO_SPLIT && !CellStore.isUniform(cell);
        return leaf(cells.add(cell), worthSplitting ? VISITS_BEFORE_SPLIT : 0);
    }

    private int addNode(int shift) {
        int node = slotCount;
        slotCount += slotsPerNode(shift);
        if (slotCount > slots.length) {
            slots = Arrays.copyOf(slots, slotCount + slotCount / 2);
        }
        return node;
    }

    /** Forgets the cells that a fence reaches. */
    void invalidate(@Nullable Fence fence) {
        if (fence != null && cells.count() > 0) {
            cells.forget(fence);
            invalidate(0, 0, 0, MAP_SHIFT, FenceTree.reach(fence));
            clearIfFull();
        }
    }

    private void invalidate(int node, int nodeX, int nodeY, int nodeShift, Envelope reach) {
        int bits = bitsOf(nodeShift);
        int shift = nodeShift - bits;
        for (int child = 0; child < slotsPerNode(nodeShift); child++) {
            int x = nodeX + ((child % (1 << bits)) << shift);
            int y = nodeY + ((child >> bits) << shift);
            int slot = slots[node + child];
            if (slot == UNSURVEYED || !Antimeridian.meet(reach, boxOf(x, y, shift))) {
                continue;
            }
            if (slot > 0) {
                invalidate(slot, x, y, shift, derived.get(slot) ? boxOf(x, y, shift) : reach);
            } else {
                cells.release(cellOf(slot));
                slots[node + child] = UNSURVEYED;
            }
        }
    }

    private void clearIfFull() {
        if (bytes() > maxBytes || cells.count() == MAX_CELLS) {
            slots = new int[slotsPerNode(MAP_SHIFT)];
            slotCount = slots.length;
            cells = new CellStore();
            derived.clear();
        }
    }

    private static int unitsOf(double degrees) {
        return Math.min((1 << MAP_SHIFT) - 1, (int) ((degrees + 180) * UNITS_PER_DEGREE));
    }

    private static Envelope boxOf(int x, int y, int shift) {
        double west = ((x >> shift) << shift) / UNITS_PER_DEGREE - 180;
        double south = ((y >> shift) << shift) / UNITS_PER_DEGREE - 180;
        double side = (1 << shift) / UNITS_PER_DEGREE;
        return new Envelope(west, west + side, south, south + side);
    }

    private static int bitsOf(int nodeShift) {
        return nodeShift > WIDE_SHIFT ? WIDE_BITS : NARROW_BITS;
    }

    private static int slotsPerNode(int nodeShift) {
        return 1 << (2 * bitsOf(nodeShift));
    }

    private static int childOf(int x, int y, int nodeShift, int bits) {
        int mask = (1 << bits) - 1;
        return (((y >> (nodeShift - bits)) & mask) << bits) + ((x >> (nodeShift - bits)) & mask);
    }

    private static int leaf(int cell, int visitsLeft) {
        return ~((cell << VISIT_BITS) + visitsLeft);
    }

    private static int cellOf(int leaf) {
        return ~leaf >> VISIT_BITS;
    }

    private static int visitsLeft(int leaf) {
        return ~leaf & VISIT_MASK;
    }
}
