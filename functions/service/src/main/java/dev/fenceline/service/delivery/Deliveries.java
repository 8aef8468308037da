package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowScan;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Shards;
import dev.fenceline.service.port.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stored deliveries, and the index of those that failed. An index row is written before its delivery fails and removed
 * after it is reopened, so a crash can leave a spare one, which readers skip, but never a missing one.
 */
public final class Deliveries {
    /** However short the history, a delivery outlives its message in the queue. */
    private static final Duration MIN_RETENTION = Duration.ofDays(15);

    /** A delivery as read, with the version that a change must replace. */
    public record Stored(Delivery delivery, long version) {}

    private final Backend backend;

    public Deliveries(Backend backend) {
        this.backend = backend;
    }

    public RowWrite creation(Delivery delivery) {
        return RowWrite.create(row(delivery, 1));
    }

    public Optional<Stored> find(String owner, String id) {
        return backend.rows().get(key(owner, id)).map(Deliveries::decode);
    }

    /** Returns false if the delivery has changed since it was read. */
    public boolean replace(Stored before, Delivery after) {
        if (after.status() == Delivery.Status.FAILED) {

            backend.rows()
                    .write(RowWrite.putUnlessNewer(new Row(
                            failedKey(after),
                            after.replays(),
                            after.subscriptionId().getBytes(UTF_8),
                            evictAtMillis())));
        }
        return backend.rows().write(RowWrite.advance(row(after, before.version + 1)));
    }

    /** Makes finished deliveries pending as their next replay, unless they have changed since they were read. */
    public void reopen(List<Stored> finished) {
        long nowMillis = backend.clock().nowMillis();
        List<Boolean> reopened = backend.rows()
                .writeAll(finished.stream()
                        .map(each -> RowWrite.advance(
                                row(each.delivery.reopened(each.delivery.replays() + 1, nowMillis), each.version + 1)))
                        .toList());
        backend.rows()
                .writeAll(IntStream.range(0, finished.size())
                        .filter(reopened::get)
                        .mapToObj(i -> finished.get(i).delivery)
                        .map(delivery -> RowWrite.deleteUnlessNewer(failedKey(delivery), delivery.replays()))
                        .toList());
    }

    /** Queues first: if the rest is cut short, the sender reopens each delivery when its ticket comes. */
    public void replay(List<Stored> finished) {
        backend.queue()
                .enqueue(finished.stream()
                        .map(each -> each.delivery
                                .ticket(each.delivery.replays() + 1)
                                .toMessage())
                        .toList());
        reopen(finished);
    }

    public Page<Stored> page(
            String owner,
            Delivery.@Nullable Status status,
            @Nullable String subscriptionId,
            boolean newestFirst,
            Paging paging) {
        boolean failedOnly = status == Delivery.Status.FAILED;
        List<RowRange> ranges = Shards.all(failedOnly ? "failed" : "all", owner).stream()
                .map(partition -> new RowRange(Table.DELIVERIES, partition, null, null, newestFirst))
                .toList();
        long nowMillis = backend.clock().nowMillis();
        UnaryOperator<List<Row>> keep = rows -> {
            List<Row> candidates = failedOnly ? indexed(owner, subscriptionId, rows) : rows;
            return candidates.stream()
                    .filter(row ->
                            matches(decode(row).delivery, status, subscriptionId) && row.evictAtMillis() > nowMillis)
                    .toList();
        };
        return RowScan.page(backend.rows(), ranges, paging, keep).map(Deliveries::decode);
    }

    private static boolean matches(
            Delivery delivery, Delivery.@Nullable Status status, @Nullable String subscriptionId) {
        return (status == null || status == delivery.status())
                && (subscriptionId == null || subscriptionId.equals(delivery.subscriptionId()));
    }

    /** The deliveries that index rows stand for, in the same order. */
    private List<Row> indexed(String owner, @Nullable String subscriptionId, List<Row> index) {
        List<RowKey> keys = index.stream()
                .filter(row -> subscriptionId == null || subscriptionId.equals(new String(row.value(), UTF_8)))
                .map(row -> key(owner, row.key().sort()))
                .toList();
        Map<RowKey, Row> found = backend.rows().getAll(keys).stream().collect(Collectors.toMap(Row::key, row -> row));
        return keys.stream()
                .filter(found::containsKey)
                .map(key -> requireNonNull(found.get(key)))
                .toList();
    }

    private Row row(Delivery delivery, long version) {
        return new Row(key(delivery.owner(), delivery.id()), version, Json.bytes(delivery), evictAtMillis());
    }

    private long evictAtMillis() {
        return backend.clock().nowMillis()
                + Math.max(backend.settings().historyRetention().toMillis(), MIN_RETENTION.toMillis());
    }

    private static Stored decode(Row row) {
        return new Stored(StoredJson.read(row.value(), Delivery.class), row.version());
    }

    private static RowKey key(String owner, String id) {
        return new RowKey(Table.DELIVERIES, Shards.of("all", owner, id), id);
    }

    private static RowKey failedKey(Delivery delivery) {
        return new RowKey(Table.DELIVERIES, Shards.of("failed", delivery.owner(), delivery.id()), delivery.id());
    }
}
