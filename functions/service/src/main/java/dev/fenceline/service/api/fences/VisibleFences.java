package dev.fenceline.service.api.fences;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.catalogue.CatalogueRefusal;
import dev.fenceline.service.catalogue.FenceFinder;
import dev.fenceline.service.catalogue.FenceSearch;
import dev.fenceline.service.catalogue.StoredFence;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import java.util.ArrayList;
import java.util.List;

/** Finds the fences that a {@link Visibility} selects. Neither an answer nor a cursor tells of any other. */
final class VisibleFences {
    private final FenceFinder finder;

    VisibleFences(FenceFinder finder) {
        this.finder = finder;
    }

    StoredFence get(Visibility visibility, String id) {
        StoredFence fence = finder.get(visibility.owner(), id);
        if (visibility.consumer() != null && !visibility.selects(consumersOf(fence))) {
            throw new Problem(CatalogueRefusal.FENCE_NOT_FOUND, null, "There is no fence '" + id + "'.");
        }
        return fence;
    }

    /** Reads on until the page is full, since a cursor holds the id of the fence at which it stopped. */
    Page<FenceFinder.Found> find(Visibility visibility, FenceSearch search, Paging paging) {
        if (visibility.consumer() == null) {
            return finder.find(visibility.owner(), search, paging);
        }
        List<FenceFinder.Found> selected = new ArrayList<>();
        long bytes = 0;
        String after = paging.after();
        do {
            Page<FenceFinder.Found> page =
                    finder.find(visibility.owner(), search, new Paging(Limits.PAGE_ITEMS, after));
            for (FenceFinder.Found found : page.items()) {
                if (visibility.selects(consumersOf(found.fence()))) {
                    if (selected.size() == paging.limit() || bytes > Limits.PAGE_BYTES) {
                        return new Page<>(
                                selected, selected.get(selected.size() - 1).position());
                    }
                    selected.add(found);
                    bytes += found.fence().feature().length;
                }
            }
            after = page.next();
        } while (after != null);
        return new Page<>(selected, null);
    }

    /** An inactive fence's entry has the consumers that it had when it was last active, so its Feature must say. */
    private static List<String> consumersOf(StoredFence fence) {
        return fence.entry().active()
                ? fence.entry().routing().consumers()
                : StoredJson.read(fence.feature(), ObjectNode.class)
                        .at("/properties/consumers")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList();
    }
}
