package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** What the loaded segments say together: for each id, the entry with the highest version. */
final class Contents {
    private final CatalogueIndex index;
    private final NavigableMap<String, Slot> slots = new TreeMap<>();
    private final Map<Segment, LoadedSegment> loaded = new LinkedHashMap<>();
    private Totals totals = Totals.NONE;

    /** Built when it is first asked, so that an evaluator never holds it. */
    private @Nullable ConsumerIndex byConsumer;

    /** @param index is told of each change */
    Contents(CatalogueIndex index) {
        this.index = index;
    }

    /** A fence's or a tombstone's. */
    @Nullable
    Slot slot(String fenceId) {
        return slots.get(fenceId);
    }

    /** In order of id, without tombstones. */
    Stream<Slot> fencesAfter(String id) {
        return inOrder(slots.tailMap(id, false)).filter(slot -> !slot.entry().isDeleted());
    }

    /** Those of {@link #fencesAfter} that list a consumer. */
    Stream<Slot> fencesAfter(String id, String consumer) {
        if (byConsumer == null) {
            byConsumer = new ConsumerIndex();
            all().map(Slot::entry).forEach(byConsumer::add);
        }
        return byConsumer.idsAfter(consumer, id).map(each -> requireNonNull(slots.get(each)));
    }

    /** With tombstones. */
    Stream<Slot> all() {
        return slots.values().stream();
    }

    boolean hasFenceStartingWith(String prefix) {
        return inOrder(slots.tailMap(prefix, true))
                .takeWhile(slot -> slot.id().startsWith(prefix))
                .anyMatch(slot -> !slot.entry().isDeleted());
    }

    Totals totals() {
        return totals;
    }

    List<LoadedSegment> segments() {
        return List.copyOf(loaded.values());
    }

    boolean has(Segment segment) {
        return loaded.containsKey(segment);
    }

    /** The segment's entries that no later one supersedes. */
    List<Slot> currentIn(LoadedSegment source) {
        return source.ids().stream()
                .map(slots::get)
                .filter(slot -> slot != null && slot.segment().equals(source.segment()))
                .toList();
    }

    void load(Segment segment, List<FenceEntry> entries) {
        List<String> ids = new ArrayList<>(entries.size());
        loaded.put(segment, new LoadedSegment(segment, entries, ids));
        int offsetBytes = segment.indexBytes();
        for (FenceEntry entry : entries) {
            Slot slot = slots.get(entry.id());
            FenceEntry known = slot == null ? null : slot.entry();
            if (known == null || known.version() < entry.version()) {
                FenceEntry newer = entry.withShapeOf(known);
                place(new Slot(newer, segment, offsetBytes));
                index.replace(known, newer);
            } else if (known.version() == entry.version()) {
                // A merge moved it; the index need not know.
                place(new Slot(known, segment, offsetBytes));
            }
            // The string that is held already saves memory.
            ids.add(known == null ? entry.id() : known.id());
            offsetBytes += entry.featureBytes();
        }
    }

    void unload(LoadedSegment old) {
        for (Slot slot : currentIn(old)) {
            slots.remove(slot.id());
            totals = totals.replacing(slot.entry(), null);
            index.remove(slot.entry());
            if (byConsumer != null) {
                byConsumer.remove(slot.entry());
            }
        }
        loaded.remove(old.segment());
    }

    /** The stream of a part of a TreeMap's values would first count them all. */
    private static Stream<Slot> inOrder(Map<String, Slot> part) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(part.values().iterator(), Spliterator.ORDERED), false);
    }

    private void place(Slot slot) {
        Slot replaced = slots.put(slot.id(), slot);
        if (replaced != null) {
            sourceOf(replaced).addLiveWeight(-replaced.entry().weightBytes());
        }
        if (byConsumer != null) {
            if (replaced != null) {
                byConsumer.remove(replaced.entry());
            }
            byConsumer.add(slot.entry());
        }
        sourceOf(slot).addLiveWeight(slot.entry().weightBytes());
        totals = totals.replacing(replaced == null ? null : replaced.entry(), slot.entry());
    }

    private LoadedSegment sourceOf(Slot slot) {
        return requireNonNull(loaded.get(slot.segment()));
    }
}
