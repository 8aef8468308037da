package dev.fenceline.service.ledger;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.Outbox;
import dev.fenceline.service.codec.StoredEvent;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowScan;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Shards;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Past events. Each is stored three times, by owner, by asset and by fence, so that no filter reads the whole history. */
public final class History {
    private static final long LAST_SORTABLE_MILLIS = 9_999_999_999_999L;

    /** {@code sinceMillis} is included and {@code untilMillis} is not. */
    public record Filter(
            @Nullable String assetId,
            @Nullable String fenceId,
            @Nullable EventType type,
            long sinceMillis,
            long untilMillis,
            boolean newestFirst) {}

    private final Backend backend;

    public History(Backend backend) {
        this.backend = backend;
    }

    /** The writes that record the outbox's events. Repeating them changes nothing. */
    public List<RowWrite> writesFor(Outbox outbox) {
        long evictAtMillis =
                outbox.arrivalMillis() + backend.settings().historyRetention().toMillis();
        List<RowWrite> writes = new ArrayList<>();
        for (StoredEvent event : outbox.published()) {
            Transition transition = event.transition();
            String sort = sortable(transition.timeMillis()) + sortable(transition.sequence()) + event.id();
            String owner = outbox.key().owner();
            for (String partition : List.of(
                    Shards.of("owner", owner, event.id()),
                    byAsset(owner, outbox.key().asset()),
                    byFence(owner, transition.fenceId()))) {
                writes.add(RowWrite.put(
                        new Row(new RowKey(Table.EVENTS, partition, sort), 1, event.toBytes(), evictAtMillis)));
            }
        }
        return writes;
    }

    /** Rows whose values are events, in order of {@code occurred_at}, then of sequence. */
    public Page<Row> page(String owner, Filter filter, Paging paging) {
        List<String> partitions = filter.assetId != null
                ? List.of(byAsset(owner, filter.assetId))
                : filter.fenceId != null ? List.of(byFence(owner, filter.fenceId)) : Shards.all("owner", owner);
        List<RowRange> ranges = partitions.stream()
                .map(partition -> new RowRange(
                        Table.EVENTS,
                        partition,
                        sortable(filter.sinceMillis),
                        sortable(filter.untilMillis),
                        filter.newestFirst))
                .toList();
        long nowMillis = backend.clock().nowMillis();
        return RowScan.page(
                backend.rows(),
                ranges,
                paging,
                rows -> rows.stream()
                        .filter(row -> row.evictAtMillis() > nowMillis && matches(filter, row))
                        .toList());
    }

    private static boolean matches(Filter filter, Row row) {
        Transition event = StoredEvent.fromBytes("", row.value()).transition();
        return (filter.fenceId == null || filter.fenceId.equals(event.fenceId()))
                && (filter.type == null || filter.type == event.type());
    }

    private static String sortable(long millis) {
        String digits = Long.toString(Math.max(0, Math.min(millis, LAST_SORTABLE_MILLIS)));
        return "0".repeat(13 - digits.length()) + digits;
    }

    private static String byAsset(String owner, String assetId) {
        return RowKey.partitionOf("asset", owner, assetId);
    }

    private static String byFence(String owner, String fenceId) {
        return RowKey.partitionOf("fence", owner, fenceId);
    }
}
