package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.geometry.Antimeridian;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.index.strtree.AbstractNode;
import org.locationtech.jts.index.strtree.Boundable;
import org.locationtech.jts.index.strtree.ItemBoundable;
import org.locationtech.jts.index.strtree.STRtree;

/**
 * Fences by id and by place. An STRtree cannot change once built, so edits wait beside it, where every query looks
 * through them. A new tree is built once that looking has cost as much as building does.
 */
public final class FenceTree {
    /** Putting a fence into a tree takes about as long as looking at this many edits. */
    private static final long LOOKS_PER_FENCE = 100;

    private final Map<String, Fence> byId = new HashMap<>();

    /** The ids that the tree is wrong about, each with the present reach of its fence: empty if there is none. */
    private final Map<String, Envelope> edited = new HashMap<>();

    private @Nullable STRtree tree;
    private long looks;

    /** Beyond this box, every ping is farther out than the exit margin. */
    static Envelope reach(Fence fence) {
        return fence.shape().boxWithin(fence.rules().exitMarginMeters() + 1);
    }

    @Nullable
    Fence get(String id) {
        return byId.get(id);
    }

    public boolean isEmpty() {
        return byId.isEmpty();
    }

    /** Sets or, given null, removes the fence with an id, and returns the one before. */
    @Nullable
    Fence replace(String id, @Nullable Fence fence) {
        Fence before = fence == null ? byId.remove(id) : byId.put(id, fence);
        if (tree != null && (fence != null || before != null)) {
            edited.put(id, fence == null ? new Envelope() : reach(fence));
        }
        // So many edits are a new catalogue, and the old tree would only keep old shapes alive.
        if (edited.size() > byId.size() / 2) {
            dropTree();
        }
        return before;
    }

    /** Visits once each fence whose reach meets a box on the map. Returns false if the visitor stopped it so. */
    public boolean visit(Envelope box, Predicate<Fence> visitor) {
        looks += edited.size();
        if (looks > LOOKS_PER_FENCE * byId.size()) {
            dropTree();
        }
        if (tree == null) {
            STRtree built = new STRtree();
            byId.values().forEach(fence -> built.insert(reach(fence), fence));
            tree = built;
        }
        for (Map.Entry<String, Envelope> edit : edited.entrySet()) {
            if (Antimeridian.meet(edit.getValue(), box)
                    && !visitor.test(Objects.requireNonNull(byId.get(edit.getKey())))) {
                return false;
            }
        }
        return tree.getRoot().isEmpty() || visit(tree.getRoot(), box, visitor);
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
            Fence fence = (Fence) item.getItem();
            return edited.containsKey(fence.id()) || visitor.test(fence);
        }
        for (Object child : ((AbstractNode) node).getChildBoundables()) {
            if (!visit((Boundable) child, box, visitor)) {
                return false;
            }
        }
        return true;
    }
}
