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
    @SuppressWarnings("ReferenceEquality") // A cell's view holds for one object.
    public FenceInCell[] near(double lon, double lat) {
        Map<String, FenceInCell> near = new TreeMap<>();
        for (FenceInCell view : present.near(lon, lat)) {
            if (get(view.fenceId()) == view.fence()) {
                near.put(view.fenceId(), view);
            }
        }
        visitFormer(
                new Envelope(lon, lon, lat, lat), fence -> near.putIfAbsent(fence.id(), FenceInCell.unsurveyed(fence)));
        return near.values().toArray(FenceInCell[]::new);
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
        return present.mayDetectCrosses() || formerShapes.get().stream().anyMatch(FenceTree::mayHoldCrossable);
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
