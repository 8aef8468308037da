package dev.fenceline.service.history;

import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.HexIds;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.Shards;
import dev.fenceline.service.stores.SortKeys;

/**
 * Where an event lies among its owner's.
 *
 * @param idStart enough of its id to tell apart the assets that share a time and a sequence
 */
public record EventAddress(int shard, long timeMillis, long sequence, String idStart) {
    static final String KIND = "owner";

    private static final int ID_CHARACTERS = 20;

    public static EventAddress of(StoredEvent event) {
        Transition transition = event.transition();
        String id = event.id();
        return event.predatesVisits()
                ? new EventAddress(Shards.versionOneNumberOf(id), transition.timeMillis(), transition.sequence(), id)
                : new EventAddress(
                        Shards.numberOf(id),
                        transition.timeMillis(),
                        transition.sequence(),
                        id.substring(0, ID_CHARACTERS));
    }

    /** Its place among its asset's events. */
    String when() {
        return SortKeys.of(timeMillis) + SortKeys.of(sequence);
    }

    String sort() {
        return when() + idStart;
    }

    String partitionOf(String owner) {
        return Shards.partition(KIND, owner, shard);
    }

    RowKey keyOf(String owner) {
        return new RowKey(Table.EVENTS, partitionOf(owner), sort());
    }

    /** @param baseMillis it is short if this is near its time */
    public void write(Packer out, long baseMillis) {
        out.count(shard);
        out.signed(timeMillis - baseMillis);
        out.signed(sequence - timeMillis);
        HexIds.write(out, StoredEvent.ID_PREFIX, idStart);
    }

    public static EventAddress read(Unpacker in, long baseMillis) {
        int shard = in.smallCount();
        long timeMillis = baseMillis + in.signed();
        return new EventAddress(shard, timeMillis, timeMillis + in.signed(), HexIds.read(in, StoredEvent.ID_PREFIX));
    }
}
