package dev.fenceline.service.visits;

import dev.fenceline.engine.Visit;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.SortKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where visits are stored: by arrival, under their asset, their owner, their fence and each consumer. Each of these has a partition
 * for each class of length, so a visit that overlaps a time began no longer before it than its class allows.
 */
final class VisitKeys {
    /** The letters and the counts of shards are part of the stored format. */
    enum Length {
        OPEN("o", Long.MAX_VALUE, 16),
        HOUR("h", Duration.ofHours(1).toMillis(), 16),
        DAY("d", Duration.ofHours(16).toMillis(), 4),
        WEEK("w", Duration.ofHours(256).toMillis(), 2),
        LONGER("x", Long.MAX_VALUE, 1);

        static final List<Length> ALL = List.of(values());
        static final List<Length> CLOSED = List.of(HOUR, DAY, WEEK, LONGER);

        private final String letter;
        private final long maxMillis;
        private final int shards;

        Length(String letter, long maxMillis, int shards) {
            this.letter = letter;
            this.maxMillis = maxMillis;
            this.shards = shards;
        }

        int shards() {
            return shards;
        }

        /** Whether a visit that began before one time can last until another. */
        boolean canReach(long beganBeforeMillis, long timeMillis) {
            return Math.max(0, timeMillis) - maxMillis < beganBeforeMillis;
        }

        int consumerShards() {
            return Math.min(shards, MAX_CONSUMER_SHARDS);
        }

        static Length of(Visit visit) {
            long millis = visit.departureMillis() - visit.arrivalMillis();
            if (visit.isOpen()) {
                return OPEN;
            }
            for (Length length : CLOSED) {
                if (millis <= length.maxMillis) {
                    return length;
                }
            }
            return LONGER;
        }
    }

    /** Part of the stored format. */
    private static final int MAX_CONSUMER_SHARDS = 4;

    private static final String BY_CONSUMER = "c";

    private VisitKeys() {}

    /** The first is the one by asset. */
    static List<RowKey> of(AssetKey key, Visit visit) {
        return of(key, visit, Length.of(visit));
    }

    static List<RowKey> ofConsumers(AssetKey key, Visit visit, List<String> consumers) {
        if (consumers.isEmpty()) {
            return List.of();
        }
        Length length = Length.of(visit);
        String hash = hashOf(key, visit);
        int shard = Math.floorMod(hash.hashCode(), length.consumerShards());
        return consumers.stream()
                .distinct()
                .map(consumer -> new RowKey(
                        Table.VISITS, byConsumer(key.owner(), consumer, length, shard), sortOf(visit, hash, length)))
                .toList();
    }

    static boolean isByConsumer(RowKey key) {
        return key.partition().startsWith(BY_CONSUMER);
    }

    /** Where, by asset, an open visit is stored once it has ended. */
    static List<RowKey> ofAnyEnd(AssetKey key, Visit open) {
        return Length.CLOSED.stream()
                .map(length -> of(key, open, length).get(0))
                .toList();
    }

    /** The position after all rows of the visit that a sort key belongs to, whatever their class of length. */
    static String positionAfter(String sort) {
        return sort.substring(0, sort.length() - 1) + "~";
    }

    private static List<RowKey> of(AssetKey key, Visit visit, Length length) {
        String hash = hashOf(key, visit);
        String sort = sortOf(visit, hash, length);
        int shard = Math.floorMod(hash.hashCode(), length.shards);
        return List.of(
                new RowKey(Table.VISITS, byAsset(key, length), sort),
                new RowKey(Table.VISITS, byOwner(key.owner(), length, shard), sort),
                new RowKey(Table.VISITS, byFence(key.owner(), visit.fenceId(), length), sort));
    }

    private static String hashOf(AssetKey key, Visit visit) {
        return VisitView.idOf(key, visit).substring(4, 20);
    }

    private static String sortOf(Visit visit, String hash, Length length) {
        return SortKeys.of(visit.arrivalMillis()) + hash + length.letter;
    }

    /** The ranges that hold every visit that overlaps or touches a time, and some that ended before it. */
    static List<RowRange> ranges(Visibility visibility, Visits.Filter filter, List<Length> lengths) {
        List<RowRange> ranges = new ArrayList<>();
        for (Length length : lengths) {
            String after = SortKeys.of(Math.max(0, filter.sinceMillis()) - length.maxMillis);
            partitions(visibility, filter, length)
                    .forEach(partition -> ranges.add(
                            new RowRange(Table.VISITS, partition, after, SortKeys.past(filter.untilMillis()), false)));
        }
        return ranges;
    }

    private static Stream<String> partitions(Visibility visibility, Visits.Filter filter, Length length) {
        String owner = visibility.owner();
        String consumer = visibility.consumerToRead(filter.assetId() != null || filter.fenceId() != null);
        if (consumer != null) {
            return IntStream.range(0, length.consumerShards())
                    .mapToObj(shard -> byConsumer(owner, consumer, length, shard));
        }
        if (filter.assetId() != null) {
            return Stream.of(byAsset(new AssetKey(owner, filter.assetId()), length));
        }
        if (filter.fenceId() != null) {
            return Stream.of(byFence(owner, filter.fenceId(), length));
        }
        return IntStream.range(0, length.shards).mapToObj(shard -> byOwner(owner, length, shard));
    }

    private static String byAsset(AssetKey key, Length length) {
        return RowKey.partitionOf("a" + length.letter, key.owner(), key.asset());
    }

    private static String byOwner(String owner, Length length, int shard) {
        return RowKey.partitionOf("o" + length.letter + shard, owner);
    }

    private static String byConsumer(String owner, String consumer, Length length, int shard) {
        return RowKey.partitionOf(BY_CONSUMER + length.letter + shard, owner, consumer);
    }

    private static String byFence(String owner, String fenceId, Length length) {
        return RowKey.partitionOf("f" + length.letter, owner, fenceId);
    }
}
