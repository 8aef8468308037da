package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Bounds;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.codec.FenceEntry;
import dev.fenceline.service.codec.Segment;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One owner's fences in memory. Use it only inside {@link Catalogues#read}, which locks it and brings it up to date. */
public final class Catalogue {
    private static final int MEMORY_BYTES_PER_STORED_BYTE = 4;
    private static final int MEMORY_BYTES_PER_LIST_ENTRY = 50;

    /** A fence's newest entry, and where its Feature lies. */
    record Slot(FenceEntry entry, Loaded source, int featureOffsetBytes) {}

    /** A segment that has been read, and how much of it is still current. */
    static final class Loaded {
        final Segment segment;
        final List<String> ids = new ArrayList<>();
        long weightBytes;
        long liveWeightBytes;

        Loaded(Segment segment) {
            this.segment = segment;
        }
    }

    private final CatalogueStore store;
    private final NavigableMap<String, Slot> slots = new TreeMap<>();
    private final Map<Segment, Loaded> loaded = new LinkedHashMap<>();
    private final FenceSet fences = new FenceSet(
            Math.min(FenceSet.DEFAULT_CELL_BYTES, Runtime.getRuntime().maxMemory() / 16));
    private long version;
    private int fenceCount;
    private long vertexCount;
    private long listEntries;
    private long storedBytes;
    private volatile long memoryBytes;

    Catalogue(CatalogueStore store) {
        this.store = store;
    }

    public FenceSet fences() {
        return fences;
    }

    /** Also for a deleted fence, for as long as an asset can still be in it. */
    public Routing routing(String fenceId) {
        FenceEntry entry = entry(fenceId);
        return entry == null ? new Routing(fenceId, List.of()) : entry.routing();
    }

    /** @throws Problem if there is no such fence */
    public boolean isActive(String fenceId) {
        return existing(fenceId).entry.active();
    }

    /**
     * An inactive fence has the rules that it last had while active.
     *
     * @throws Problem if there is no such fence
     */
    public Fence fence(String fenceId) {
        return existing(fenceId).entry.toFence();
    }

    /** Reads the head, and only those segments that are new. After a failure, the next call completes the work. */
    void refresh() {
        Optional<Row> head = store.readHead();
        long headVersion = head.map(Row::version).orElse(0L);
        if (headVersion == version) {
            return;
        }
        if (headVersion < version) {
            // The table was restored from a backup.
            List.copyOf(loaded.values()).forEach(this::unload);
        }
        List<Segment> segments = CatalogueStore.segmentsOf(head);
        for (Segment segment : segments) {
            if (!loaded.containsKey(segment)) {
                load(segment);
            }
        }
        loaded.values().stream()
                .filter(old -> !segments.contains(old.segment))
                .toList()
                .forEach(this::unload);
        version = headVersion;
        fences.setVersion(version);
        storedBytes = segments.stream().mapToLong(Segment::indexBytes).sum();
    }

    private void load(Segment segment) {
        var source = new Loaded(segment);
        int offsetBytes = segment.indexBytes();
        for (FenceEntry entry : store.readEntries(segment)) {
            FenceEntry known = entry(entry.id());
            if (known == null || known.version() < entry.version()) {
                place(new Slot(entry, source, offsetBytes));
                if (entry.active()) {
                    fences.put(entry.toFence());
                } else {
                    fences.retire(entry.id(), entry.rules());
                }
            } else if (known.version() == entry.version()) {
                // A merge moved it; the index need not know.
                place(new Slot(known, source, offsetBytes));
            }
            source.ids.add(known == null ? entry.id() : known.id());
            source.weightBytes += entry.weightBytes();
            offsetBytes += entry.featureBytes();
        }
        loaded.put(segment, source);
    }

    private void unload(Loaded old) {
        for (Slot slot : currentIn(old)) {
            slots.remove(slot.entry.id());
            count(slot, -1);
            fences.forget(slot.entry.id());
        }
        loaded.remove(old.segment);
    }

