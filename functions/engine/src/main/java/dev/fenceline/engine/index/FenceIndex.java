package dev.fenceline.engine.index;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** The present fences, by id and by place. */
public final class FenceIndex implements FenceLookup {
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

    @Override
    public long version() {
        return version;
    }

    public long cellBytes() {
        return cells.bytes();
    }

    @Override
    public boolean mayTimeVisits() {
        return mayTimeVisits;
    }

    @Override
    public boolean mayLimitSpeed() {
        return mayLimitSpeed;
    }

    @Override
    public boolean mayDetectCrosses() {
        return !crossable.isEmpty();
    }

    @Override
    public void visitCrossable(Envelope box, Consumer<Fence> visitor) {
        crossable.visit(box, fence -> {
            visitor.accept(fence);
            return true;
        });
    }

    @Override
    public FenceInCell[] near(double lon, double lat) {
        return cells.at(lon, lat);
    }

    @Override
    public List<Fence> within(LonLat point, double meters) {
        return fences.within(point, meters);
    }

    @Override
    public @Nullable Fence get(String fenceId) {
        return fences.get(fenceId);
    }

    @Override
    public FenceRules rulesOf(String fenceId) {
        Fence fence = fences.get(fenceId);
        return fence != null ? fence.rules() : retired.getOrDefault(fenceId, FenceRules.DEFAULTS);
    }

    @Override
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
