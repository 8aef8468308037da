package dev.fenceline.service.history;

import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.Shards;
import dev.fenceline.service.stores.SortKeys;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Up to when an owner has events of earlier releases. They have no rows by consumer, so a consumer's list looks for them
 * among the owner's. The time is the version of a row, and only rises.
 */
final class EarlierEvents {
    /** During a deploy, dispatchers of the earlier release may still be writing. */
    private static final long DEPLOY_MILLIS = Duration.ofHours(1).toMillis();

    /** As far in the past as a version can be, for an owner who has none. */
    private static final long NONE = 1;

    private final RowStore rows;
    private final ServiceClock clock;
    private final Map<String, Long> notedUntilMillis = new ConcurrentHashMap<>();

    EarlierEvents(RowStore rows, ServiceClock clock) {
        this.rows = rows;
        this.clock = clock;
    }

    /** All occurred before this, which is 0 if there are none. Until it is noted, an owner has no others. */
    long untilMillis(String owner) {
        return rows.get(key(owner))
                .map(row -> row.version() == NONE ? 0 : row.version())
                .orElse(Long.MAX_VALUE);
    }

    /** Call before the outboxes' events are stored. It asks the store once for each owner. */
    void note(List<Outbox> outboxes) {
        for (Outbox outbox : outboxes) {
            String owner = outbox.key().owner();
            for (StoredEvent event : outbox.published()) {
                long notedMillis = notedUntilMillis.containsKey(owner) ? notedUntilMillis.get(owner) : load(owner);
                if (!event.isInFeed() && event.transition().timeMillis() >= notedMillis) {
                    raise(owner, event.transition().timeMillis() + DEPLOY_MILLIS);
                }
            }
        }
    }

    private long load(String owner) {
        List<Row> noted = rows.getAll(List.of(key(owner)));
        if (noted.isEmpty()) {
            return raise(owner, findUntilMillis(owner));
        }
        notedUntilMillis.put(owner, noted.get(0).version());
        return noted.get(0).version();
    }

    private long findUntilMillis(String owner) {
        List<RowRange> newestFirst = Shards.all(EventAddress.KIND, owner).stream()
                .map(partition -> new RowRange(Table.EVENTS, partition, null, null, true))
                .toList();
        return rows.ranges(newestFirst, 1).stream()
                .flatMap(List::stream)
                .mapToLong(
                        row -> Math.max(SortKeys.valueAtStartOf(row.key().sort()), clock.nowMillis()) + DEPLOY_MILLIS)
                .max()
                .orElse(NONE);
    }

    private long raise(String owner, long untilMillis) {
        rows.write(RowWrite.putUnlessNewer(new Row(key(owner), untilMillis, Binary.encode(out -> {}), Row.KEEP)));
        notedUntilMillis.put(owner, untilMillis);
        return untilMillis;
    }

    private static RowKey key(String owner) {
        return new RowKey(Table.EVENTS, RowKey.partitionOf("earlier", owner), "until");
    }
}
