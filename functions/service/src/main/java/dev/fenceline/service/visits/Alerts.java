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
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import dev.fenceline.service.stores.SortKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
        List<RowWrite> writes = new ArrayList<>();
        for (StoredEvent event : outbox.events()) {
            Transition alert = event.transition();
            if (TYPES.contains(alert.type())) {
                byte[] value = Binary.encode(out -> TransitionFormat.write(out, alert));
                writes.add(
                        RowWrite.put(new Row(key(outbox.key(), alert), outbox.assetVersion(), value, evictAtMillis)));
            }
        }
        return writes;
    }

    /** The queries are read side by side. */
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
        List<Transition> alerts = new ArrayList<>();
        RowScan.forEach(rows, ranges, Limits.PAGE_ITEMS, row -> alerts.add(decode(row)));
        return alerts;
    }

    /** Deletes what an erasure covers of a page of the asset's rows. Returns where the next page starts, if there is one. */
    public @Nullable String eraseSome(AssetKey key, Erasure erasure, Paging paging) {
        return RowScan.deleteFromPage(rows, Table.VISITS, partition(key), paging, row -> erasure.covers(decode(row)));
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
