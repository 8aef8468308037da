package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Problem;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One owner's fences in memory. Use it only inside {@link Catalogues#read}, which locks it and brings it up to date. */
public final class Catalogue {
    private final CatalogueIndex index = new CatalogueIndex();
    private final Contents contents = new Contents(index);
    private final long revisionBytes;
    private Head head = Head.EMPTY;
    private @Nullable RevisionCache formerRevisions;
    private @Nullable ConvertedFences converted;
    private boolean isPartlyRefreshed;

    /** One with no fences, for judging that depends on none. */
    public Catalogue() {
        this(0);
    }

    Catalogue(long revisionBytes) {
        this.revisionBytes = revisionBytes;
    }

    public FenceSet fences() {
        return index.active();
    }

    /** As last saved. */
    public Routing routing(String fenceId) {
        FenceEntry entry = entry(fenceId);
        return entry == null ? new Routing(fenceId, List.of()) : entry.routing();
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

    /** @throws Problem if there is no such fence */
    public FenceEntry existingEntry(String fenceId) {
        return existing(fenceId).entry();
    }

    /** The fences that have a {@code delete_at}, soonest first. */
    public Stream<FenceEntry> byDeletion() {
        return index.byDeletion();
    }

    /** The latest revision, which may be a deletion, or null. */
    public @Nullable FenceEntry entry(String fenceId) {
        Slot slot = contents.slot(fenceId);
        return slot == null ? null : slot.entry();
    }

    public long version() {
        return head.version();
    }

    /** That of the latest edit. */
    public long stamp() {
        return head.stamp();
    }

    /** A stamp that divides the edits that had been saved by a time from all others. */
    public long stampAt(long nowMillis) {
        long limit = Stamps.lastIn(nowMillis);
        for (int i = head.stamps().size() - 1; i >= 0; i--) {
            if (head.stamps().get(i) <= limit) {
                return head.stamps().get(i);
            }
        }
        return limit;
    }

    /** No edit lies between the given stamp and this one. */
    public long firstStampAfter(long stamp) {
        return head.stamps().get(0) > stamp
                ? stamp + 1
                : head.stamps().stream()
                        .filter(each -> each > stamp)
                        .findFirst()
                        .orElse(stamp + 1);
    }

    /** The edits that changed the past, of those after one stamp and up to another. */
    public List<Mend> mends(long afterStamp, long untilStamp) {
        return afterStamp >= head.lastMendStamp()
                ? List.of()
                : formerRevisions()
                        .mendsAfter(afterStamp, head.lastMendStamp())
                        .filter(mend -> mend.stamp() <= untilStamp)
                        .toList();
    }

    /** No edit adds to them, so they are read once. */
    public ConvertedFences converted() {
        if (converted == null && formerRevisions != null) {
            converted = new ConvertedFences(contents, formerRevisions.archive());
        }
        return requireNonNullElse(converted, ConvertedFences.NONE);
    }

    public boolean hasBeenMended() {
        return head.lastMendStamp() != 0;
    }

    /**
     * Reads the head, and only those segments that are new. After a failure, the next call completes the work.
     *
     * @param beforeLoading is told of those segments
     */
    void refresh(CatalogueStore store, Consumer<List<Segment>> beforeLoading) {
        Head read = store.readHeadUnless(version()).orElse(null);
        if (read == null) {
            return;
        }
        isPartlyRefreshed = true;
        if (read.version() < version()) {
            // The table was restored from a backup.
            contents.segments().forEach(contents::unload);
            formerRevisions = null;
        }
        List<Segment> unseen = read.segments().stream()
                .filter(segment -> !contents.has(segment))
                .toList();
        beforeLoading.accept(unseen);
        unseen.forEach(segment -> contents.load(segment, store.readEntries(segment)));
        contents.segments().stream()
                .filter(old -> !read.segments().contains(old.segment()))
                .forEach(contents::unload);
        head = read;
        fences().setVersion(read.version());
        if (formerRevisions == null) {
            formerRevisions = new RevisionCache(store.archive(), this::entry, revisionBytes);
        }
        formerRevisions.forgetOlderDay();
        isPartlyRefreshed = false;
    }

    /** Whether a refresh failed, and left fences that are newer than the head. */
    boolean isPartlyRefreshed() {
        return isPartlyRefreshed;
    }

    Head head() {
        return head;
    }

    /** There are none to ask for before the first edit. */
    RevisionCache formerRevisions() {
        return requireNonNull(formerRevisions);
    }

    long memoryBytes() {
        return contents.totals().memoryBytes()
                + fences().cellBytes()
                + (formerRevisions == null ? 0 : formerRevisions.memoryBytes());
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
