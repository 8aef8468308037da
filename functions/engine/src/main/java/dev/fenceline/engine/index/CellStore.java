package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Surveyed cells by number. What is uniform is stored once, which also keeps it in the processor's cache. */
final class CellStore {
    private static final FenceInCell[] RELEASED = {};
    private static final int SHARED_ENTRY_BYTES = 112;

    /** By fence id. */
    private final Map<String, FenceInCell> coveringViews = new HashMap<>();

    private final Map<String, FenceInCell> betweenViews = new HashMap<>();
    private final Map<List<FenceInCell>, Integer> uniformCells = new HashMap<>();
    private FenceInCell[][] cells = new FenceInCell[1][];
    private int count;
    private long bytes;

    FenceInCell[] get(int number) {
        return cells[number];
    }

    int count() {
        return count;
    }

    long bytes() {
        return bytes + (long) Integer.BYTES * cells.length;
    }

    static boolean isUniform(FenceInCell[] cell) {
        for (FenceInCell view : cell) {
            if (!view.isUniform()) {
                return false;
            }
        }
        return true;
    }

    /** Takes a cell over, and returns its number. */
    int add(FenceInCell[] cell) {
        for (int i = 0; i < cell.length; i++) {
            cell[i] = cell[i].isUniform() ? share(cell[i]) : cell[i];
        }
        if (isUniform(cell)) {
            Integer shared = uniformCells.putIfAbsent(Arrays.asList(cell), count);
            if (shared != null) {
                return shared;
            }
            bytes += SHARED_ENTRY_BYTES;
        }
        if (count == cells.length) {
            cells = Arrays.copyOf(cells, 2 * count);
        }
        bytes += ownBytes(cell);
        cells[count] = cell;
        return count++;
    }

    private FenceInCell share(FenceInCell view) {
        FenceInCell shared = (view.coversCell() ? coveringViews : betweenViews).putIfAbsent(view.fenceId(), view);
        bytes += shared == null ? SHARED_ENTRY_BYTES : 0;
        return shared == null ? view : shared;
    }

    /** Frees a cell that is no longer used at one place, unless it may be in use at others. */
    void release(int number) {
        if (!isUniform(cells[number])) {
            bytes -= ownBytes(cells[number]);
            cells[number] = RELEASED;
        }
    }

    /** Stops sharing the views of an edited fence. Shared cells that hold them stay, and keep its shape alive. */
    void forget(Fence fence) {
        FenceInCell covering = coveringViews.remove(fence.id());
        FenceInCell between = betweenViews.remove(fence.id());
        if (covering != null || between != null) {
            bytes += (long) Double.BYTES * fence.shape().edges().lonLats().length;
        }
    }

    private static long ownBytes(FenceInCell[] cell) {
        long sum = 20;
        for (FenceInCell view : cell) {
            sum += Integer.BYTES + (view.isUniform() ? 0 : view.bytes());
        }
        return sum;
    }
}
