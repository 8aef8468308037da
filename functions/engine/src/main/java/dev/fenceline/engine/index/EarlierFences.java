package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** The fences as they were at an earlier time. Those that have not changed since keep the present index's speed. */
public final class EarlierFences implements FenceLookup {
    private record Seen(Fence fence, int settled) {}

    private final FenceLookup present;
    private final Supplier<List<FenceTree>> formerShapes;
    private final Function<String, @Nullable Fence> inForce;
    private final Function<String, FenceRules> lastRules;

    /**
     * @param formerShapes hold every fence that was in force then and is not in the present index. They are asked for
     *     only when a place is looked up.
     * @param inForce by id, and the present index's own object if that is the one
     */
    public EarlierFences(
            FenceLookup present,
            Supplier<List<FenceTree>> formerShapes,
            Function<String, @Nullable Fence> inForce,
            Function<String, FenceRules> lastRules) {
        this.present = present;
        this.formerShapes = formerShapes;
        this.inForce = inForce;
        this.lastRules = lastRules;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // What a cell has settled holds for one object.
    public NearFences near(double lon, double lat) {
        Map<String, Seen> byId = new TreeMap<>();
        NearFences now = present.near(lon, lat);
        for (int index = 0; index < now.size(); index++) {
            if (get(now.fenceId(index)) == now.fence(index)) {
                byId.put(now.fenceId(index), new Seen(now.fence(index), now.settled(index)));
            }
        }
        visitFormer(new Envelope(lon, lon, lat, lat), fence -> byId.putIfAbsent(fence.id(), new Seen(fence, 0)));
        var near = new NearFences(new FenceHandles());
        near.moveTo(lon, lat);
        byId.values().forEach(seen -> near.add(seen.fence, seen.settled));
        return near;
    }

    @Override
    public List<Fence> within(LonLat point, double meters) {
        return Stream.concat(
                        present.within(point, meters).stream(),
                        formerShapes.get().stream().flatMap(tree -> tree.within(point, meters).stream()))
                .map(Fence::id)
                .distinct()
                .flatMap(id -> Stream.ofNullable(get(id)))
                .toList();
    }

    @Override
    public @Nullable Fence get(String fenceId) {
        return inForce.apply(fenceId);
    }

    @Override
    public FenceRules rulesOf(String fenceId) {
        Fence fence = get(fenceId);
        return fence != null ? fence.rules() : lastRules.apply(fenceId);
    }

    @Override
    public void visitCrossable(Envelope box, Consumer<Fence> visitor) {
        Consumer<Fence> ifCrossable = fence -> {
            if (fence.rules().detectCross()) {
                visitor.accept(fence);
            }
        };
        present.visitCrossable(
                box, fence -> Optional.ofNullable(get(fence.id())).ifPresent(ifCrossable));
        visitFormer(box, ifCrossable);
    }

    @Override
    public Collection<Fence> expecting(String assetId) {
        return present.expecting(assetId);
    }

    @Override
    public Collection<Fence> awaiting(String assetId) {
        Collection<Fence> now = present.awaiting(assetId);
        return now.isEmpty()
                ? now
                : now.stream()
                        .flatMap(fence -> Stream.ofNullable(get(fence.id())))
                        .filter(then -> then.rules().approachMillis() > 0
                                && then.rules().appliesTo(assetId))
                        .toList();
    }

    @Override
    public long version() {
        return present.version();
    }

    @Override
    public boolean mayDetectCrosses() {
        return present.mayDetectCrosses() || mayHaveFormerCrossable();
    }

    @Override
    public boolean mayHaveCrossable(Envelope box) {
        return present.mayHaveCrossable(box) || mayHaveFormerCrossable();
    }

    private boolean mayHaveFormerCrossable() {
        return formerShapes.get().stream().anyMatch(FenceTree::mayHoldCrossable);
    }

    @Override
    public boolean mayTimeVisits() {
        return true;
    }

    @Override
    public boolean mayLimitSpeed() {
        return true;
    }

    /** Visits the fences in force that have any former shape whose reach meets a box. */
    private void visitFormer(Envelope box, Consumer<Fence> visitor) {
        for (FenceTree tree : formerShapes.get()) {
            tree.visit(box, former -> {
                Optional.ofNullable(get(former.id())).ifPresent(visitor);
                return true;
            });
        }
    }
}
