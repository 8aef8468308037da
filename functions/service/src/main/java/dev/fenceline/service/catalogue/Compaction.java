package dev.fenceline.service.catalogue;

import dev.fenceline.service.codec.FenceEntry;
import dev.fenceline.service.codec.Segment;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses which segments an edit rewrites along with its own changes, so that a cold load stays a few large reads. */
final class Compaction {
    /** A segment this large is not merged to make it larger. */
    private static final int FULL_SEGMENT_BYTES = 2 * 1024 * 1024;

    private final Catalogue catalogue;
    private final long forgetBeforeMillis;
    private final Set<Catalogue.Loaded> rewritten = new LinkedHashSet<>();

    /** @param forgetBeforeMillis no asset can still be in a fence that was deleted before this */
    Compaction(Catalogue catalogue, long changedBytes, long forgetBeforeMillis) {
        this.catalogue = catalogue;
        this.forgetBeforeMillis = forgetBeforeMillis;
        // Merging only near-equal sizes rewrites each fence a logarithmic number of times.
        long mergedBytes = changedBytes;
        for (Catalogue.Loaded source : catalogue.segments().stream()
                .sorted(Comparator.comparingInt(each -> each.segment.totalBytes()))
                .toList()) {
            int bytes = source.segment.totalBytes();
            if (source.liveWeightBytes == 0) {
                rewritten.add(source);
            } else if (bytes < FULL_SEGMENT_BYTES && bytes <= 2 * mergedBytes) {
                rewritten.add(source);
                mergedBytes += bytes;
            }
        }
        // One at a time bounds the work of an edit.
        kept().filter(this::isStale).findFirst().ifPresent(rewritten::add);
    }

    List<Segment> keptSegments() {
        return kept().map(source -> source.segment).toList();
    }

    List<Segment> rewrittenSegments() {
        return rewritten.stream().map(source -> source.segment).toList();
    }

    /** What the new segment must carry over from the rewritten ones. */
    List<CatalogueStore.Full> survivors(Set<String> changedIds) {
        List<Catalogue.Slot> current = rewritten.stream()
                .flatMap(source -> catalogue.currentIn(source).stream())
                .filter(slot -> !changedIds.contains(slot.entry().id()))
                .toList();
        Set<String> forgotten = current.stream()
                .map(Catalogue.Slot::entry)
                .filter(entry -> entry.isDeleted() && entry.updatedAtMillis() < forgetBeforeMillis)
                .map(FenceEntry::id)
                .collect(Collectors.toCollection(HashSet::new));
        if (!forgotten.isEmpty()) {
            // Without its tombstone, an older entry in a kept segment would come back to life.
            kept().forEach(source -> source.ids.forEach(forgotten::remove));
        }
        return catalogue.withFeatures(current.stream()
                .filter(slot -> !forgotten.contains(slot.entry().id()))
                .toList());
    }

    private Stream<Catalogue.Loaded> kept() {
        return catalogue.segments().stream().filter(source -> !rewritten.contains(source));
    }

    private boolean isStale(Catalogue.Loaded source) {
        return 2 * source.liveWeightBytes < source.weightBytes
                || (source.segment.hasTombstones() && source.segment.writtenAtMillis() < forgetBeforeMillis);
    }
}
