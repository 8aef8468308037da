package dev.fenceline.service.history;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.keys.Visibility;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Past events. Each is stored by owner, by asset and by consumer, and pointed to by fence, so that no filter reads the whole history. */
public final class History {
    /** Part of the stored format. */
    private static final int CONSUMER_SHARDS = 4;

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
    private final EarlierEvents earlier;

    public History(RowStore rows, ServiceClock clock, Duration retention) {
        this.rows = rows;
        this.clock = clock;
        this.retention = retention;
        this.earlier = new EarlierEvents(rows, clock);
    }

    /** Must come before the outboxes' {@linkplain #writesFor writes}. */
    public void prepareFor(List<Outbox> outboxes) {
        earlier.note(outboxes);
    }

    /** When the outbox's events leave the history. */
    public long expiryMillisOf(Outbox outbox) {
        return outbox.arrivalMillis() + retention.toMillis();
    }

    public Duration retention() {
        return retention;
    }

    /** Those of an owner's events that are still stored. */
    public Map<EventAddress, StoredEvent> find(String owner, List<EventAddress> addresses) {
        Map<RowKey, EventAddress> byKey = new LinkedHashMap<>();
        addresses.forEach(address -> byKey.put(address.keyOf(owner), address));
        Map<EventAddress, StoredEvent> found = new HashMap<>();
        for (Row row : rows.getAll(List.copyOf(byKey.keySet()))) {
            found.put(requireNonNull(byKey.get(row.key())), StoredEvent.fromBytes(owner, row.value()));
        }
        return found;
    }

    /** The writes that record the outbox's events. Repeating them changes nothing. */
    public List<RowWrite> writesFor(Outbox outbox) {
        long evictAtMillis = expiryMillisOf(outbox);
        List<RowWrite> writes = new ArrayList<>();
        for (StoredEvent event : outbox.published()) {
            for (Row row : rowsOf(event, evictAtMillis)) {
                writes.add(RowWrite.put(row));
            }
        }
        return writes;
    }

    /** Rows whose values are events, in order of {@code occurred_at}, then of sequence. */
    public Page<Row> page(Visibility visibility, Filter filter, Paging paging) {
        long nowMillis = clock.nowMillis();
        return RowScan.page(
                rows,
                ranges(visibility, filter),
                paging,
                found -> withEvents(
                                visibility.owner(),
                                found.stream()
                                        .filter(row -> row.evictAtMillis() > nowMillis && mayMatch(filter, row))
                                        .toList())
                        .filter(row -> matches(visibility, filter, row))
                        .toList());
    }

    /** A time after which no earlier release has stored anything for the owner. */
    public long upgradedByMillis(String owner) {
        long untilMillis = earlier.untilMillis(owner);
        return untilMillis == 0 ? Long.MAX_VALUE : untilMillis;
    }

