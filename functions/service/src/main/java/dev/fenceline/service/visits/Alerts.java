package dev.fenceline.service.visits;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.corrections.Evidence;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowCursor;
import dev.fenceline.service.stores.RowScan;
import dev.fenceline.service.stores.SortKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An index of each asset's dwells, crosses and speedings by fence, so that a correction publishes none of them twice. */
public final class Alerts {
    private static final Set<EventType> TYPES = Set.of(EventType.DWELL, EventType.CROSS, EventType.SPEEDING);

    private final RowStore rows;
    private final Duration retention;

    public Alerts(RowStore rows, Duration retention) {
        this.rows = rows;
        this.retention = retention;
    }

    public List<RowWrite> writesFor(Outbox outbox) {
        long evictAtMillis = outbox.arrivalMillis() + retention.toMillis();
        return outbox.events().stream()
                .map(StoredEvent::transition)
                .filter(transition -> TYPES.contains(transition.type()))
                .map(alert -> RowWrite.put(new Row(
                        key(outbox.key(), alert),
                        outbox.assetVersion(),
                        Binary.encode(out -> TransitionFormat.write(out, alert)),
                        evictAtMillis)))
                .toList();
    }

    /** The first few of each query are read side by side. */
    public List<Transition> within(AssetKey key, List<Evidence.AlertQuery> queries) {
        List<RowRange> ranges = queries.stream()
                .map(query -> {
                    String prefix = prefix(query.fenceId(), query.type());
                    return new RowRange(
                            Table.VISITS,
                            partition(key),
                            prefix + SortKeys.of(query.fromMillis()),
                            prefix + SortKeys.past(query.untilMillis()),
                            false);
                })
                .toList();
        List<List<Row>> first = rows.ranges(ranges, Limits.PAGE_ITEMS);
        List<Transition> alerts = new ArrayList<>();
        for (int i = 0; i < ranges.size(); i++) {
            List<Row> found = first.get(i);
            found.forEach(row -> alerts.add(decode(row)));
            if (found.size() == Limits.PAGE_ITEMS) {
                RowScan.forEach(
                        rows,
                        ranges.get(i).resumedAt(RowScan.position(found.get(found.size() - 1))),
                        row -> alerts.add(decode(row)));
            }
        }
        return alerts;
    }

    /** Deletes some of the rows that an erasure covers. Returns false if there were none. */
    public boolean eraseSome(AssetKey key, Erasure erasure, int maxRows) {
        List<RowWrite> deletions = RowCursor.stream(rows, RowRange.after(Table.VISITS, partition(key), null))
                .filter(row -> erasure.covers(decode(row)))
                .limit(maxRows)
                .map(row -> RowWrite.delete(row.key()))
                .toList();
        rows.writeAll(deletions);
        return !deletions.isEmpty();
    }

    private static Transition decode(Row row) {
        return Binary.decode("an alert", row.value(), TransitionFormat::read);
    }

    private static RowKey key(AssetKey key, Transition alert) {
        return new RowKey(
                Table.VISITS,
                partition(key),
                prefix(alert.fenceId(), alert.type()) + SortKeys.of(alert.timeMillis()) + alert.sequence());
    }

    private static String prefix(String fenceId, EventType type) {
        return Ids.derive(fenceId, type.name()).substring(0, 16);
    }

    private static String partition(AssetKey key) {
        return RowKey.partitionOf("alerts", key.owner(), key.asset());
    }
}
