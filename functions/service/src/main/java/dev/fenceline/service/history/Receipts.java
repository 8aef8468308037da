package dev.fenceline.service.history;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Each asset's {@link Receipt}. An outbox that is older than the history is no longer waited for. */
public final class Receipts {
    /** However short the history, an operator has this long to put back what was set aside. */
    private static final long MIN_GAP_LIFE_MILLIS = Duration.ofDays(15).toMillis();

    /** More than clocks differ, so that an evicted receipt never reads as a gap. */
    private static final long SLACK_MILLIS = Duration.ofDays(1).toMillis();

    private static final int MAX_TRIES = 5;

    /** A receipt as read, with the version that a change must replace. */
    public record Stored(Receipt receipt, long version) {}

    private final RowStore rows;
    private final ServiceClock clock;
    private final long gapLifeMillis;

    public Receipts(RowStore rows, ServiceClock clock, Duration historyRetention) {
        this.rows = rows;
        this.clock = clock;
        this.gapLifeMillis = Math.max(MIN_GAP_LIFE_MILLIS, historyRetention.toMillis());
    }

    public Receipt of(AssetKey key) {
        return rows.get(key(key)).map(row -> Receipt.fromBytes(row.value())).orElse(Receipt.NONE);
    }

    /** Has an entry for each of the assets. */
    public Map<AssetKey, Stored> of(Collection<AssetKey> assets) {
        Map<AssetKey, Stored> found = new LinkedHashMap<>();
        Map<RowKey, AssetKey> byRow = new LinkedHashMap<>();
        for (AssetKey asset : assets) {
            found.put(asset, new Stored(Receipt.NONE, 0));
            byRow.put(key(asset), asset);
        }
        for (Row row : rows.getAll(List.copyOf(byRow.keySet()))) {
            found.put(requireNonNull(byRow.get(row.key())), new Stored(Receipt.fromBytes(row.value()), row.version()));
        }
        return found;
    }

    /** Changes receipts that were read, and reads again those that another writer has changed since. */
    public void change(Map<AssetKey, Stored> read, BiFunction<AssetKey, Receipt, Receipt> change) {
        Map<AssetKey, Stored> left = read;
        for (int tries = 0; !left.isEmpty(); tries++) {
            if (tries == MAX_TRIES) {
                throw new StoreUnavailableException("Other writers keep changing a receipt.");
            }
            left = of(tryToChange(left, change));
        }
    }

    /** Returns the assets whose receipts were no longer as read. */
    private List<AssetKey> tryToChange(Map<AssetKey, Stored> read, BiFunction<AssetKey, Receipt, Receipt> change) {
        long nowMillis = clock.nowMillis();
        List<AssetKey> changed = new ArrayList<>();
        List<RowWrite> writes = new ArrayList<>();
        read.forEach((asset, stored) -> {
            Receipt next = change.apply(asset, stored.receipt).withoutGapsUntil(nowMillis - gapLifeMillis);
            if (!next.equals(stored.receipt)) {
                changed.add(asset);
                writes.add(RowWrite.advance(new Row(
                        key(asset), stored.version + 1, next.toBytes(), nowMillis + gapLifeMillis + SLACK_MILLIS)));
            }
        });
        List<Boolean> made = rows.writeAll(writes);
        return IntStream.range(0, changed.size())
                .filter(i -> !made.get(i))
                .mapToObj(changed::get)
                .toList();
    }

    private static RowKey key(AssetKey key) {
        return new RowKey(Table.VISITS, RowKey.partitionOf("receipt", key.owner(), key.asset()), "latest");
    }
}
