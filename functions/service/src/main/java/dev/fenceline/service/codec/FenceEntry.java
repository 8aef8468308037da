package dev.fenceline.service.codec;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.Routing;
import org.jspecify.annotations.Nullable;

/**
 * What the catalogue keeps in memory of one fence. The Feature itself stays in storage until someone asks for it.
 *
 * @param name as last saved, also while inactive
 * @param routing with {@code rules}, as of the fence's last active version, so that its exits go where they would have gone
 * @param shape null once deleted, which makes the entry a tombstone
 * @param version the catalogue version of the fence's last change
 * @param deleteAtMillis or {@link FenceDraft#NEVER}
 */
public record FenceEntry(
        String id,
        String name,
        boolean active,
        Routing routing,
        FenceRules rules,
        FenceHistory history,
        @Nullable Shape shape,
        int vertexCount,
        long version,
        long shapeVersion,
        long createdAtMillis,
        long updatedAtMillis,
        long deleteAtMillis,
        long featureDigest,
        int featureBytes) {

    /** @param equalShape another object for the same shape */
    public FenceEntry withShape(Shape equalShape) {
        return new FenceEntry(
                id,
                name,
                active,
                routing,
                rules,
                history,
                equalShape,
                vertexCount,
                version,
                shapeVersion,
                createdAtMillis,
                updatedAtMillis,
                deleteAtMillis,
                featureDigest,
                featureBytes);
    }

    public Fence toFence() {
        return new Fence(id, requireNonNull(shape), rules, shapeVersion, history);
    }

    public boolean isDeleted() {
        return shape == null;
    }

    /** A rough share of its segment, to tell when that is mostly superseded. */
    public int weightBytes() {
        return featureBytes + 16 * vertexCount + 100;
    }
}
