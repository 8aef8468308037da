package dev.fenceline.engine.index;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.geometry.Scale;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** The fences by id and by place, as the rules ask for them. */
public final class FenceIndex {
    private final FenceTree fences = new FenceTree();
    private final FenceTree crossable = new FenceTree();
    private final Map<String, FenceRules> retired = new HashMap<>();
    private final Map<String, NavigableMap<String, Fence>> expectingByAsset = new HashMap<>();
    private final CellGrid cells;
    private long version;
    private boolean mayTimeVisits;
    private boolean mayLimitSpeed;

    public FenceIndex(long maxCellBytes) {
        cells = new CellGrid(fences, maxCellBytes);
    }

    public void put(Fence fence) {
        replace(fence.id(), fence);
        note(fence.rules());
    }

    public void retire(String id, FenceRules lastRules) {
        replace(id, null);
        retired.put(id, lastRules);
        note(lastRules);
    }

    public void forget(String id) {
        replace(id, null);
    }

    public void raiseVersion(long catalogueVersion) {
        version = Math.max(version, catalogueVersion);
    }

    public long version() {
        return version;
    }

    public long cellBytes() {
        return cells.bytes();
    }

    /** False only if no fence has a dwell time or an active time. */
    public boolean mayTimeVisits() {
        return mayTimeVisits;
    }

    /** False only if no fence has a speed limit. */
    public boolean mayLimitSpeed() {
        return mayLimitSpeed;
    }

    public FenceTree crossable() {
        return crossable;
    }

    /** The fences that a point is in or within the exit margin of, and perhaps a few more, in id order. */
    public FenceInCell[] near(double lon, double lat) {
        return cells.at(lon, lat);
    }

    public List<Fence> within(LonLat point, double meters) {
        Envelope box = Scale.grow(new Envelope(point.lon(), point.lon(), point.lat(), point.lat()), meters);
        Map<String, Fence> found = new HashMap<>();
        for (int turn = -1; turn <= 1; turn++) {
            Envelope onMap = new Envelope(-180, 180, -90, 90)
                    .intersection(new Envelope(
                            box.getMinX() + 360 * turn, box.getMaxX() + 360 * turn, box.getMinY(), box.getMaxY()));
            if (!onMap.isNull()) {
                fences.visit(onMap, fence -> {
                    found.put(fence.id(), fence);
                    return true;
                });
            }
        }
        return List.copyOf(found.values());
    }

    public @Nullable Fence get(String fenceId) {
        return fences.get(fenceId);
    }

    /** The rules of a fence, or its last ones, or the defaults. */
    public FenceRules rulesOf(String fenceId) {
        Fence fence = fences.get(fenceId);
        return fence != null ? fence.rules() : retired.getOrDefault(fenceId, FenceRules.DEFAULTS);
    }

    /** The fences that expect a visit from an asset, in id order. */
    public Collection<Fence> expecting(String assetId) {
        NavigableMap<String, Fence> expecting = expectingByAsset.isEmpty() ? null : expectingByAsset.get(assetId);
        return expecting == null ? List.of() : expecting.values();
    }

    private void note(FenceRules rules) {
        mayTimeVisits |= rules.dwellMillis() > 0 || !rules.schedule().isAlways();
        mayLimitSpeed |= rules.speedLimitKph() > 0;
    }

    private void replace(String id, @Nullable Fence fence) {
        retired.remove(id);
        crossable.replace(id, fence != null && fence.rules().detectCross() ? fence : null);
        Fence before = fences.replace(id, fence);
        cells.invalidate(before);
        cells.invalidate(fence);
        for (String assetId : expectedBy(before)) {
            expectingByAsset.computeIfPresent(assetId, (unused, expecting) -> {
                expecting.remove(id);
                return expecting.isEmpty() ? null : expecting;
            });
        }
        for (String assetId : expectedBy(fence)) {
            expectingByAsset.computeIfAbsent(assetId, unused -> new TreeMap<>()).put(id, fence);
        }
    }

    private static Set<String> expectedBy(@Nullable Fence fence) {
        return fence != null && fence.rules().expectVisit()
                ? requireNonNull(fence.rules().assets())
                : Set.of();
    }
}
