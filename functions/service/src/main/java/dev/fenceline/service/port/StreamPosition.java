package dev.fenceline.service.port;

import java.math.BigInteger;

/** Where a record lies in the stream. Offsets rise within a shard, and mean nothing across shards. */
public record StreamPosition(String shard, BigInteger offset) {
    public boolean isBefore(StreamPosition other) {
        return shard.equals(other.shard) && offset.compareTo(other.offset) < 0;
    }
}
