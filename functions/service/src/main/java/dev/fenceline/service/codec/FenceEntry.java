package dev.fenceline.service.codec;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the catalogue keeps in memory of one fence. The Feature itself stays in storage until someone asks for it.
 *
 * @param routing with {@code rules}, as of the fence's last active version, so that its exits go where they would have gone
 * @param shape null once deleted
 * @param version the catalogue version of the fence's last change
 */
public record FenceEntry(
        String id,
        boolean active,
        Routing routing,
        FenceRules rules,
        @Nullable Shape shape,
        int vertexCount,
        long version,
        long shapeVersion,
        long createdAtMillis,
        long updatedAtMillis,
        long featureDigest,
        int featureBytes) {

    /** The entry that saving the draft makes, but for the size of its Feature. */
    public static FenceEntry saved(FenceDraft draft, @Nullable FenceEntry before, long version, long nowMillis) {
        boolean keepsRouting = before != null && !draft.active();
        boolean keepsShape = before != null && before.active && draft.shape().equals(before.shape);
        return new FenceEntry(
                draft.id(),
                draft.active(),
                before != null && keepsRouting ? before.routing : draft.routing(),
                before != null && keepsRouting ? before.rules : draft.rules(),
                draft.shape(),
                draft.vertexCount(),
                version,
                before != null && keepsShape ? before.shapeVersion : version,
                before == null || before.isDeleted() ? nowMillis : before.createdAtMillis,
                nowMillis,
                digest(draft),
                0);
    }

    static long digest(FenceDraft draft) {
        return ByteBuffer.wrap(Ids.sha256(Json.bytes(draft.feature()))).getLong();
    }

    public FenceEntry withFeatureBytes(int bytes) {
        return new FenceEntry(
                id,
                active,
                routing,
                rules,
                shape,
                vertexCount,
                version,
                shapeVersion,
                createdAtMillis,
                updatedAtMillis,
                featureDigest,
                bytes);
    }

    public FenceEntry deleted(long atVersion, long nowMillis) {
        return new FenceEntry(
                id,
                false,
                routing,
                rules.withAssets(null),
                null,
                0,
                atVersion,
                shapeVersion,
                createdAtMillis,
                nowMillis,
                0,
                0);
    }

    public Fence toFence() {
        return new Fence(id, requireNonNull(shape), rules, shapeVersion);
    }

    public boolean isDeleted() {
        return shape == null;
    }

    /** The entries of its {@code assets} and {@code consumers}, unless it is deleted. */
    public int listEntries() {
        Set<String> assets = rules.assets();
        return isDeleted() ? 0 : routing.consumers().size() + (assets == null ? 0 : assets.size());
    }

    /** A rough share of its segment, to tell when that is mostly superseded. */
    public int weightBytes() {
        return featureBytes + 16 * vertexCount + 100;
    }
}
