package dev.fenceline.service.catalogue;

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
 * @param updatedAtMillis for a tombstone, the time from which it is kept; 0 once no asset is known to need it
 * @param deleteAtMillis or {@link FenceDraft#NEVER}; for a tombstone, when to check whether any asset is still inside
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

    /** A tombstone with only what the exits of those inside need. */
    public FenceEntry asTombstone(long atVersion, long keptFromMillis, long reviewAtMillis) {
        return new FenceEntry(
                id,
                routing.name(),
                /* active= */ false,
                routing,
                rules.withExpectVisit(false).withAssets(null).withAssetTags(null),
                FenceHistory.NONE,
                /* shape= */ null,
                /* vertexCount= */ 0,
                atVersion,
                shapeVersion,
                createdAtMillis,
                keptFromMillis,
                reviewAtMillis,
                /* featureDigest= */ 0,
                /* featureBytes= */ 0);
    }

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
