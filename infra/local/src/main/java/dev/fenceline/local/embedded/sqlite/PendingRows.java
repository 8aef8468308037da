package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.Comparator;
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
    /** The order of UTF-8, in which a character of two {@code char}s comes after all others. */
    static final Comparator<String> SORT_ORDER = (one, other) -> {
        int length = Math.min(one.length(), other.length());
        for (int i = 0; i < length; i++) {
            if (one.charAt(i) != other.charAt(i)) {
                return one.codePointAt(i) - other.codePointAt(i);
            }
        }
        return one.length() - other.length();
    };

    private final Map<Table, Map<String, NavigableMap<String, RowChange>>> tables = new EnumMap<>(Table.class);

    synchronized void add(List<RowChange> changes) {
        for (RowChange change : changes) {
            RowKey key = change.key();
            partitionsOf(key.table())
                    .computeIfAbsent(key.partition(), partition -> new TreeMap<>(SORT_ORDER))
                    .merge(key.sort(), change, RowChange::then);
        }
    }

    synchronized @Nullable RowChange get(RowKey key) {
        Map<String, RowChange> partition = partitionsOf(key.table()).get(key.partition());
        return partition == null ? null : partition.get(key.sort());
    }

    /** The first changes of a range in its direction, up to the one that puts the last of so many rows. */
    synchronized List<RowChange> first(RowRange range, int rows) {
        NavigableMap<String, RowChange> within = partitionsOf(range.table()).get(range.partition());
        String after = requireNonNullElse(range.after(), "");
        String before = range.before();
        if (within == null || (before != null && SORT_ORDER.compare(after, before) >= 0)) {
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
                partition.computeIfPresent(key.sort(), (sort, pending) -> pending == change ? null : pending);
                return partition.isEmpty() ? null : partition;
            });
        }
    }

    private Map<String, NavigableMap<String, RowChange>> partitionsOf(Table table) {
        return tables.computeIfAbsent(table, unused -> new HashMap<>());
    }
}
