package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.geometry.Antimeridian;
import dev.fenceline.engine.geometry.Scale;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.index.strtree.AbstractNode;
import org.locationtech.jts.index.strtree.Boundable;
import org.locationtech.jts.index.strtree.ItemBoundable;
import org.locationtech.jts.index.strtree.STRtree;

/** Fences by key and by place. An STRtree cannot change once built, so edits wait beside it, where every query looks
 * through them. A new tree is built once that looking has cost as much as building does.
 */
public final class FenceTree {
    /** Putting a fence into a tree takes about as long as looking at this many edits. */
    private static final long LOOKS_PER_FENCE = 100;

    private record Keyed(String key, Fence fence) {}

    private final Map<String, Fence> byKey = new HashMap<>();

    /** The keys that the tree is wrong about, each with the present reach of its fence: empty if there is none. */
    private final Map<String, Envelope> edited = new HashMap<>();

    private @Nullable STRtree tree;
    private long looks;
    private boolean mayHoldCrossable;

    /** Beyond this box, every ping is farther out than the exit margin. */
    public static Envelope reach(Fence fence) {
        return fence.shape().boxWithin(fence.rules().exitMarginMeters() + 1);
    }

    @Nullable
    Fence get(String key) {
        return byKey.get(key);
    }

    public boolean isEmpty() {
        return byKey.isEmpty();
    }

    boolean mayHoldCrossable() {
        return mayHoldCrossable;
    }

    /** Sets or, given null, removes the fence with a key, and returns the one before. */
    public @Nullable Fence replace(String key, @Nullable Fence fence) {
        mayHoldCrossable |= fence != null && fence.rules().detectCross();
        Fence before = fence == null ? byKey.remove(key) : byKey.put(key, fence);
        if (tree != null && (fence != null || before != null)) {
            edited.put(key, fence == null ? new Envelope() : reach(fence));
        }
        // So many edits are a new catalogue, and the old tree would only keep old shapes alive.
        if (edited.size() > byKey.size() / 2) {
            dropTree();
        }
        return before;
    }

    /** Visits once each fence whose reach meets a box on the map. Returns false if the visitor stopped it so. */
    public boolean visit(Envelope box, Predicate<Fence> visitor) {
        looks += edited.size();
        if (looks > LOOKS_PER_FENCE * byKey.size()) {
            dropTree();
        }
        if (tree == null) {
            STRtree built = new STRtree();
            byKey.forEach((key, fence) -> built.insert(reach(fence), new Keyed(key, fence)));
            tree = built;
        }
        for (Map.Entry<String, Envelope> edit : edited.entrySet()) {
            if (Antimeridian.meet(edit.getValue(), box)
                    && !visitor.test(Objects.requireNonNull(byKey.get(edit.getKey())))) {
                return false;
            }
        }
        return tree.getRoot().isEmpty() || visit(tree.getRoot(), box, visitor);
    }

    /** Whether the reach of any fence meets a box on the map. */
    boolean meets(Envelope box) {
        return !visit(box, fence -> false);
    }

    /** The fences that come within a distance of a point, and perhaps more, each id once. */
    public List<Fence> within(LonLat point, double meters) {
        Envelope box = Scale.grow(new Envelope(point.lon(), point.lon(), point.lat(), point.lat()), meters);
        Map<String, Fence> found = new HashMap<>();
        for (int turn = -1; turn <= 1; turn++) {
            Envelope onMap = new Envelope(-180, 180, -90, 90)
                    .intersection(new Envelope(
                            box.getMinX() + 360 * turn, box.getMaxX() + 360 * turn, box.getMinY(), box.getMaxY()));
            if (!onMap.isNull()) {
                visit(onMap, fence -> {
                    found.put(fence.id(), fence);
                    return true;
                });
            }
        }
        return List.copyOf(found.values());
    }

    private void dropTree() {
        tree = null;
        edited.clear();
        looks = 0;
    }

    /** STRtree's own query cannot stop early, and a large box may meet every fence. */
    private boolean visit(Boundable node, Envelope box, Predicate<Fence> visitor) {
        if (!Antimeridian.meet((Envelope) node.getBounds(), box)) {
            return true;
        }
        if (node instanceof ItemBoundable item) {
            Keyed keyed = (Keyed) item.getItem();
            return edited.containsKey(keyed.key) || visitor.test(keyed.fence);
        }
        for (Object child : ((AbstractNode) node).getChildBoundables()) {
            if (!visit((Boundable) child, box, visitor)) {
                return false;
            }
        }
        return true;
    }
}
