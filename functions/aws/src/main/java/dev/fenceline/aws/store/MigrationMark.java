package dev.fenceline.aws.store;

import dev.fenceline.engine.Downtime;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which data folder a stack was filled from, and how far that has got. Until it has ended the sweep rests, since it
 * would act on rows whose companions are still to come.
 *
 * @param version that of its row
 * @param earlierOutages those of {@code serve}, up to the start
 */
public record MigrationMark(
        long version,
        String folderDigest,
        long startedAtMillis,
        List<Downtime.Outage> earlierOutages,
        Place place,
        @Nullable Long endedAtMillis) {
    private static final RowKey KEY = new RowKey(Table.CATALOGUES, RowKey.partitionOf("migration", "mark"), "mark");

    /**
     * @param after the key of the last item that the step has copied, or empty
     * @param done how many items that makes
     */
    public record Place(int step, List<String> after, long done) {
        public static Place startOf(int step) {
            return new Place(step, List.of(), 0);
        }
    }

    public static MigrationMark first(String folderDigest, long nowMillis, Downtime earlier) {
        return new MigrationMark(1, folderDigest, nowMillis, earlier.outages(), Place.startOf(0), null);
    }

    public static Optional<MigrationMark> read(RowStore rows) {
        return rows.get(KEY).map(row -> StoredJson.read(row.value(), MigrationMark.class));
    }

    public static boolean isUnderWay(RowStore rows) {
        return read(rows).filter(mark -> !mark.hasEnded()).isPresent();
    }

    public boolean hasEnded() {
        return endedAtMillis != null;
    }

    public MigrationMark movedTo(Place next) {
        return new MigrationMark(version + 1, folderDigest, startedAtMillis, earlierOutages, next, null);
    }

    public MigrationMark endedAt(long nowMillis) {
        return new MigrationMark(version + 1, folderDigest, startedAtMillis, earlierOutages, place, nowMillis);
    }

    /** Returns false if another migration has written the mark since the one that this follows. */
    public boolean writeTo(RowStore rows) {
        // The SDK may have repeated a request that had succeeded.
        return rows.write(RowWrite.advance(new Row(KEY, version, Json.bytes(this), Row.KEEP)))
                || read(rows).equals(Optional.of(this));
    }

    Downtime downtimeAsOf(long nowMillis) {
        var copying = new Downtime.Outage(startedAtMillis, endedAtMillis == null ? nowMillis : endedAtMillis);
        return new Downtime(
                Stream.concat(earlierOutages.stream(), Stream.of(copying)).toList());
    }
}
