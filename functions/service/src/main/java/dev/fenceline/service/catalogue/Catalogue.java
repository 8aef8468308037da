package dev.fenceline.service.catalogue;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Problem;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One owner's fences in memory. Use it only inside {@link Catalogues#read}, which locks it and brings it up to date. */
public final class Catalogue {
    private final CatalogueIndex index = new CatalogueIndex();
    private final Contents contents = new Contents(index);
    private long version;

    Catalogue() {}

    public FenceSet fences() {
        return index.active();
    }

    /** Also for a deleted fence, for as long as an asset can still be in it. */
    public Routing routing(String fenceId) {
        Slot slot = contents.slot(fenceId);
        return slot == null ? new Routing(fenceId, List.of()) : slot.entry().routing();
    }

    /** False for a deleted fence, and true for an inactive one. */
    public boolean has(String fenceId) {
        Slot slot = contents.slot(fenceId);
        return slot != null && !slot.entry().isDeleted();
    }

    /** @throws Problem if there is no such fence */
    public boolean isActive(String fenceId) {
        return existing(fenceId).entry().active();
    }

    /**
     * An inactive fence has the rules that it last had while active.
     *
     * @throws Problem if there is no such fence
     */
    public Fence fence(String fenceId) {
        return existing(fenceId).entry().toFence();
    }

    /** The fences that have a {@code delete_at}, soonest first. */
    public Stream<FenceEntry> byDeletion() {
        return index.byDeletion();
    }

    /** The tombstones that wait to be checked for assets that are still inside, soonest first. */
    public Stream<FenceEntry> tombstonesByReview() {
        return index.tombstonesByReview();
    }

    public long version() {
        return version;
    }

    /**
     * Reads the head, and only those segments that are new. After a failure, the next call completes the work.
     *
     * @param beforeLoading is told of those segments
     */
    void refresh(CatalogueStore store, Consumer<List<Segment>> beforeLoading) {
        CatalogueStore.Head head = store.readHeadUnless(version).orElse(null);
        if (head == null) {
            return;
        }
        if (head.version() < version) {
            // The table was restored from a backup.
            contents.segments().forEach(contents::unload);
        }
        List<Segment> unseen = head.segments().stream()
                .filter(segment -> !contents.has(segment))
                .toList();
        beforeLoading.accept(unseen);
        unseen.forEach(segment -> contents.load(segment, store.readEntries(segment)));
        contents.segments().stream()
                .filter(old -> !head.segments().contains(old.segment()))
                .forEach(contents::unload);
        version = head.version();
        fences().setVersion(version);
    }

    Slot existing(String fenceId) {
        Slot slot = contents.slot(fenceId);
        if (slot == null || slot.entry().isDeleted()) {
            throw CatalogueRefusal.notFound(fenceId);
        }
        return slot;
    }

    Contents contents() {
        return contents;
    }

    CatalogueIndex index() {
        return index;
    }
}
