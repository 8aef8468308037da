package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The changes of rows that are not yet in their tables. Thread-safe. */
final class PendingRows {
    /** The objects that hold a change in memory, and a partition. */
    private static final int CHANGE_BYTES = 112;

    private static final int PARTITION_BYTES = 176;

    /**
     * Most partitions are read only to be filed. Sorting their changes then, all at once, spares each write a walk
     * through memory that the processor has not cached.
     */
    private final class Partition {
        private final String name;
        private final List<RowChange> arrivals = new ArrayList<>(2);
        private @Nullable NavigableMap<byte[], RowChange> sorted;

        Partition(String name) {
            this.name = name;
            bytes += PARTITION_BYTES + name.length();
        }

        NavigableMap<byte[], RowChange> sorted() {
            if (sorted == null) {
                sorted = new TreeMap<>(Arrays::compareUnsigned);
            }
            for (RowChange arrival : arrivals) {
                sorted.merge(arrival.sort(), arrival, this::joined);
            }
            arrivals.clear();
            return sorted;
        }

        private RowChange joined(RowChange before, RowChange next) {
            RowChange both = before.then(next);
            bytes += bytesOf(both) - bytesOf(before) - bytesOf(next);
            return both;
        }
    }

    private final Map<Table, Map<String, Partition>> tables = new EnumMap<>(Table.class);
    private long bytes;

    synchronized void add(List<RowChange> changes) {
        for (RowChange change : changes) {
            Partition partition = partitionsOf(change.table()).computeIfAbsent(change.partition(), Partition::new);
            partition.arrivals.add(change.sharing(partition.name));
            bytes += bytesOf(change);
        }
    }

    /** About how much memory they take. */
    synchronized long bytes() {
        return bytes;
    }

    /** By position. */
    synchronized List<@Nullable RowChange> getAll(List<RowKey> keys) {
        List<@Nullable RowChange> found = new ArrayList<>(keys.size());
        for (RowKey key : keys) {
            Partition partition = partitionsOf(key.table()).get(key.partition());
            found.add(partition == null ? null : partition.sorted().get(PackedSort.pack(key.sort())));
        }
        return found;
    }

    /** The first changes of a range in its direction, up to the one that puts the last of so many rows. */
    synchronized List<RowChange> first(RowRange range, int rows) {
        Partition partition = partitionsOf(range.table()).get(range.partition());
        if (partition == null) {
            return List.of();
        }
        byte[] after = PackedSort.pack(requireNonNullElse(range.after(), ""));
        byte[] before = range.before() == null ? PackedSort.pastAll() : PackedSort.pack(range.before());
        if (Arrays.compareUnsigned(after, before) >= 0) {
            return List.of();
        }
        NavigableMap<byte[], RowChange> within = partition.sorted().subMap(after, false, before, false);
        List<RowChange> first = new ArrayList<>();
        Iterator<RowChange> each =
                (range.descending() ? within.descendingMap() : within).values().iterator();
        for (int puts = 0; puts < rows && each.hasNext(); ) {
            RowChange change = each.next();
            first.add(change);
            puts += change.value() == null ? 0 : 1;
        }
        return first;
    }

    /** In any order. */
    synchronized List<String> partitions(Table table) {
        return new ArrayList<>(partitionsOf(table).keySet());
    }

    /** Takes out those that no later change has joined. */
    @SuppressWarnings("ReferenceEquality") // A later change may look the same as the one that was stored.
    synchronized void remove(List<RowChange> stored) {
        for (RowChange change : stored) {
            Map<String, Partition> partitions = partitionsOf(change.table());
            NavigableMap<byte[], RowChange> sorted =
                    requireNonNull(partitions.get(change.partition())).sorted();
            RowChange pending = requireNonNull(sorted.remove(change.sort()));
            if (pending == change) {
                bytes -= bytesOf(change);
            } else {
                sorted.put(pending.sort(), pending);
            }
            if (sorted.isEmpty()) {
                partitions.remove(change.partition());
                bytes -= PARTITION_BYTES + change.partition().length();
            }
        }
    }

    private static int bytesOf(RowChange change) {
        byte[] value = change.value();
        return CHANGE_BYTES + change.sort().length + (value == null ? 0 : value.length);
    }

    private Map<String, Partition> partitionsOf(Table table) {
        return tables.computeIfAbsent(table, unused -> new HashMap<>());
    }
}
