package dev.fenceline.service.feed;

import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.SortKeys;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** A part of a feed that has one order: numbered pages that are sealed, and the {@link Head}, which holds the last. */
record Lane(int number, String partition) {
    /** By partition. A lane that has had no event for as long as the history has none. */
    static Map<String, Head> headsOf(RowStore rows, Collection<Lane> lanes) {
        Map<String, Head> heads = new HashMap<>();
        rows.getAll(lanes.stream().map(Lane::headKey).toList())
                .forEach(row -> heads.put(row.key().partition(), Head.of(row)));
        return heads;
    }

    RowKey headKey() {
        return new RowKey(Table.EVENTS, partition, "head");
    }

    RowKey pageKey(long page) {
        return new RowKey(Table.EVENTS, partition, SortKeys.of(page));
    }

    RowRange pages(long from, long before) {
        return new RowRange(Table.EVENTS, partition, SortKeys.of(from - 1), SortKeys.of(before), false);
    }
}
