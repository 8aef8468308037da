package dev.fenceline.engine.index;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.geometry.Antimeridian;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * A cache in front of the STRtree: the map divided into square {@link Cell}s. A square is surveyed when the first ping
 * lands in it, and split at once if very many edges are near. A cell is split later if pings keep measuring its edges,
 * so the cells are finest where the traffic is. Its parts then follow from the cell itself, which costs far less than a
 * survey. A cell is forgotten when a fence near it is edited, and all are when they outgrow their memory.
 *
 * <p>Places are in whole units of 360° / 2^22, or 10 m at the equator. A square's <em>shift</em> is the logarithm of
 * its width in units. A <em>node</em> is an array with a slot for each part of a square, which holds a node, a cell, or
 * null. One more slot, the last, holds the cell from which the parts follow, if there is one.
 */
final class CellGrid {
    private static final int MAP_SHIFT = 22;
    private static final double UNITS_PER_DEGREE = (1 << MAP_SHIFT) / 360.0;

    /** Squares wider than this (10 km) split 16 by 16, to keep the way down short. The others split 4 by 4. */
    private static final int WIDE_SHIFT = 10;

    private static final int WIDE_BITS = 4;
    private static final int NARROW_BITS = 2;

    /** Cells this small are split only by use: with the margins round them, smaller ones have as many edges near. */
    private static final int SMALL_SHIFT = 2;

    /** A split takes memory, which makes all look-ups slower, so a cell gets one once it has had this many edges measured. */
    private static final int EDGES_BEFORE_SPLIT = 1024;

    /** Cells of 150 m or less wait longer. Their parts are hardly wider than the margins, so keep many of their edges. */
    private static final int FINE_SHIFT = 4;

    private static final int EDGES_BEFORE_FINE_SPLIT = 4096;

    /** A cell with no more edges than this is quick enough to stay whole when memory is short. */
    private static final int FEW_EDGES = 32;

    /** With more fences, the parts of a cell with few edges would hold nearly as many, and only take memory. */
    private static final int MAX_FENCES_TO_SPLIT = 31;

    private static final int ARRAY_BYTES = 20;
    private static final int SHARED_CELL_BYTES = 96;

    private final FenceTree fences;
    private final long maxBytes;

    /** Cells with nothing to measure are stored once, which also keeps them in the processor's cache. */
    private final Map<IntBuffer, int[]> settledCells = new HashMap<>();

    private @Nullable Object[] root = newNode(MAP_SHIFT);
    private FenceHandles handles = new FenceHandles();
    private NearFences near = new NearFences(handles);
    private long bytes;

    CellGrid(FenceTree fences, long maxBytes) {
        this.fences = fences;
        this.maxBytes = maxBytes;
    }

    long bytes() {
        return bytes + handles.bytes();
    }

    NearFences at(double lon, double lat) {
        int x = unitsOf(lon);
        int y = unitsOf(lat);
        Object slot = root[childOf(x, y, MAP_SHIFT, WIDE_BITS)];
        // Two loops of fixed stride, which the compiler unrolls.
        for (int shift = MAP_SHIFT - WIDE_BITS;
                shift > WIDE_SHIFT && slot instanceof Object[] node;
                shift -= WIDE_BITS) {
            slot = node[childOf(x, y, shift, WIDE_BITS)];
        }
        for (int shift = WIDE_SHIFT; shift > 0 && slot instanceof Object[] node; shift -= NARROW_BITS) {
            slot = node[childOf(x, y, shift, NARROW_BITS)];
        }
        Cell.measure(slot instanceof int[] cell && !countVisit(cell) ? cell : grow(x, y), lon, lat, near);
        return near;
    }

    /** Returns whether the cell is due to split. */
    private static boolean countVisit(int[] cell) {
        int visitsLeft = cell[Cell.VISITS_LEFT];
        cell[Cell.VISITS_LEFT] = Math.max(0, visitsLeft - 1);
        return visitsLeft == 1;
    }

    /** The cell at a place that has none, or one that is due to split. */
    private int[] grow(int x, int y) {
        clearIfFull();
        @Nullable Object[] node = root;
        for (int shift = MAP_SHIFT; ; shift -= bitsOf(shift)) {
            int child = childOf(x, y, shift, bitsOf(shift));
            int childShift = shift - bitsOf(shift);
            if (node[child] == null) {
                node[child] = newSlot((int[]) node[node.length - 1], boxOf(x, y, childShift), childShift);
            } else if (node[child] instanceof int[] cell) {
                node[child] = split(cell, childShift);
            }
            if (node[child] instanceof int[] cell) {
                return cell;
            }
            node = (Object[]) requireNonNull(node[child]);
        }
    }

