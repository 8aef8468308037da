package dev.fenceline.local.embedded.sqlite;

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
 * Puts a row, or deletes it if {@code row} is null, unless the stored row's version is above {@code newestReplaced}. Any
 * series of these comes to one, and repeating the end of a series changes nothing.
 *
 * @param newestReplaced at least the version of {@code row}
 */
record RowChange(RowKey key, @Nullable Row row, long newestReplaced) {
    private static final long ANY_VERSION = Long.MAX_VALUE;

    static RowChange always(RowWrite write) {
        return new RowChange(write.key(), write.row(), ANY_VERSION);
    }

    static RowChange unlessNewer(RowWrite write) {
        return new RowChange(write.key(), write.row(), write.version());
    }

    boolean replacesAny() {
        return newestReplaced == ANY_VERSION;
    }

    @Nullable
    Row appliedTo(@Nullable Row stored) {
        return stored == null || stored.version() <= newestReplaced ? row : stored;
    }

    RowChange then(RowChange next) {
        return next.newestReplaced >= newestReplaced ? next : new RowChange(key, next.appliedTo(row), newestReplaced);
    }

    /** Part of the stored format. A value that the change before has too, as an event's rows do, is written once. */
    @SuppressWarnings("ReferenceEquality") // Only to save comparing the bytes.
    static byte[] pack(List<RowChange> changes) {
        return Binary.encode(128 * changes.size(), out -> {
            byte[] lastValue = null;
            for (RowChange change : changes) {
                Row row = change.row;
                boolean hasNewValue = row != null && row.value() != lastValue;
                out.flags(change.replacesAny(), row != null, hasNewValue);
                out.text(change.key.table().name());
                out.text(change.key.partition());
                out.text(change.key.sort());
                out.count(change.replacesAny() ? 0 : change.newestReplaced);
                if (row != null) {
                    out.count(row.version());
                    out.count(row.evictAtMillis());
                    lastValue = row.value();
                    out.ifPresent(hasNewValue ? lastValue : null, Packer::block);
                }
            }
        });
    }

    static List<RowChange> unpack(byte[] packed) {
        return Binary.decode("the journal of rows", packed, in -> {
            List<RowChange> changes = new ArrayList<>();
            byte[] value = new byte[0];
            while (!in.isAtEnd()) {
                Unpacker.Flags has = in.flags();
                boolean replacesAny = has.next();
                var key = new RowKey(Table.valueOf(in.text()), in.text(), in.text());
                long newestReplaced = in.count();
                Row row = null;
                if (has.next()) {
                    long version = in.count();
                    long evictAtMillis = in.count();
                    value = has.next() ? in.block() : value;
                    row = new Row(key, version, value, evictAtMillis);
                }
                changes.add(new RowChange(key, row, replacesAny ? ANY_VERSION : newestReplaced));
            }
            return changes;
        });
    }
}
