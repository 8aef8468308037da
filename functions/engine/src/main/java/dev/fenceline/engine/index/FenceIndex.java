package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.geometry.Antimeridian;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** The present fences, by id and by place. */
public final class FenceIndex implements FenceLookup {
    private final FenceTree fences = new FenceTree();
    private final FenceTree crossable = new FenceTree();
    private final Map<String, FenceRules> retired = new HashMap<>();
    private final FencesByAsset expecting = new FencesByAsset(FenceRules::expectVisit);
    private final FencesByAsset awaiting = new FencesByAsset(rules -> rules.approachMillis() > 0);
    private final CellGrid cells;
    /** Holds the reach of every fence that has detected crosses since there last was none. */
    private final Envelope crossableReach = new Envelope();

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
    public boolean mayHaveCrossable(Envelope box) {
        return Antimeridian.meet(crossableReach, box) && crossable.meets(box);
    }

    @Override
    public void visitCrossable(Envelope box, Consumer<Fence> visitor) {
        crossable.visit(box, fence -> {
            visitor.accept(fence);
            return true;
        });
    }

    @Override
    public NearFences near(double lon, double lat) {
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
        return expecting.naming(assetId);
    }

    @Override
    public Collection<Fence> awaiting(String assetId) {
        return awaiting.naming(assetId);
    }

    private void note(FenceRules rules) {
        mayTimeVisits |= rules.dwellMillis() > 0 || !rules.schedule().isAlways();
        mayLimitSpeed |= rules.speedLimitKph() > 0;
    }

    private void replace(String id, @Nullable Fence fence) {
        retired.remove(id);
        Fence detecting = fence != null && fence.rules().detectCross() ? fence : null;
        crossable.replace(id, detecting);
        if (detecting != null) {
            crossableReach.expandToInclude(FenceTree.reach(detecting));
        } else if (crossable.isEmpty()) {
            crossableReach.setToNull();
        }
        Fence before = fences.replace(id, fence);
        cells.invalidate(before);
        cells.invalidate(fence);
        expecting.replace(id, before, fence);
        awaiting.replace(id, before, fence);
    }
}
