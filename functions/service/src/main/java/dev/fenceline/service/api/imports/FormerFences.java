package dev.fenceline.service.api.imports;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.FenceFinder;
import dev.fenceline.service.catalogue.FenceSearch;
import dev.fenceline.service.catalogue.StoredFence;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The stored fences that one batch of an import names, as they were when it read them. */
final class FormerFences {
    /** Holds the largest properties of as many fences as the command line sends at once. */
    private static final int MAX_PROPERTY_BYTES = 1_000 * Limits.FENCE_PROPERTY_BYTES;

    /** One of the fences was saved or deleted since it was read. */
    static final class OvertakenException extends RuntimeException {}

    private final Map<String, FormerFence> byId = new HashMap<>();
    private long propertyBytes;

    /** @param ids of fences that exist, or did a moment ago */
    FormerFences(FenceFinder finder, String owner, List<String> ids) {
        NavigableSet<String> wanted = new TreeSet<>(ids);
        String after = "";
        while (after != null && !wanted.isEmpty()) {
            // Any start of an id comes just before it, so the list skips to there.
            String start = wanted.first().substring(0, wanted.first().length() - 1);
            Page<FenceFinder.Found> page = finder.find(
                    owner, FenceSearch.ALL, new Paging(Limits.PAGE_ITEMS, Collections.max(List.of(after, start))));
            page.items().stream()
                    .map(FenceFinder.Found::fence)
                    .filter(fence -> wanted.contains(fence.entry().id()))
                    .forEach(this::add);
            after = page.next();
            if (after != null) {
                wanted.headSet(after, true).clear();
            }
        }
    }

    @Nullable
    FormerFence get(String id) {
        return byId.get(id);
    }

    /** The precondition of the save, so that a rule which is set meanwhile is not lost. */
    void requireUnchanged(String id, @Nullable FenceEntry current) {
        if (versionOf(id) != (current == null ? 0 : current.version())) {
            throw new OvertakenException();
        }
    }

    /** @param versions those of {@link Preview}, for each id */
    void requireAsPreviewed(List<String> ids, List<Long> versions) {
        for (int i = 0; i < ids.size(); i++) {
            String id = ids.get(i);
            if (versionOf(id) != versions.get(i)) {
                throw ImportProblem.CHANGED_SINCE_PREVIEW.refusal(
                        Preview.PARAMETER,
                        "The fence '" + id + "' was " + (byId.containsKey(id) ? "saved" : "deleted")
                                + " while the import was under way.");
            }
        }
    }

    private long versionOf(String id) {
        FormerFence former = byId.get(id);
        return former == null ? 0 : former.version();
    }

    private void add(StoredFence stored) {
        var former = new FormerFence(stored);
        propertyBytes += former.sizeBytes();
        if (propertyBytes > MAX_PROPERTY_BYTES) {
            throw ImportProblem.IMPORT_TOO_LARGE.refusal(
                    null,
                    "The stored fences that one request would replace have more than the limit of 16 MB of properties."
                            + " Import fewer at a time, or use 'fenceline fences import'.");
        }
        byId.put(stored.entry().id(), former);
    }
}
