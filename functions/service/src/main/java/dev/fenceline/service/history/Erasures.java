package dev.fenceline.service.history;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Each asset's latest erasure, by which dispatch and the sender know the events that were still on their way. */
public final class Erasures {
    /** An erasure, and when it was carried out. An asset's versions start again once its item is evicted. */
    public record Done(Erasure erasure, long atMillis) {
        public boolean covers(Outbox outbox) {
            return outbox.assetVersion() <= erasure.assetVersion()
                    && outbox.arrivalMillis() < erasure.untilMillis()
                    && outbox.arrivalMillis() < atMillis + SLACK_MILLIS;
        }

        /** @param arrivalMillis that of the event's outbox */
        public boolean covers(StoredEvent event, long arrivalMillis) {
            return erasure.covers(event.transition()) && arrivalMillis < atMillis + SLACK_MILLIS;
        }
    }

    /** More than clocks differ, and less than an item outlives its erasure. */
    private static final long SLACK_MILLIS = Duration.ofDays(1).toMillis();

    private final RowStore rows;

    public Erasures(RowStore rows) {
        this.rows = rows;
    }

    /** Must come before any row is deleted. An erasure that was parked does not replace a wider one. */
    public void record(AssetKey key, Erasure erasure, long nowMillis) {
        Done earlier = of(List.of(key)).get(key);
        if (earlier != null
                && earlier.erasure.untilMillis() > erasure.untilMillis()
                && earlier.atMillis > erasure.untilMillis()) {
            return;
        }

        byte[] value = Binary.encode(out -> {
            erasure.write(out);
            out.count(nowMillis);
        });
        rows.write(RowWrite.putUnlessNewer(new Row(key(key), nowMillis, value, Row.KEEP)));
    }

    public Map<AssetKey, Done> of(Collection<AssetKey> assets) {
        Map<RowKey, AssetKey> byRow = new LinkedHashMap<>(2 * assets.size());
        assets.forEach(asset -> byRow.put(key(asset), asset));
        Map<AssetKey, Done> found = new HashMap<>();
        for (Row row : rows.getAll(List.copyOf(byRow.keySet()))) {
            found.put(
                    requireNonNull(byRow.get(row.key())),
                    Binary.decode("an erasure", row.value(), in -> new Done(Erasure.read(in), in.count())));
        }
        return found;
    }

    /** Deletes records of several rows each. The first row of each is how it is found, so a crash must leave that. */
    public static void deleteIndexLast(RowStore rows, List<List<RowWrite>> records) {
        rows.writeAll(records.stream().flatMap(each -> each.stream().skip(1)).toList());
        rows.writeAll(records.stream().map(each -> each.get(0)).toList());
    }

    private static RowKey key(AssetKey key) {
        return new RowKey(Table.VISITS, RowKey.partitionOf("erasure", key.owner(), key.asset()), "latest");
    }
}
