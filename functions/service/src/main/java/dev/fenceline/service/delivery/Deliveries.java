package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.stores.RowScan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Stored deliveries, with an index of those that failed, and one by asset of those that outlive their event in the
 * history. An index row is written before it is needed and removed after, so a crash can leave a spare one, which
 * readers skip, but never a missing one. A change replaces only the version that was read, so it never brings back a
 * delivery that was erased. A first write looks for an erasure afterwards, so one side or the other deletes it.
 */
public final class Deliveries {
    /** However short the history, a pending delivery outlives its message in the queue, and a failed one can be replayed. */
    private static final long MIN_RETENTION_MILLIS = Duration.ofDays(15).toMillis();

    /** A delivery as read, with the version that a change must replace. */
    public record Stored(Delivery delivery, long version, long evictAtMillis) {
        /** False while only its message holds it. */
        boolean hasRow() {
            return version > 0;
        }
    }

    record Change(Stored before, Delivery after) {}

    private final RowStore rows;
    private final WaitingLines lines;
    private final Erasures erasures;
    private final ServiceClock clock;
    private final Duration historyRetention;

    public Deliveries(RowStore rows, WaitingLines lines, ServiceClock clock, Duration historyRetention) {
        this.rows = rows;
        this.lines = lines;
        this.erasures = new Erasures(rows);
        this.clock = clock;
        this.historyRetention = historyRetention;
    }

    public DeliveryEraser eraser() {
        return new DeliveryEraser(rows, lines, this);
    }

    public DeliveryLists lists() {
        return new DeliveryLists(rows, this);
    }

    public Optional<Stored> find(String owner, String id) {
        return rows.get(DeliveryKeys.delivery(owner, id)).filter(this::isKept).map(row -> decode(owner, row));
    }

    /** Those that exist, in the order of their ids. */
    List<Stored> findAll(String owner, List<String> ids) {
        return rowsOf(owner, ids).stream().map(row -> decode(owner, row)).toList();
    }

    /** A delivery that has no row, as its first change must find it. */
    Stored unwritten(Delivery carried) {
        return new Stored(carried, 0, carried.arrivalMillis() + historyRetention.toMillis());
    }

    /**
     * What a message stands for: the row if there is one, or else the delivery that it carries. Nothing is left once that
     * has expired or its asset is erased, and this deletes whatever a crash left of an erased one.
     */
    Optional<Stored> findQueued(DeliveryMessage message) {
        DeliveryTicket ticket = message.ticket();
        Optional<Row> row = rows.get(DeliveryKeys.delivery(ticket.owner(), ticket.deliveryId()));
        Optional<Stored> found = row.map(each -> decode(ticket.owner(), each))
                .or(() -> Optional.ofNullable(message.carried()).map(this::unwritten));
        Delivery delivery = found.map(Stored::delivery).orElse(null);
        if (delivery != null && isErased(List.of(delivery)).test(delivery)) {
            eraser().eraseWhole(delivery);
            return Optional.empty();
        }
        return row.isEmpty() || isKept(row.get()) ? found : Optional.empty();
    }

    /** Tells which of these have no row, and are not erased. */
    Predicate<Delivery> isUnwritten(List<Delivery> carried) {
        Set<RowKey> written = rows
                .getAll(carried.stream().map(Deliveries::keyOf).distinct().toList())
                .stream()
                .map(Row::key)
                .collect(Collectors.toSet());
        return isErased(carried).negate().and(each -> written.isEmpty() || !written.contains(keyOf(each)));
    }

    /** Returns false if the delivery has changed since it was read. */
    boolean replace(Stored before, Delivery after) {
        return replaceAll(List.of(new Change(before, after))).get(0);
    }

