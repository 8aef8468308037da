package dev.fenceline.service.testing;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Rows in sorted maps. */
public final class MemoryRows implements RowStore {
    private record Partition(Table table, String name) {}

    private final Map<Partition, NavigableMap<String, Row>> partitions = new HashMap<>();

    @Override
    public synchronized Optional<Row> get(RowKey key) {
        return Optional.ofNullable(partition(key.table(), key.partition()).get(key.sort()));
    }

    @Override
    public synchronized List<Row> getAll(List<RowKey> keys) {
        return keys.stream().flatMap(key -> get(key).stream()).toList();
    }

    @Override
    public synchronized List<Row> range(RowRange range, int limit) {
        NavigableMap<String, Row> rows = partition(range.table(), range.partition());
        if (range.after() != null
                && range.before() != null
                && Utf8Order.ORDER.compare(range.after(), range.before()) >= 0) {
            return List.of();
        }
        rows = range.after() == null ? rows : rows.tailMap(range.after(), false);
        rows = range.before() == null ? rows : rows.headMap(range.before(), false);
        return (range.descending() ? rows.descendingMap() : rows)
                .values().stream().limit(limit).toList();
    }

    @Override
    public synchronized List<Boolean> writeAll(List<RowWrite> writes) {
        return writes.stream().map(this::apply).toList();
    }

    /** Every stored value of a table. */
    public synchronized List<byte[]> values(Table table) {
        return values(table, partition -> true);
    }

    /** Leaves out the feeds' pointers and the note of earlier events, which are the owner's and name no asset. */
    public synchronized List<byte[]> valuesOfAssets(Table table) {
        return values(table, partition -> !partition.startsWith("feed") && !partition.startsWith("earlier"));
    }

    private List<byte[]> values(Table table, Predicate<String> isWanted) {
        return partitions.entrySet().stream()
                .filter(each -> each.getKey().table == table && isWanted.test(each.getKey().name))
                .flatMap(each -> each.getValue().values().stream())
                .map(Row::value)
                .toList();
    }

    private boolean apply(RowWrite write) {
        NavigableMap<String, Row> rows =
                partition(write.key().table(), write.key().partition());
        Row stored = rows.get(write.key().sort());
        boolean holds = write.holdsOver(stored == null ? null : stored.version());
        if (holds) {
            rows.compute(write.key().sort(), (sort, old) -> write.row());
        }
        return holds;
    }

    private NavigableMap<String, Row> partition(Table table, String name) {
        return partitions.computeIfAbsent(new Partition(table, name), key -> new TreeMap<>(Utf8Order.ORDER));
    }
}