    /** An asset's events of some times, each time's in order of sequence. */
    public List<StoredEvent> occurredAt(AssetKey key, List<Long> timesMillis) {
        List<RowRange> ranges = timesMillis.stream()
                .map(millis -> new RowRange(
                        Table.EVENTS,
                        byAsset(key.owner(), key.asset()),
                        SortKeys.of(millis),
                        SortKeys.past(millis),
                        false))
                .toList();
        List<StoredEvent> events = new ArrayList<>();
        RowScan.forEach(
                rows, ranges, Limits.PAGE_ITEMS, row -> events.add(StoredEvent.fromBytes(key.owner(), row.value())));
        return events;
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
                        .map(event -> rowsOf(event, 0).stream()
                                .map(row -> RowWrite.delete(row.key()))
                                .toList())
                        .toList());
    }

    /** The first is the one by asset. */
    private static List<Row> rowsOf(StoredEvent event, long evictAtMillis) {
        String owner = event.key().owner();
        EventAddress address = EventAddress.of(event);
        String sort = address.sort();
        byte[] value = event.toBytes();
        List<Row> rows = new ArrayList<>();
        String assetsSort = event.predatesVisits() ? sort : address.when();
        rows.add(row(byAsset(owner, event.key().asset()), assetsSort, value, evictAtMillis));
        rows.add(row(address.partitionOf(owner), sort, value, evictAtMillis));
        if (event.isInFeed()) {
            for (String consumer : new LinkedHashSet<>(event.fence().consumers())) {
                rows.add(row(
                        byConsumer(owner, consumer, address.shard() % CONSUMER_SHARDS), sort, value, evictAtMillis));
            }
        }
        if (event.transition().hasFence()) {
            byte[] pointer =
                    new EventPointer(address.shard(), event.transition().type()).toBytes();
            rows.add(row(byFence(owner, event.transition().fenceId()), sort, pointer, evictAtMillis));
        }
        return rows;
    }

    private static Row row(String partition, String sort, byte[] value, long evictAtMillis) {
        return new Row(new RowKey(Table.EVENTS, partition, sort), 1, value, evictAtMillis);
    }

    /** Gives each pointer's row the event as its value. One whose event is not yet written, or is erased, is left out. */
    private Stream<Row> withEvents(String owner, List<Row> listed) {
        Map<RowKey, RowKey> pointersByTarget = new LinkedHashMap<>();
        for (Row row : listed) {
            EventPointer pointer = EventPointer.in(row);
            if (pointer != null) {
                pointersByTarget.put(pointer.target(owner, row), row.key());
            }
        }
        if (pointersByTarget.isEmpty()) {
            return listed.stream();
        }
        Map<RowKey, Row> followed = new HashMap<>();
        for (Row target : rows.getAll(List.copyOf(pointersByTarget.keySet()))) {
            RowKey key = requireNonNull(pointersByTarget.get(target.key()));
            followed.put(key, new Row(key, target.version(), target.value(), target.evictAtMillis()));
        }
        return listed.stream()
                .flatMap(row -> Stream.ofNullable(EventPointer.in(row) == null ? row : followed.get(row.key())));
    }

    /** Spares the reading of events of other types. */
    private static boolean mayMatch(Filter filter, Row row) {
        EventPointer pointer = EventPointer.in(row);
        return pointer == null || filter.type == null || filter.type == pointer.type();
    }

    private List<RowRange> ranges(Visibility visibility, Filter filter) {
        String owner = visibility.owner();
        String consumer = visibility.consumerToRead(filter.assetId != null || filter.fenceId != null);
        List<String> byOwner = Shards.all(EventAddress.KIND, owner);
        if (consumer != null) {
            List<RowRange> ranges = new ArrayList<>();
            for (int shard = 0; shard < CONSUMER_SHARDS; shard++) {
                ranges.add(range(byConsumer(owner, consumer, shard), filter, filter.untilMillis));
            }
            long untilMillis = Math.min(filter.untilMillis, earlier.untilMillis(owner));
            if (untilMillis > Math.max(0, filter.sinceMillis)) {
                byOwner.forEach(partition -> ranges.add(range(partition, filter, untilMillis)));
            }
            return ranges;
        }
        List<String> partitions = filter.assetId != null
                ? List.of(byAsset(owner, filter.assetId))
                : filter.fenceId != null ? List.of(byFence(owner, filter.fenceId)) : byOwner;
        return partitions.stream()
                .map(partition -> range(partition, filter, filter.untilMillis))
                .toList();
    }

    private static RowRange range(String partition, Filter filter, long untilMillis) {
        return new RowRange(
                Table.EVENTS, partition, SortKeys.of(filter.sinceMillis), SortKeys.of(untilMillis), filter.newestFirst);
    }

    private static boolean matches(Visibility visibility, Filter filter, Row row) {
        if (visibility.consumer() == null && filter.fenceId == null && filter.type == null) {
            return true;
        }
        StoredEvent event = StoredEvent.fromBytes(visibility.owner(), row.value());
        // Where the owner's rows are read for the sake of earlier events, the others come under their consumer as well.
        boolean isSecondCopy = visibility.consumer() != null
                && event.isInFeed()
                && row.key().partition().startsWith(EventAddress.KIND);
        return !isSecondCopy
                && visibility.selects(event.fence().consumers())
                && (filter.assetId == null || filter.assetId.equals(event.key().asset()))
                && (filter.fenceId == null
                        || filter.fenceId.equals(event.transition().fenceId()))
                && (filter.type == null || filter.type == event.transition().type());
    }

    private static String byConsumer(String owner, String consumer, int shard) {
        return RowKey.partitionOf("consumer" + shard, owner, consumer);
    }

    private static String byAsset(String owner, String assetId) {
        return RowKey.partitionOf("asset", owner, assetId);
    }

    private static String byFence(String owner, String fenceId) {
        return RowKey.partitionOf("fence", owner, fenceId);
    }
}
