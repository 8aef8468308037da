package dev.fenceline.service.pipeline.dispatch;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.stores.Shards;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Outboxes that wait outside the stream. In each partition they are sorted by owner, asset and stamp. */
public final class HeldOutboxes {
    /** A throttle costs the repeat of at most this many. */
    private static final int PAGE_OUTBOXES = 25;

    private static final String KIND = "held";
    private static final String ALL_OWNERS = "";
    private static final int HASH_DIGITS = 32;
    private static final String PAST_EVERY_DIGIT = "g";

    private final RowStore rows;
    private final Telemetry telemetry;

    public HeldOutboxes(RowStore rows, Telemetry telemetry) {
        this.rows = rows;
        this.telemetry = telemetry;
    }

    void add(List<Outbox> outboxes) {
        if (outboxes.isEmpty()) {
            return;
        }
        if (outboxes.stream().anyMatch(outbox -> outbox.stamp().equals(Outbox.Stamp.NONE))) {
            throw new StoreUnavailableException("An outbox of format version 1 would lose its place if it were held.");
        }
        rows.writeAll(outboxes.stream()
                .distinct()
                .map(outbox -> RowWrite.put(new Row(keyOf(outbox), 1, outbox.toBytes(), Row.KEEP)))
                .toList());
        telemetry.record(Metric.OUTBOXES_HELD, outboxes.size());
    }

    void remove(List<Row> held) {
        rows.writeAll(held.stream().map(row -> RowWrite.delete(row.key())).toList());
    }

    static List<Row> unlessOf(List<Row> held, Set<String> owners) {
        Set<String> hashes = owners.stream().map(Ids::derive).collect(Collectors.toSet());
        return held.stream()
                .filter(row -> !hashes.contains(ownerHashOf(row.key())))
                .toList();
    }

    boolean hasAny(AssetKey asset) {
        return !firstOf(List.of(asset)).get(0).isEmpty();
    }

    /** The first few of each asset, by position. */
    List<List<Row>> firstOf(List<AssetKey> assets) {
        return rows.ranges(
                assets.stream()
                        .map(asset -> new RowRange(
                                Table.HELD_OUTBOXES,
                                partitionOf(asset),
                                prefixOf(asset),
                                prefixOf(asset) + PAST_EVERY_DIGIT,
                                false))
                        .toList(),
                PAGE_OUTBOXES);
    }

    /** Passes on the first few of each owner in each partition, for as long as {@code page} returns true. */
    void forEachOwnersFirst(Predicate<List<Row>> page) {
        List<RowRange> ranges = Shards.all(KIND, ALL_OWNERS).stream()
                .map(partition -> RowRange.after(Table.HELD_OUTBOXES, partition, null))
                .toList();
        while (!ranges.isEmpty()) {
            List<RowRange> rest = new ArrayList<>();
            for (List<Row> found : rows.ranges(ranges, PAGE_OUTBOXES)) {
                if (!found.isEmpty()) {
                    if (!page.test(found)) {
                        return;
                    }
                    RowKey last = found.get(found.size() - 1).key();

                    // An owner whose rows only end a page has not had its turn.
                    boolean isOneOwners = ownerHashOf(found.get(0).key()).equals(ownerHashOf(last));
                    String after = ownerHashOf(last) + (isOneOwners ? PAST_EVERY_DIGIT : "");
                    rest.add(RowRange.after(Table.HELD_OUTBOXES, last.partition(), after));
                }
            }
            ranges = rest;
        }
    }

    private static RowKey keyOf(Outbox outbox) {
        String sort = prefixOf(outbox.key())
                + HexFormat.of().toHexDigits(outbox.stamp().millis());
        return new RowKey(Table.HELD_OUTBOXES, partitionOf(outbox.key()), sort);
    }

    private static String ownerHashOf(RowKey key) {
        return key.sort().substring(0, HASH_DIGITS);
    }

    private static String partitionOf(AssetKey asset) {
        return Shards.of(KIND, ALL_OWNERS, prefixOf(asset));
    }

    private static String prefixOf(AssetKey asset) {
        return Ids.derive(asset.owner()) + Ids.derive(asset.asset());
    }
}
