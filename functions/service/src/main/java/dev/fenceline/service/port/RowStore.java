package dev.fenceline.service.port;

import java.util.List;
import java.util.Optional;

/** Sorted documents. Reads are consistent, and any method may throw {@link StoreUnavailableException}. An empty list makes no request. */
public interface RowStore {
    Optional<Row> get(RowKey key);

    /** Those of the rows that exist, in any order. Keys are distinct and of one table. */
    List<Row> getAll(List<RowKey> keys);

    /** The first rows of the range. Fewer than {@code limit} means the end. */
    List<Row> range(RowRange range, int limit);

    /** {@link #range} of each, by position. A remote store reads them side by side. */
    default List<List<Row>> ranges(List<RowRange> ranges, int limitEach) {
        return ranges.stream().map(range -> range(range, limitEach)).toList();
    }

    /** Applies writes to distinct keys, each on its own and in any order, and tells by position whether its condition held. */
    List<Boolean> writeAll(List<RowWrite> writes);

    /** As {@link #writeAll}, for a caller that does not ask which conditions held. A store may then test them later. */
    default void applyAll(List<RowWrite> writes) {
        writeAll(writes);
    }

    /** Asks a store that keeps deleted rows in its own files to overwrite them soon. Called after an erasure. */
    default void overwriteDeleted() {}

    /** Whether one partition takes only so many writes, so that a busy list should be spread over several. */
    default boolean limitsEachPartition() {
        return true;
    }

    default boolean write(RowWrite write) {
        return writeAll(List.of(write)).get(0);
    }
}