    private void place(Slot slot) {
        Slot replaced = slots.put(slot.entry.id(), slot);
        if (replaced != null) {
            count(replaced, -1);
        }
        count(slot, 1);
    }

    private void count(Slot slot, int sign) {
        slot.source.liveWeightBytes += (long) sign * slot.entry.weightBytes();
        fenceCount += slot.entry.isDeleted() ? 0 : sign;
        vertexCount += (long) sign * slot.entry.vertexCount();
        listEntries += (long) sign * slot.entry.listEntries();
    }

    /** The segment's entries that no later one supersedes. */
    List<Slot> currentIn(Loaded source) {
        return source.ids.stream()
                .map(slots::get)
                .filter(slot -> slot != null && slot.source == source)
                .toList();
    }

    /** Fetches Features with one read per segment, and keeps the order. */
    List<CatalogueStore.Full> withFeatures(List<Slot> wanted) {
        Map<String, CatalogueStore.Full> byId = new HashMap<>();
        wanted.stream()
                .collect(Collectors.groupingBy(slot -> slot.source.segment, LinkedHashMap::new, Collectors.toList()))
                .forEach((segment, group) -> {
                    int start = group.stream()
                            .mapToInt(Slot::featureOffsetBytes)
                            .min()
                            .orElseThrow();
                    int end = group.stream()
                            .mapToInt(slot -> slot.featureOffsetBytes + slot.entry.featureBytes())
                            .max()
                            .orElseThrow();
                    byte[] span = store.read(segment, start, end - start);
                    for (Slot slot : group) {
                        int from = slot.featureOffsetBytes - start;
                        byId.put(
                                slot.entry.id(),
                                new CatalogueStore.Full(
                                        slot.entry, Arrays.copyOfRange(span, from, from + slot.entry.featureBytes())));
                    }
                });
        return wanted.stream()
                .map(slot -> requireNonNull(byId.get(slot.entry.id())))
                .toList();
    }

    public byte[] feature(String fenceId) {
        return withFeatures(List.of(existing(fenceId))).get(0).feature();
    }

    public Page<CatalogueStore.Full> page(Paging paging, @Nullable Bounds view) {
        List<Slot> found = new ArrayList<>();
        String next = null;
        long bytes = 0;
        for (Slot slot :
                slots.tailMap(requireNonNullElse(paging.after(), ""), false).values()) {
            Shape shape = slot.entry.shape();
            if (shape == null || (view != null && !shape.boundsIntersect(view))) {
                continue;
            }
            if (found.size() == paging.limit() || bytes > Limits.PAGE_BYTES) {
                next = found.get(found.size() - 1).entry.id();
                break;
            }
            found.add(slot);
            bytes += slot.entry.featureBytes();
        }
        return new Page<>(withFeatures(found), next);
    }

    Slot existing(String fenceId) {
        Slot slot = slots.get(fenceId);
        if (slot == null || slot.entry.isDeleted()) {
            throw Problem.notFound("fence", fenceId);
        }
        return slot;
    }

    @Nullable
    FenceEntry entry(String fenceId) {
        Slot slot = slots.get(fenceId);
        return slot == null ? null : slot.entry;
    }

    CatalogueStore store() {
        return store;
    }

    List<Loaded> segments() {
        return List.copyOf(loaded.values());
    }

    long version() {
        return version;
    }

    int fenceCount() {
        return fenceCount;
    }

    long vertexCount() {
        return vertexCount;
    }

    long listEntries() {
        return listEntries;
    }

    /** Judging grows the cells, so this follows each use. */
    void weigh() {
        memoryBytes = MEMORY_BYTES_PER_STORED_BYTE * storedBytes
                + MEMORY_BYTES_PER_LIST_ENTRY * listEntries
                + fences.cellBytes();
    }

    /** An estimate, as of the last {@link #weigh}. Safe to call without the lock. */
    long memoryBytes() {
        return memoryBytes;
    }
}
