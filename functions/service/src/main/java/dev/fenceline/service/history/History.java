package dev.fenceline.service.history;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import dev.fenceline.service.stores.Shards;
import dev.fenceline.service.stores.SortKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Past events. Each is stored three times, by owner, by asset and by fence, so that no filter reads the whole history. */
public final class History {
    /** Of an event's id, enough to tell apart the assets that share a time and a sequence. */
    private static final int SORTED_ID_CHARACTERS = 20;

    /** {@code sinceMillis} is included and {@code untilMillis} is not. */
    public record Filter(
            @Nullable String assetId,
            @Nullable String fenceId,
            @Nullable EventType type,
            long sinceMillis,
            long untilMillis,
            boolean newestFirst) {}

    private final RowStore rows;
    private final ServiceClock clock;
    private final Duration retention;

    public History(RowStore rows, ServiceClock clock, Duration retention) {
        this.rows = rows;
        this.clock = clock;
        this.retention = retention;
    }

    /** The writes that record the outbox's events. Repeating them changes nothing. */
    public List<RowWrite> writesFor(Outbox outbox) {
        long evictAtMillis = outbox.arrivalMillis() + retention.toMillis();
        List<RowWrite> writes = new ArrayList<>();
        for (StoredEvent event : outbox.published()) {
            byte[] value = event.toBytes();
            keysOf(event).forEach(key -> writes.add(RowWrite.put(new Row(key, 1, value, evictAtMillis))));
        }
        return writes;
    }

    /** Rows whose values are events, in order of {@code occurred_at}, then of sequence. */
    public Page<Row> page(String owner, Filter filter, Paging paging) {
        List<RowRange> ranges = partitions(owner, filter).stream()
                .map(partition -> new RowRange(
                        Table.EVENTS,
                        partition,
                        SortKeys.of(filter.sinceMillis),
                        SortKeys.of(filter.untilMillis),
                        filter.newestFirst))
                .toList();
        long nowMillis = clock.nowMillis();
        return RowScan.page(
                rows,
                ranges,
                paging,
                found -> found.stream()
                        .filter(row -> row.evictAtMillis() > nowMillis && matches(filter, owner, row))
                        .toList());
    }

    /** Those that an erasure covers, of a page of the asset's events. */
    public Page<StoredEvent> coveredBy(AssetKey key, Erasure erasure, Paging paging) {
        Page<Row> page = RowScan.partition(rows, Table.EVENTS, byAsset(key.owner(), key.asset()), paging);
        return new Page<>(
                page.items().stream()
                        .map(row -> StoredEvent.fromBytes(key.owner(), row.value()))
                        .filter(event -> erasure.covers(event.transition()))
                        .toList(),
                page.next());
    }

    public void erase(List<StoredEvent> events) {
        Erasures.deleteIndexLast(
                rows,
                events.stream()
                        .map(event ->
                                keysOf(event).stream().map(RowWrite::delete).toList())
                        .toList());
    }

    /** The first is the one by asset. */
    private static List<RowKey> keysOf(StoredEvent event) {
        Transition transition = event.transition();
        String owner = event.key().owner();
        String id = event.id();
        String when = SortKeys.of(transition.timeMillis()) + SortKeys.of(transition.sequence());
        String sort = when + (event.predatesVisits() ? id : id.substring(0, SORTED_ID_CHARACTERS));
        List<RowKey> keys = new ArrayList<>(3);
        keys.add(new RowKey(Table.EVENTS, byAsset(owner, event.key().asset()), event.predatesVisits() ? sort : when));
        keys.add(new RowKey(
                Table.EVENTS,
                event.predatesVisits() ? Shards.ofVersionOne("owner", owner, id) : Shards.of("owner", owner, id),
                sort));
        if (transition.hasFence()) {
            keys.add(new RowKey(Table.EVENTS, byFence(owner, transition.fenceId()), sort));
        }
        return keys;
    }

    private static List<String> partitions(String owner, Filter filter) {
        if (filter.assetId != null) {
            return List.of(byAsset(owner, filter.assetId));
        }
        return filter.fenceId != null ? List.of(byFence(owner, filter.fenceId)) : Shards.all("owner", owner);
    }

    private static boolean matches(Filter filter, String owner, Row row) {
        if (filter.fenceId == null && filter.type == null) {
            return true;
        }
        Transition event = StoredEvent.fromBytes(owner, row.value()).transition();
        return (filter.fenceId == null || filter.fenceId.equals(event.fenceId()))
                && (filter.type == null || filter.type == event.type());
    }

    private static String byAsset(String owner, String assetId) {
        return RowKey.partitionOf("asset", owner, assetId);
    }

    private static String byFence(String owner, String fenceId) {
        return RowKey.partitionOf("fence", owner, fenceId);
    }
}
