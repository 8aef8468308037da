package dev.fenceline.service.catalogue;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.fence.FenceDraft;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One owner's fences by place, and by when they are to be deleted. */
final class CatalogueIndex {
    private static final Comparator<FenceEntry> SOONEST_FIRST =
            Comparator.comparingLong(FenceEntry::deleteAtMillis).thenComparing(FenceEntry::id);

    private final FenceSet active = new FenceSet(
            Math.min(FenceSet.DEFAULT_CELL_BYTES, Runtime.getRuntime().maxMemory() / 16));

    /** Only for searches, so it never builds cells. */
    private final FenceSet inactive = new FenceSet(0);

    private final NavigableSet<FenceEntry> byDeletion = new TreeSet<>(SOONEST_FIRST);

    FenceSet active() {
        return active;
    }

    /** The ids of the fences within a distance of a point, and perhaps of a few more. */
    Stream<String> idsNear(LonLat point, double meters) {
        return Stream.of(active, inactive)
                .flatMap(fences -> fences.within(point, meters).stream())
                .map(Fence::id);
    }

    Stream<FenceEntry> byDeletion() {
        return byDeletion.stream();
    }

    void replace(@Nullable FenceEntry before, FenceEntry after) {
        if (before != null) {
            byDeletion.remove(before);
            inactive.forget(before.id());
        }
        if (after.deleteAtMillis() != FenceDraft.NEVER) {
            byDeletion.add(after);
        }
        if (!after.active()) {
            active.retire(after.id(), after.rules());
            if (!after.isDeleted()) {
                inactive.put(after.toFence());
            }
        } else if (before == null || !before.active() || !before.toFence().equals(after.toFence())) {
            // Putting a fence drops the cells round it, which a new name must not cost.
            active.put(after.toFence());
        }
    }

    void remove(FenceEntry entry) {
        byDeletion.remove(entry);
        inactive.forget(entry.id());
        active.forget(entry.id());
    }
}