    private Object newSlot(int @Nullable [] whole, Envelope box, int shift) {
        int[] cell = whole != null ? Cell.part(whole, box) : CellSurvey.of(box, fences, handles, shift > SMALL_SHIFT);
        if (cell == null) {
            return counted(newNode(shift));
        }
        Cell.Load load = Cell.loadOf(cell);
        if (load.edges() == 0) {
            return shared(cell);
        }
        boolean maySplit = shift > 0
                && (load.fences() <= MAX_FENCES_TO_SPLIT || (load.edges() > FEW_EDGES && shift > SMALL_SHIFT));
        int edgesBeforeSplit = shift > FINE_SHIFT ? EDGES_BEFORE_SPLIT : EDGES_BEFORE_FINE_SPLIT;
        cell[Cell.VISITS_LEFT] = maySplit ? 1 + edgesBeforeSplit / load.edges() : 0;
        return counted(cell);
    }

    /** The node that takes a cell's place, or the cell itself. */
    private Object split(int[] cell, int shift) {
        Cell.Load load = Cell.loadOf(cell);
        // Splitting a quick cell saves little time, so must never be what fills the memory.
        if (bytes() > maxBytes / 2 && (load.edges() <= FEW_EDGES || shift <= SMALL_SHIFT)) {
            return cell;
        }
        @Nullable Object[] node = newNode(shift);
        node[node.length - 1] = load.isAllMapped() ? cell : null;
        bytes -= bytesOf(cell);
        return counted(node);
    }

    private int[] shared(int[] cell) {
        Cell.dropPlane(cell);
        int[] known = settledCells.putIfAbsent(IntBuffer.wrap(cell), cell);
        bytes += known == null ? SHARED_CELL_BYTES + (long) Integer.BYTES * cell.length : 0;
        return known == null ? cell : known;
    }

    private Object counted(Object slot) {
        bytes += bytesOf(slot);
        return slot;
    }

    /** With all that lies below it, but for the cells that are shared. */
    private static long bytesOf(@Nullable Object slot) {
        if (slot instanceof Object[] node) {
            long sum = ARRAY_BYTES + (long) Integer.BYTES * node.length;
            for (Object child : node) {
                sum += bytesOf(child);
            }
            return sum;
        }
        return slot instanceof int[] cell && Cell.loadOf(cell).edges() > 0
                ? ARRAY_BYTES + (long) Integer.BYTES * cell.length
                : 0;
    }

    /** Forgets the cells that a fence reaches. */
    void invalidate(@Nullable Fence fence) {
        if (fence != null && bytes() > 0) {
            invalidate(root, 0, 0, MAP_SHIFT, FenceTree.reach(fence));
            handles.release(fence.id());
        }
    }

    private void invalidate(@Nullable Object[] node, int nodeX, int nodeY, int nodeShift, Envelope reach) {
        int bits = bitsOf(nodeShift);
        int shift = nodeShift - bits;
        for (int child = 0; child < node.length - 1; child++) {
            int x = nodeX + ((child % (1 << bits)) << shift);
            int y = nodeY + ((child >> bits) << shift);
            if (node[child] == null || !Antimeridian.meet(reach, boxOf(x, y, shift))) {
                continue;
            }
            // Parts that follow from one cell go with it, wherever in it the fence lies.
            if (node[child] instanceof Object[] parts && parts[parts.length - 1] == null) {
                invalidate(parts, x, y, shift, reach);
            } else {
                bytes -= bytesOf(node[child]);
                node[child] = null;
            }
        }
    }

    private void clearIfFull() {
        if (bytes() > maxBytes) {
            root = newNode(MAP_SHIFT);
            settledCells.clear();
            handles = new FenceHandles();
            near = new NearFences(handles);
            bytes = 0;
        }
    }

    private static @Nullable Object[] newNode(int shift) {
        return new Object[(1 << (2 * bitsOf(shift))) + 1];
    }

    private static int unitsOf(double degrees) {
        return Math.min((1 << MAP_SHIFT) - 1, (int) ((degrees + 180) * UNITS_PER_DEGREE));
    }

    /** The part of a square that is on the map. */
    private static Envelope boxOf(int x, int y, int shift) {
        double west = ((x >> shift) << shift) / UNITS_PER_DEGREE - 180;
        double south = ((y >> shift) << shift) / UNITS_PER_DEGREE - 180;
        double side = (1 << shift) / UNITS_PER_DEGREE;
        return new Envelope(west, west + side, south, Math.min(90, south + side));
    }

    private static int bitsOf(int nodeShift) {
        return nodeShift > WIDE_SHIFT ? WIDE_BITS : NARROW_BITS;
    }

    private static int childOf(int x, int y, int nodeShift, int bits) {
        int mask = (1 << bits) - 1;
        return (((y >> (nodeShift - bits)) & mask) << bits) + ((x >> (nodeShift - bits)) & mask);
    }
}
