package dev.fenceline.service.history;

import dev.fenceline.engine.EventType;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.Shards;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a fence's list holds of an event: which of the owner's partitions has it, under the same sort key. */
record EventPointer(int shard, EventType type) {
    private static final List<EventType> TYPES = List.of(EventType.values());

    /** Any whole event is longer. Earlier releases stored those in every list. */
    private static final int BYTES = 3;

    byte[] toBytes() {
        return Binary.encode(BYTES, out -> {
            out.octet(shard);
            out.choice(type);
        });
    }

    /** Null if the row holds its event. */
    static @Nullable EventPointer in(Row row) {
        return row.value().length != BYTES
                ? null
                : Binary.decode(
                        "a pointer to an event", row.value(), in -> new EventPointer(in.octet(), in.choice(TYPES)));
    }

    RowKey target(String owner, Row row) {
        return new RowKey(
                Table.EVENTS,
                Shards.partition(EventAddress.KIND, owner, shard),
                row.key().sort());
    }
}
