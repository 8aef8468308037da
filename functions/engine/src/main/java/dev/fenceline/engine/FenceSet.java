package dev.fenceline.engine;

import dev.fenceline.engine.index.FenceIndex;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Memberships;
import java.util.Collection;
import java.util.List;

/**
 * The fences that assets are judged against, with their index. The index is built as pings need it, so even judging
 * changes this object: use it from one thread at a time.
 */
public final class FenceSet implements Timeline {
    /** The memory that the cells in front of the STRtree may take, unless the constructor is told otherwise. */
    public static final long DEFAULT_CELL_BYTES = 64L << 20;

    private final FenceIndex index;

    public FenceSet() {
        this(DEFAULT_CELL_BYTES);
    }

    public FenceSet(long maxCellBytes) {
        index = new FenceIndex(maxCellBytes);
    }

    public static FenceSet of(Collection<Fence> fences) {
        FenceSet set = new FenceSet();
        fences.forEach(set::put);
        return set;
    }

    /**
     * Adds a fence or replaces the one with its id, and raises the version to the fence's if that is higher.
     *
     * @throws IllegalArgumentException if it expects visits, and its history does not say since when
     */
    public void put(Fence fence) {
        if (fence.rules().expectVisit() && fence.history().scheduleSetAtMillis() == 0) {
            throw new IllegalArgumentException("a fence that expects visits needs FenceHistory.created");
        }
        index.put(fence);
        setVersion(fence.shapeVersion());
    }

    /** Takes a fence away. Assets in it exit at their next ping or timer, published as {@code lastRules} say. */
    public void retire(String id, FenceRules lastRules) {
        index.retire(id, lastRules);
    }

    /** Drops all knowledge of a fence. An asset still in it gets a published exit. */
    public void forget(String id) {
        index.forget(id);
    }

    /** Records the catalogue version that this set reflects. The version never falls. */
    public void setVersion(long catalogueVersion) {
        index.raiseVersion(catalogueVersion);
    }

    /** The fences that come within a distance of a point, and perhaps more, in no order. {@link Shape#depthMeters} tells which do. */
    public List<Fence> within(LonLat point, double meters) {
        return index.within(point, meters);
    }

    /** An estimate of the memory that the cells take now. */
    public long cellBytes() {
        return index.cellBytes();
    }

    /** For the engine's own packages. */
    public FenceIndex index() {
        return index;
    }

    @Override
    public FenceLookup fencesAt(long timeMillis) {
        return index;
    }

    @Override
    public Profile profileAt(long timeMillis, Profile held) {
        return held;
    }

    @Override
    public long nextEditMillis(long afterMillis, long untilMillis, Ping place, Memberships memberships) {
        return NEVER;
    }
}
