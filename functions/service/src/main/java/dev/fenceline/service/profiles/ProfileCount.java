package dev.fenceline.service.profiles;

import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How many profiles each owner has. The count is the sum of a few rows, so that writers seldom meet. Writers at the same
 * moment may together pass the limit by a few requests' worth.
 */
final class ProfileCount {
    private static final int PARTS = 16;
    private static final int ATTEMPTS = 20;

    private final RowStore rows;
    private final ServiceClock clock;
    private final int limit;

    ProfileCount(RowStore rows, ServiceClock clock, int limit) {
        this.rows = rows;
        this.clock = clock;
        this.limit = limit;
    }

    void requireRoom(String owner, int added) {
        if (added > 0 && parts(owner).stream().mapToLong(ProfileCount::value).sum() + added > limit) {
            throw new Problem(
                    ProfileProblem.TOO_MANY_PROFILES,
                    null,
                    String.format(
                            Locale.ROOT,
                            "An owner may have %,d asset profiles, and this would make more. Delete the assets that are gone.",
                            limit));
        }
    }

    void add(String owner, long change) {
        if (change == 0) {
            return;
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            var key = new RowKey(Table.PROFILES, partition(owner), Integer.toString((int) (clock.jitter() * PARTS)));
            Optional<Row> part = rows.get(key);
            long sum = part.map(ProfileCount::value).orElse(0L) + change;
            long version = part.map(Row::version).orElse(0L) + 1;
            if (rows.write(RowWrite.advance(new Row(key, version, Binary.encode(out -> out.signed(sum)), Row.KEEP)))) {
                return;
            }
        }
        throw new StoreUnavailableException("Too many requests are adding or removing profiles at once.");
    }

    private List<Row> parts(String owner) {
        return rows.range(RowRange.after(Table.PROFILES, partition(owner), null), PARTS);
    }

    private static long value(Row part) {
        return Binary.decode("a count of profiles", part.value(), Unpacker::signed);
    }

    private static String partition(String owner) {
        return RowKey.partitionOf("count", owner);
    }
}
