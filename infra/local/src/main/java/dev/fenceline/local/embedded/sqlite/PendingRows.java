package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The changes of rows that are not yet in their tables, in the tables' order. Thread-safe. */
final class PendingRows {
    /** The objects that hold a change in memory. */
    private static final int OVERHEAD_BYTES = 240;

    private final Map<Table, Map<String, NavigableMap<String, RowChange>>> tables = new EnumMap<>(Table.class);
    private long bytes;

    /** A text that Java orders as SQLite orders the sort key, which is by its UTF-8. */
    static String comparable(String sort) {
        byte[] bytes = sort.getBytes(UTF_8);
        return bytes.length == sort.length() ? sort : new String(bytes, ISO_8859_1);
    }

    synchronized void add(List<RowChange> changes) {
        for (RowChange change : changes) {
            RowKey key = change.key();
            partitionsOf(key.table())
                    .computeIfAbsent(key.partition(), partition -> new TreeMap<>())
                    .compute(
                            comparable(key.sort()),
                            (sort, before) -> replacing(before, before == null ? change : before.then(change)));
        }
    }

    /** About how much memory they take. */
    synchronized long bytes() {
        return bytes;
    }

    synchronized @Nullable RowChange get(RowKey key) {
        Map<String, RowChange> partition = partitionsOf(key.table()).get(key.partition());
        return partition == null ? null : partition.get(comparable(key.sort()));
    }

    /** The first changes of a range in its direction, up to the one that puts the last of so many rows. */
    synchronized List<RowChange> first(RowRange range, int rows) {
        NavigableMap<String, RowChange> within = partitionsOf(range.table()).get(range.partition());
        String after = comparable(requireNonNullElse(range.after(), ""));
        String before = range.before() == null ? null : comparable(range.before());
        if (within == null || (before != null && after.compareTo(before) >= 0)) {
            return List.of();
        }
        within = before == null ? within.tailMap(after, false) : within.subMap(after, false, before, false);
        List<RowChange> first = new ArrayList<>();
        Iterator<RowChange> each =
                (range.descending() ? within.descendingMap() : within).values().iterator();
        for (int puts = 0; puts < rows && each.hasNext(); ) {
            RowChange change = each.next();
            first.add(change);
            puts += change.row() == null ? 0 : 1;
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
            RowKey key = change.key();
            partitionsOf(key.table()).computeIfPresent(key.partition(), (name, partition) -> {
                partition.computeIfPresent(
                        comparable(key.sort()),
                        (sort, pending) -> pending == change ? replacing(pending, null) : pending);
                return partition.isEmpty() ? null : partition;
            });
        }
    }

    private @Nullable RowChange replacing(@Nullable RowChange before, @Nullable RowChange after) {
        bytes += bytesOf(after) - bytesOf(before);
        return after;
    }

    private static int bytesOf(@Nullable RowChange change) {
        if (change == null) {
            return 0;
        }
        Row row = change.row();
        RowKey key = change.key();
        return OVERHEAD_BYTES + key.partition().length() + key.sort().length() + (row == null ? 0 : row.value().length);
    }

    private Map<String, NavigableMap<String, RowChange>> partitionsOf(Table table) {
        return tables.computeIfAbsent(table, unused -> new HashMap<>());
    }
}
