package dev.fenceline.service.port;

import java.util.List;
import java.util.stream.IntStream;

/** Spreads an owner's busiest rows over a few partitions, because one DynamoDB partition takes 1,000 writes a second. The count is part of the stored format. */
public final class Shards {
    private static final int COUNT = 8;

    private Shards() {}

    public static String of(String kind, String owner, String id) {
        return partition(kind, owner, Math.floorMod(id.hashCode(), COUNT));
    }

    public static List<String> all(String kind, String owner) {
        return IntStream.range(0, COUNT)
                .mapToObj(shard -> partition(kind, owner, shard))
                .toList();
    }

    private static String partition(String kind, String owner, int shard) {
        return RowKey.partitionOf(kind, owner, Integer.toString(shard));
    }
}
