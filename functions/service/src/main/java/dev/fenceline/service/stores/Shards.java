package dev.fenceline.service.stores;

import dev.fenceline.service.port.RowKey;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Spreads an owner's busiest rows over partitions, because one DynamoDB partition takes 1,000 writes a second. Together
 * these take about as much as a table does by default. The counts are part of the stored format.
 */
public final class Shards {
    private static final int COUNT = 32;
    private static final int VERSION_ONE_COUNT = 8;

    private Shards() {}

    public static String of(String kind, String owner, String id) {
        return partition(kind, owner, numberOf(id));
    }

    public static int numberOf(String id) {
        return Math.floorMod(id.hashCode(), COUNT);
    }

    /** Where format version 1 put the row. */
    public static String ofVersionOne(String kind, String owner, String id) {
        return partition(kind, owner, versionOneNumberOf(id));
    }

    public static int versionOneNumberOf(String id) {
        return Math.floorMod(id.hashCode(), VERSION_ONE_COUNT);
    }

    /** Includes those of format version 1. */
    public static List<String> all(String kind, String owner) {
        return first(COUNT, kind, owner);
    }

    public static List<String> allOfVersionOne(String kind, String owner) {
        return first(VERSION_ONE_COUNT, kind, owner);
    }

    private static List<String> first(int count, String kind, String owner) {
        return IntStream.range(0, count)
                .mapToObj(shard -> partition(kind, owner, shard))
                .toList();
    }

    public static String partition(String kind, String owner, int shard) {
        return RowKey.partitionOf(kind, owner, Integer.toString(shard));
    }
}
