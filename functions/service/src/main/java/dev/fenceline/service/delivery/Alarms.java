package dev.fenceline.service.delivery;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import dev.fenceline.service.subscriptions.Subscription;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/**
 * When the first of each line in the {@link WaitingLines} goes back into the queue. A subscription's alarms sort by the
 * release in which they were set, and then by time. So those that are due are one range, and a release, which only
 * counts up in the subscription, makes them all due. Thread-safe.
 */
public final class Alarms {
    /** Writes want many partitions, and every sweep reads them all. The count is part of the stored format. */
    private static final int SHARDS = 4;

    private static final int RUNG_AT_ONCE_PER_SHARD = 250;
    private static final String WATCH_LIST = "watched";

    /** Spares most alarms a write to the watch list, and covers a sender that is slow to write its alarm. */
    private static final long WATCH_MARGIN_MILLIS = 300_000;

    private static final int MAX_WATCHES_REMEMBERED = 10_000;

    /** A subscription that may have alarms, none of them later than {@code untilMillis}. */
    record Watch(String owner, String subscriptionId, long untilMillis) {
        private RowKey key() {
            return new RowKey(Table.DELIVERIES, WATCH_LIST, RowKey.partitionOf(owner, subscriptionId));
        }
    }

    private final RowStore rows;
    private final DeliveryQueue queue;
    private final Cache<RowKey, Long> watchedUntilMillis = Caffeine.newBuilder()
            .maximumSize(MAX_WATCHES_REMEMBERED)
            .executor(Runnable::run)
            .build();

    public Alarms(RowStore rows, DeliveryQueue queue) {
        this.rows = rows;
        this.queue = queue;
    }

    /**
     * Puts the subscription on the watch list, and returns the write that sets the alarm.
     *
     * @param version that of the delivery's row, so that a sweep does not delete an alarm that was set again
     */
    RowWrite prepare(Delivery waiting, long version) {
        watch(waiting.ticket(), waiting.round().nextAttemptAtMillis());
        return RowWrite.putUnlessNewer(new Row(keyOf(waiting), version, Json.bytes(waiting.ticket()), Row.KEEP));
    }

    void cancel(List<Delivery> waiting) {
        rows.writeAll(waiting.stream().map(Alarms::keyOf).map(RowWrite::delete).toList());
    }

    /** How many of the subscription's alarms are not yet due, up to a limit. */
    int countNotDue(String owner, Subscription subscription, long nowMillis, int limit) {
        String notYet = sortable(subscription.releases(), nowMillis + 1);
        List<RowRange> ranges = IntStream.range(0, SHARDS)
                .mapToObj(shard -> RowRange.after(Table.DELIVERIES, partition(owner, subscription.id(), shard), notYet))
                .toList();
        return Math.min(
                limit, rows.ranges(ranges, limit).stream().mapToInt(List::size).sum());
    }

    List<Watch> watches() {
        List<Watch> watches = new ArrayList<>();
        RowScan.forEach(rows, RowRange.after(Table.DELIVERIES, WATCH_LIST, null), row -> {
            List<String> names = Binary.decode("a watch", row.value(), in -> in.list(Unpacker::text));
            watches.add(new Watch(names.get(0), names.get(1), row.version()));
        });
        return watches;
    }

    /**
     * Queues some of the deliveries that are due, and returns how many. A watch that can have no more is ended.
     *
     * @param releases the subscription's count of them
     */
    int ring(Watch watch, int releases, long nowMillis) {
        List<Row> due = new ArrayList<>();
        String notYet = sortable(releases, nowMillis + 1);
        for (int shard = 0; shard < SHARDS; shard++) {
            String partition = partition(watch.owner, watch.subscriptionId, shard);
            due.addAll(
                    rows.range(new RowRange(Table.DELIVERIES, partition, null, notYet, false), RUNG_AT_ONCE_PER_SHARD));
        }
        queue.enqueue(due.stream()
                .map(row -> StoredJson.read(row.value(), DeliveryTicket.class).toRedrivenMessage())
                .toList());
        rows.writeAll(due.stream()
                .map(row -> RowWrite.deleteUnlessNewer(row.key(), row.version()))
                .toList());
        if (due.isEmpty() && nowMillis > watch.untilMillis + WATCH_MARGIN_MILLIS) {
            rows.write(RowWrite.deleteUnlessNewer(watch.key(), watch.untilMillis));
        }
        return due.size();
    }

    /** Has the sweep look at the ticket's subscription until after a time. */
    void watch(DeliveryTicket ticket, long dueMillis) {
        var watch = new Watch(ticket.owner(), ticket.subscriptionId(), dueMillis + WATCH_MARGIN_MILLIS);
        Long knownMillis = watchedUntilMillis.getIfPresent(watch.key());
        if (knownMillis == null || knownMillis < dueMillis) {
            byte[] names = Binary.encode(out -> out.list(List.of(watch.owner, watch.subscriptionId), Packer::text));
            rows.write(RowWrite.putUnlessNewer(new Row(watch.key(), watch.untilMillis, names, Row.KEEP)));
            watchedUntilMillis.put(watch.key(), watch.untilMillis);
        }
    }

    private static RowKey keyOf(Delivery waiting) {
        int shard = Math.floorMod(waiting.id().hashCode(), SHARDS);
        return new RowKey(
                Table.DELIVERIES,
                partition(waiting.owner(), waiting.subscriptionId(), shard),
                sortable(waiting.round().release(), waiting.round().nextAttemptAtMillis()) + waiting.id());
    }

    private static String partition(String owner, String subscriptionId, int shard) {
        return RowKey.partitionOf("alarms", owner, subscriptionId, Integer.toString(shard));
    }

    private static String sortable(int release, long millis) {
        return HexFormat.of().toHexDigits(release) + HexFormat.of().toHexDigits(millis);
    }
}
