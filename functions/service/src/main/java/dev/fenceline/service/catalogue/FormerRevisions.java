package dev.fenceline.service.catalogue;

import dev.fenceline.engine.index.FenceTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Revisions that have been replaced, by fence and by place. Adding one twice does no harm. */
final class FormerRevisions {
    private final Map<String, List<Former>> byFence = new HashMap<>();
    private final FenceTree shapes = new FenceTree();
    private long memoryBytes;

    /** Of two records of one revision, the one that lasts longer counts. */
    void add(Former former) {
        List<Former> known = byFence.computeIfAbsent(former.entry().id(), id -> new ArrayList<>(1));
        long stamp = former.revision().stamp();
        int index = Collections.binarySearch(
                known, former, Comparator.comparingLong(each -> each.revision().stamp()));
        if (index >= 0) {
            Former same = known.get(index);
            known.set(index, new Former(same.entry(), same.fence(), Math.max(same.untilStamp(), former.untilStamp())));
            return;
        }
        known.add(-index - 1, former);
        memoryBytes += Totals.NONE.replacing(null, former.entry()).memoryBytes();
        if (former.fence() != null) {
            shapes.replace(stamp + former.entry().id(), former.fence());
        }
    }

    List<Former> of(String fenceId) {
        return byFence.getOrDefault(fenceId, List.of());
    }

    Stream<Former> all() {
        return byFence.values().stream().flatMap(List::stream);
    }

    FenceTree shapes() {
        return shapes;
    }

    long memoryBytes() {
        return memoryBytes;
    }
}
