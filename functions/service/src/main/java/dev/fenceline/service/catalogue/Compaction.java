package dev.fenceline.service.catalogue;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which segments an edit rewrites along with its own changes, so that a cold load stays a few large reads.
 *
 * @param survivors what the new segment must carry over from the rewritten ones
 * @param dropped the tombstones that it need not
 */
record Compaction(List<Segment> kept, List<Segment> rewritten, List<Slot> survivors, List<Slot> dropped) {
    /** A segment this large is not merged to make it larger. */
    private static final int FULL_SEGMENT_BYTES = 2 * 1024 * 1024;

    /** @param keepMillis how long after its deletion an asset can still be in a fence that an earlier release deleted */
    static Compaction plan(Contents contents, Edit edit, long keepMillis) {
        Set<LoadedSegment> rewritten = toMerge(contents.segments(), edit.weightBytes());
        // One at a time bounds the work of an edit.
        contents.segments().stream()
                .filter(source -> !rewritten.contains(source))
                .filter(source ->
                        source.isMostlySuperseded() || source.hasSpentTombstones(edit.nowMillis(), keepMillis))
                .findFirst()
                .ifPresent(rewritten::add);
        List<LoadedSegment> kept = contents.segments().stream()
                .filter(source -> !rewritten.contains(source))
                .toList();
        List<Slot> current = rewritten.stream()
                .flatMap(source -> contents.currentIn(source).stream())
                .filter(slot -> !edit.changes(slot.id()))
                .toList();
        Set<String> spent = spentTombstones(current, kept, edit.nowMillis() - keepMillis);
        return new Compaction(
                kept.stream().map(LoadedSegment::segment).toList(),
                rewritten.stream().map(LoadedSegment::segment).toList(),
                current.stream().filter(slot -> !spent.contains(slot.id())).toList(),
                current.stream().filter(slot -> spent.contains(slot.id())).toList());
    }

    /** Merging only near-equal sizes rewrites each fence a logarithmic number of times. */
    private static Set<LoadedSegment> toMerge(List<LoadedSegment> segments, long changedBytes) {
        Set<LoadedSegment> chosen = new LinkedHashSet<>();
        long mergedBytes = changedBytes;
        for (LoadedSegment source : segments.stream()
                .sorted(Comparator.comparingInt(each -> each.segment().totalBytes()))
                .toList()) {
            int bytes = source.segment().totalBytes();
            if (source.isSuperseded()) {
                chosen.add(source);
            } else if (bytes < FULL_SEGMENT_BYTES && bytes <= 2 * mergedBytes) {
                chosen.add(source);
                mergedBytes += bytes;
            }
        }
        return chosen;
    }

    private static Set<String> spentTombstones(List<Slot> current, List<LoadedSegment> kept, long deletedBeforeMillis) {
        Set<String> spent = current.stream()
                .filter(slot -> slot.entry().isDeleted() && slot.entry().keptFromMillis() < deletedBeforeMillis)
                .map(Slot::id)
                .collect(Collectors.toCollection(HashSet::new));
        if (!spent.isEmpty()) {
            // Without its tombstone, an older entry in a kept segment would come back to life.
            kept.forEach(source -> source.ids().forEach(spent::remove));
        }
        return spent;
    }
}
