package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.Routing;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the catalogue keeps in memory of one revision of a fence. The Feature itself stays in storage until someone asks
 * for it.
 *
 * @param name as last saved, also while inactive
 * @param rules as of the fence's last active revision
 * @param shape null for a deletion, which makes the entry a tombstone
 * @param version the catalogue version that saved it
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
        int featureBytes,
        Revision revision) {
    FenceEntry asTombstone(long atVersion, Revision deletion) {
        return new FenceEntry(
                id,
                routing.name(),
                /* active= */ false,
                routing,
                deletion.keepsItsAssets() ? rules : rules.forAllAssets(),
                FenceHistory.NONE.withInstants(),
                /* shape= */ null,
                /* vertexCount= */ 0,
                atVersion,
                shapeVersion,
                createdAtMillis,
                Stamps.millisOf(deletion.stamp()),
                FenceDraft.NEVER,
                /* featureDigest= */ 0,
                /* featureBytes= */ 0,
                deletion);
    }

    /** The same fence, saved again by a restore. */
    FenceEntry restored(long atVersion, Revision restore, FenceHistory newHistory, int newFeatureBytes) {
        return new FenceEntry(
                id,
                name,
                active,
                routing,
                rules,
                newHistory,
                shape,
                vertexCount,
                atVersion,
                atVersion,
                createdAtMillis,
                Stamps.millisOf(restore.stamp()),
                deleteAtMillis,
                featureDigest,
                newFeatureBytes,
                restore);
    }

    /** A shape remembers the margins that fit it, which are slow to work out, so equal ones share one object. */
    FenceEntry withShapeOf(@Nullable FenceEntry known) {
        return known == null || shape == null || !shape.equals(known.shape) ? this : with(routing, known.shape);
    }

    FenceEntry withConsumers(List<String> consumers) {
        return with(new Routing(routing.name(), consumers, routing.eventData()), shape);
    }

    private FenceEntry with(Routing newRouting, @Nullable Shape newShape) {
        return new FenceEntry(
                id,
                name,
                active,
                newRouting,
                rules,
                history,
                newShape,
                vertexCount,
                version,
                shapeVersion,
                createdAtMillis,
                updatedAtMillis,
                deleteAtMillis,
                featureDigest,
                featureBytes,
                revision);
    }

    public Fence toFence() {
        return new Fence(id, requireNonNull(shape), rules, shapeVersion, history);
    }

    public boolean isDeleted() {
        return shape == null;
    }

    /** False for the tombstone of an earlier release, which tells nothing of what it deleted. */
    boolean isRevision() {
        return !(isDeleted() && revision.kind() == Revision.Kind.CONVERTED);
    }

    /** What an earlier release saved cannot be undone if the shape before it is unknown. */
    boolean canBeUndone() {
        return switch (revision.kind()) {
            case ORDINARY, RESTORE -> true;
            case SCHEDULED_DELETION -> false;
            case CONVERTED -> createdAtMillis == updatedAtMillis;
        };
    }

    /** Whether assets are judged alike under both. */
    boolean judgesLike(@Nullable FenceEntry other) {
        boolean isOtherActive = other != null && other.active;
        return active == isOtherActive
                && (other == null || !active || (Objects.equals(shape, other.shape) && rules.equals(other.rules)));
    }

    /** For a tombstone: since when it has been kept for the exits of those inside, or 0 if its revisions serve them. */
    long keptFromMillis() {
        return isRevision() ? 0 : updatedAtMillis;
    }

    /** A rough share of its segment, to tell when that is mostly superseded. */
    public int weightBytes() {
        return featureBytes + 16 * vertexCount + 100;
    }
}
