package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a row, or deletes it if {@code value} is null, unless the stored row's version is above {@code newestReplaced}. Any
 * series of these comes to one, and repeating the end of a series changes nothing. It is flat, since the collector copies
 * every change that waits to be filed.
 *
 * @param sort as {@link PackedSort} gives it
 * @param newestReplaced at least {@code version}
 */
@SuppressWarnings("ArrayRecordComponent")
record RowChange(
        Table table,
        String partition,
        byte[] sort,
        byte @Nullable [] value,
        long version,
        long evictAtMillis,
        long newestReplaced) {
    private static final long ANY_VERSION = Long.MAX_VALUE;

    static RowChange always(RowWrite write) {
        return of(write, ANY_VERSION);
    }

    static RowChange unlessNewer(RowWrite write) {
        return of(write, write.version());
    }

    private static RowChange of(RowWrite write, long newestReplaced) {
        RowKey key = write.key();
        Row row = write.row();
        byte[] sort = PackedSort.pack(key.sort());
        return row == null
                ? new RowChange(key.table(), key.partition(), sort, null, 0, 0, newestReplaced)
                : new RowChange(
                        key.table(),
                        key.partition(),
                        sort,
                        row.value(),
                        row.version(),
                        row.evictAtMillis(),
                        newestReplaced);
    }

    RowKey key() {
        return new RowKey(table, partition, PackedSort.unpack(sort));
    }

    boolean replacesAny() {
        return newestReplaced == ANY_VERSION;
    }

    /** The same, with a copy of its partition's name that others share. */
    RowChange sharing(String samePartition) {
        return new RowChange(table, samePartition, sort, value, version, evictAtMillis, newestReplaced);
    }

    @Nullable
    Row appliedTo(@Nullable Row stored) {
        if (stored != null && stored.version() > newestReplaced) {
            return stored;
        }
        return value == null ? null : new Row(key(), version, value, evictAtMillis);
    }

    RowChange then(RowChange next) {
        if (next.newestReplaced >= newestReplaced) {
            return next;
        }
        return value != null && version > next.newestReplaced
                ? this
                : new RowChange(table, partition, sort, next.value, next.version, next.evictAtMillis, newestReplaced);
    }

    /** Part of the stored format. A value that the change before has too, as a visit's rows do, is written once. */
    @SuppressWarnings("ReferenceEquality") // Only to save comparing the bytes.
    static byte[] pack(List<RowChange> changes) {
        return Binary.encode(128 * changes.size(), out -> {
            byte[] lastValue = null;
            Table lastTable = null;
            for (RowChange change : changes) {
                byte[] value = change.value;
                boolean hasNewValue = value != null && value != lastValue;
                boolean hasNewTable = change.table != lastTable;
                out.flags(change.replacesAny(), hasNewTable, value != null, hasNewValue);
                out.ifPresent(hasNewTable ? change.table.name() : null, Packer::text);
                out.text(change.partition);
                out.block(change.sort);
                out.count(change.version);
                out.count(change.evictAtMillis);
                out.count(change.replacesAny() ? 0 : change.newestReplaced);
                out.ifPresent(hasNewValue ? value : null, Packer::block);
                lastValue = value == null ? lastValue : value;
                lastTable = change.table;
            }
        });
    }

    static List<RowChange> unpack(byte[] packed) {
        return Binary.decode("the journal of rows", packed, in -> {
            List<RowChange> changes = new ArrayList<>();
            byte[] lastValue = null;
            Table table = null;
            while (!in.isAtEnd()) {
                Unpacker.Flags has = in.flags();
                boolean replacesAny = has.next();
                table = has.next() ? Table.valueOf(in.text()) : requireNonNull(table);
                String partition = in.text();
                byte[] sort = in.block();
                long version = in.count();
                long evictAtMillis = in.count();
                long newestReplaced = in.count();
                boolean isPut = has.next();
                lastValue = has.next() ? in.block() : lastValue;
                changes.add(new RowChange(
                        table,
                        partition,
                        sort,
                        isPut ? requireNonNull(lastValue) : null,
                        version,
                        evictAtMillis,
                        replacesAny ? ANY_VERSION : newestReplaced));
            }
            return changes;
        });
    }
}