    /** Tells by position which were made. */
    List<Boolean> replaceAll(List<Change> changes) {
        List<RowWrite> indexWrites = new ArrayList<>();
        List<RowWrite> writes = new ArrayList<>();
        for (Change change : changes) {
            Delivery after = change.after;
            long evictAtMillis = evictAtMillis(change);
            if (evictAtMillis > change.before.evictAtMillis) {
                RowKey key = DeliveryKeys.byAsset(after.event().key(), after.id());
                indexWrites.add(RowWrite.putUnlessNewer(new Row(key, evictAtMillis, new byte[0], evictAtMillis)));
            }
            if (after.status() == Delivery.Status.FAILED) {
                RowKey key = DeliveryKeys.failure(after.owner(), after.id());
                byte[] subscriptionId = after.subscriptionId().getBytes(UTF_8);
                indexWrites.add(
                        RowWrite.putUnlessNewer(new Row(key, after.round().replay(), subscriptionId, evictAtMillis)));
            }
            writes.add(RowWrite.advance(
                    new Row(keyOf(after), change.before.version + 1, DeliveryFormat.toBytes(after), evictAtMillis)));
        }
        rows.writeAll(indexWrites);
        List<Boolean> made = new ArrayList<>(rows.writeAll(writes));
        Predicate<Delivery> isErased = isErased(changes.stream()
                .filter(change -> !change.before.hasRow())
                .map(Change::after)
                .toList());
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            if (!change.before.hasRow() && isErased.test(change.after)) {
                eraser().eraseWhole(change.after);
                made.set(i, false);
            } else if (change.before.hasRow() && !made.get(i)) {
                unindexIfErased(change.after);
            }
        }
        return made;
    }

    /** Takes those that finish out of their lines, wakes no other, and returns them. */
    List<Delivery> replaceInLines(List<Change> changes) {
        List<Boolean> made = replaceAll(changes);
        List<Delivery> ended = IntStream.range(0, changes.size())
                .filter(made::get)
                .mapToObj(i -> changes.get(i).after)
                .filter(each -> !each.isPending())
                .toList();
        lines.remove(ended.stream().map(Delivery::ticket).toList());
        return ended;
    }

    /** Makes finished deliveries pending as their next replay, unless they have changed since they were read. */
    void reopen(List<Stored> finished) {
        long nowMillis = clock.nowMillis();
        takeOffFailedList(finished, each -> each.reopened(nowMillis));
    }

    /** Returns how many had not changed since they were read, and so are dismissed. */
    int dismiss(List<Stored> failed) {
        return takeOffFailedList(failed, each -> each.finished(Delivery.Status.DISMISSED, each.error()));
    }

    private int takeOffFailedList(List<Stored> finished, UnaryOperator<Delivery> change) {
        List<Boolean> made = replaceAll(finished.stream()
                .map(each -> new Change(each, change.apply(each.delivery)))
                .toList());
        List<RowWrite> unindexed = IntStream.range(0, finished.size())
                .filter(made::get)
                .mapToObj(i -> finished.get(i).delivery)
                .map(each -> RowWrite.deleteUnlessNewer(
                        DeliveryKeys.failure(each.owner(), each.id()),
                        each.round().replay()))
                .toList();
        rows.writeAll(unindexed);
        return unindexed.size();
    }

    Predicate<Delivery> isErased(List<Delivery> among) {
        Map<AssetKey, Erasures.Done> latest =
                erasures.of(among.stream().map(each -> each.event().key()).toList());
        return delivery -> {
            Erasures.Done done = latest.get(delivery.event().key());
            return done != null && done.covers(delivery.event(), delivery.arrivalMillis());
        };
    }

    private static RowKey keyOf(Delivery delivery) {
        return DeliveryKeys.delivery(delivery.owner(), delivery.id());
    }

    private void unindexIfErased(Delivery delivery) {
        if (rows.get(keyOf(delivery)).isEmpty()) {
            rows.writeAll(List.of(
                    RowWrite.delete(DeliveryKeys.failure(delivery.owner(), delivery.id())),
                    RowWrite.delete(DeliveryKeys.byAsset(delivery.event().key(), delivery.id()))));
        }
    }

    private long evictAtMillis(Change change) {
        return switch (change.after.status()) {
            case PENDING, FAILED -> Math.max(change.before.evictAtMillis, clock.nowMillis() + MIN_RETENTION_MILLIS);
            case DELIVERED, CANCELLED, DISMISSED -> change.before.evictAtMillis;
        };
    }

    boolean isKept(Row row) {
        return row.evictAtMillis() > clock.nowMillis();
    }

    List<Row> rowsOf(String owner, List<String> ids) {
        List<RowKey> keys =
                ids.stream().map(id -> DeliveryKeys.delivery(owner, id)).toList();
        Map<String, Row> found = rows.getAll(keys).stream().collect(Collectors.toMap(RowScan::position, row -> row));
        return ids.stream().map(found::get).filter(Objects::nonNull).toList();
    }

    static Stored decode(String owner, Row row) {
        return new Stored(
                DeliveryFormat.fromBytes(owner, row.key().sort(), row.value()), row.version(), row.evictAtMillis());
    }
}
