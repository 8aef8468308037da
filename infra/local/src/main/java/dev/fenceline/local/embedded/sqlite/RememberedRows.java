package dev.fenceline.local.embedded.sqlite;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Remembers what the tables of visits and catalogues hold under the keys that were asked for, and where they hold nothing.
 * Dispatch asks for a receipt and an erasure of every asset with an event, and the evaluator for a head in every round. Thread-safe.
 */
final class RememberedRows {
    private static final int OVERHEAD_BYTES = 256;
    private static final int LONGEST_NAME_BYTES = 8;

    private final Cache<RowKey, Optional<Row>> known;
    private final AtomicLong changeCount = new AtomicLong();

    RememberedRows(long maxBytes) {
        known = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .<RowKey, Optional<Row>>weigher((key, row) ->
                        OVERHEAD_BYTES + row.map(found -> found.value().length).orElse(0))
                .build();
    }

    Map<RowKey, Row> getAll(List<RowKey> keys, Function<List<RowKey>, List<Row>> read) {
        Map<RowKey, Row> found = new HashMap<>();
        List<RowKey> unknown = new ArrayList<>();
        for (RowKey key : keys) {
            Optional<Row> row = isWorthRemembering(key) ? known.getIfPresent(key) : null;
            if (row == null) {
                unknown.add(key);
            } else if (row.isPresent()) {
                found.put(key, row.get());
            }
        }
        if (!unknown.isEmpty()) {
            long countBeforeRead = changeCount.get();
            read.apply(unknown).forEach(row -> found.put(row.key(), row));
            remember(unknown, found, countBeforeRead);
        }
        return found;
    }

    /** Call once the table has the changes. */
    synchronized void apply(List<RowChange> changes) {
        changeCount.incrementAndGet();
        for (RowChange change : changes) {
            RowKey key = isWorthRemembering(change.table(), change.sort()) ? change.key() : null;
            if (key != null && known.asMap().containsKey(key)) {
                known.asMap()
                        .computeIfPresent(key, (same, row) -> Optional.ofNullable(change.appliedTo(row.orElse(null))));
            }
        }
    }

    private synchronized void remember(List<RowKey> keys, Map<RowKey, Row> found, long countBeforeRead) {
        if (changeCount.get() == countBeforeRead) {
            keys.stream()
                    .filter(RememberedRows::isWorthRemembering)
                    .forEach(key -> known.put(key, Optional.ofNullable(found.get(key))));
        }
    }

    private static boolean isWorthRemembering(RowKey key) {
        return isWorthRemembering(key.table(), PackedSort.pack(key.sort()));
    }

    /** The visits themselves have long keys. They are many, and are not asked for twice. */
    private static boolean isWorthRemembering(Table table, byte[] packedSort) {
        return table == Table.CATALOGUES || (table == Table.VISITS && packedSort.length <= LONGEST_NAME_BYTES);
    }
}
