package dev.fenceline.local.embedded.sqlite;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Remembers the last key of each partition of the table of deliveries. Before a first attempt the sender looks for a row
 * that would sort after all filed ones, and for a line that is nearly always empty, and neither then needs the table.
 * Thread-safe.
 */
final class PartitionEnds {
    private static final int BYTES_PER_PARTITION = 256;

    private final RowTables tables;
    private final Cache<String, Optional<byte[]>> lastSorts;

    PartitionEnds(RowTables tables, long maxBytes) {
        this.tables = tables;
        lastSorts = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(maxBytes / BYTES_PER_PARTITION)
                .build();
    }

    /** False if the table is known to have no row at this key or after it. */
    boolean reaches(RowKey key) {
        return key.table() != Table.DELIVERIES
                || lastSorts
                        .get(key.partition(), this::lastSortOf)
                        .filter(last -> Arrays.compareUnsigned(last, PackedSort.pack(key.sort())) >= 0)
                        .isPresent();
    }

    /** Call once the table has the changes. */
    void forget(List<RowChange> changes) {
        for (RowChange change : changes) {
            if (change.table() == Table.DELIVERIES) {
                // Unlike a plain removal, this is sure to wait for a reading that is under way.
                lastSorts.asMap().compute(change.partition(), (partition, last) -> null);
            }
        }
    }

    private Optional<byte[]> lastSortOf(String partition) {
        return tables.range(new RowRange(Table.DELIVERIES, partition, null, null, true), 1).stream()
                .map(row -> PackedSort.pack(row.key().sort()))
                .findFirst();
    }
}
