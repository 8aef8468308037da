package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import java.util.Arrays;
import java.util.Set;

/**
 * The fences that one point is in or within the exit margin of, and perhaps a few more, in id order. It answers from
 * what the point's cell has settled, and otherwise asks the shape, so its answers are always the shape's own.
 *
 * <p>Each fence is an <em>entry</em>: its handle, and below that the flags of what is settled.
 */
public final class NearFences {
    /** In place of an index, for a fence that is not near. */
    public static final int ABSENT = -1;

    /** The point reaches the enter margin. */
    static final int DEEP = 1;

    static final int NOT_DEEP = 1 << 1;

    /** The point is not beyond the exit margin. */
    static final int NOT_FAR = 1 << 2;

    /** In a cell, the fence's edges follow its entry. */
    static final int MAPPED = 1 << 3;

    static final int FOR_ALL_ASSETS = 1 << 4;
    private static final int FLAG_BITS = 5;

    private final FenceHandles handles;
    private int[] entries = new int[4];
    private int size;
    private double lon;
    private double lat;

    NearFences(FenceHandles handles) {
        this.handles = handles;
    }

    /** Just this fence, with nothing settled. */
    public static NearFences only(Fence fence, double lon, double lat) {
        var near = new NearFences(new FenceHandles());
        near.moveTo(lon, lat);
        near.add(fence, 0);
        return near;
    }

    static int entryOf(int handle, Fence fence) {
        return (handle << FLAG_BITS) | (fence.rules().appliesToAll() ? FOR_ALL_ASSETS : 0);
    }

    /** Starts again, with no fences. */
    void moveTo(double newLon, double newLat) {
        lon = newLon;
        lat = newLat;
        size = 0;
    }

    void add(Fence fence, int settled) {
        add(entryOf(handles.of(fence), fence) | settled, 1);
    }

    /** @param count 1, or 0 to leave the entry out. The caller is spared a branch that no processor could predict. */
    void add(int entry, int count) {
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, 2 * size);
        }
        entries[size] = entry;
        size += count;
    }

    int settled(int index) {
        return entries[index] & (DEEP | NOT_DEEP | NOT_FAR);
    }

    public int size() {
        return size;
    }

    public Fence fence(int index) {
        return handles.fence(entries[index] >>> FLAG_BITS);
    }

    /** The fence's own string, so that whoever keeps it can later tell the fence by identity. */
    public String fenceId(int index) {
        return handles.id(entries[index] >>> FLAG_BITS);
    }

    public boolean appliesTo(int index, String assetId, Set<String> tags) {
        return has(index, FOR_ALL_ASSETS) || fence(index).rules().appliesTo(assetId, tags);
    }

    /** False only if {@link #reachesEnterMargin} is. It never asks the shape. */
    public boolean mayReachEnterMargin(int index) {
        return !has(index, NOT_DEEP);
    }

    public boolean reachesEnterMargin(int index) {
        return has(index, DEEP)
                || (!has(index, NOT_DEEP)
                        && fence(index)
                                .shape()
                                .reachesEnterMargin(
                                        lon, lat, fence(index).rules().enterMarginMeters()));
    }

    public boolean passesExitMargin(int index) {
        return !has(index, NOT_FAR)
                && fence(index)
                        .shape()
                        .isOutsideBy(lon, lat, fence(index).rules().exitMarginMeters());
    }

    public boolean contains(int index) {
        return has(index, DEEP) || fence(index).shape().contains(lon, lat);
    }

    private boolean has(int index, int flag) {
        return (entries[index] & flag) != 0;
    }
}
