package dev.fenceline.service.tracks;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowCursor;
import dev.fenceline.service.stores.RowScan;
import dev.fenceline.service.stores.SortKeys;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where tracks are stored. Each asset has one partition, with its chunks in order of time, and its chunks of late pings
 * by their first time.
 */
public final class Tracks {
    /** No chunk takes pings for longer, so none is kept more than this past its time. */
    static final long MAX_CHUNK_AGE_MILLIS = Duration.ofDays(1).toMillis();

    private static final String IN_ORDER = "o";
    private static final String LATE = "l";

    private final RowStore rows;
    private final long retentionMillis;

    public Tracks(RowStore rows, Duration retention) {
        this.rows = rows;
        this.retentionMillis = retention.toMillis();
    }

    public boolean areKept() {
        return retentionMillis > 0;
    }

    public long retentionMillis() {
        return retentionMillis;
    }

    /** The track as it is served. */
    public TrackReader reader(AssetKey key, TrackHead head, long nowMillis) {
        return new TrackReader(this, key, head, head.erased(), nowMillis);
    }

    /** With a part that a removal has erased since, for the late pings that came before the removal. */
    public TrackReader reader(AssetKey key, TrackHead head, TrackHead.Erased erased, long nowMillis) {
        return new TrackReader(this, key, head, erased, nowMillis);
    }

    public void write(Collection<RowWrite> writes) {
        rows.applyAll(List.copyOf(writes));
    }

    /** Deletes the erased rows of a page of a track. Returns where the next page starts, if there is one. */
    public @Nullable String eraseSome(AssetKey key, TrackHead.Erased erased, Paging paging) {
        return RowScan.deleteFromPage(rows, Table.TRACKS, partition(key), paging, row -> isErased(row, erased));
    }

    /** A checkpoint that a later correction renewed is never replaced by an earlier one. */
    RowWrite put(AssetKey key, TrackChunk chunk) {
        String sort = IN_ORDER + SortKeys.of(chunk.afterMillis()) + SortKeys.of(chunk.firstIndex());
        return RowWrite.putUnlessNewer(
                new Row(key(key, sort), chunk.knownSerial() + 1, chunk.toBytes(), evictAtMillis(chunk)));
    }

    RowWrite put(AssetKey key, LateChunk chunk) {
        String sort = LATE + SortKeys.of(chunk.pings().get(0).ping().timeMillis()) + chunk.lastSerial() + "-"
                + chunk.pings().size();
        return RowWrite.put(new Row(key(key, sort), 1, chunk.toBytes(), evictAtMillis(chunk)));
    }

    long evictAtMillis(TrackChunk chunk) {
        return chunk.lastArrivalMillis() + retentionMillis;
    }

    /** Late pings outlive the chunk whose time they fall in, so that whatever follows a checkpoint is whole. */
    long evictAtMillis(LateChunk chunk) {
        return chunk.lastArrivalMillis() + retentionMillis + MAX_CHUNK_AGE_MILLIS;
    }

    /** The sealed chunks whose checkpoint is no later than a time, newest first. */
    Stream<TrackChunk> chunksBackFrom(AssetKey key, long timeMillis) {
        return RowCursor.stream(
                        rows,
                        new RowRange(
                                Table.TRACKS, partition(key), IN_ORDER, IN_ORDER + SortKeys.past(timeMillis), true))
                .map(row -> TrackChunk.fromBytes(row.value()));
    }

    /** The sealed chunks whose checkpoint is no earlier than a time. */
    Stream<TrackChunk> chunksFrom(AssetKey key, long timeMillis) {
        return RowCursor.stream(
                        rows,
                        new RowRange(
                                Table.TRACKS,
                                partition(key),
                                IN_ORDER + SortKeys.of(timeMillis),
                                IN_ORDER + "~",
                                false))
                .map(row -> TrackChunk.fromBytes(row.value()));
    }

    /** The sealed chunks of late pings that start no earlier than a time. */
    Stream<LateChunk> lateChunksFrom(AssetKey key, long timeMillis) {
        return RowCursor.stream(
                        rows,
                        new RowRange(Table.TRACKS, partition(key), LATE + SortKeys.of(timeMillis), LATE + "~", false))
                .map(row -> LateChunk.fromBytes(row.value()));
    }

    private static boolean isErased(Row row, TrackHead.Erased erased) {
        String sort = row.key().sort();
        // Format version 2 also kept the findings of long corrections here.
        if (!sort.startsWith(LATE) && !sort.startsWith(IN_ORDER)) {
            return true;
        }
        return sort.startsWith(LATE)
                ? erased.covers(LateChunk.fromBytes(row.value()))
                : erased.covers(TrackChunk.fromBytes(row.value()));
    }

    private static RowKey key(AssetKey key, String sort) {
        return new RowKey(Table.TRACKS, partition(key), sort);
    }

    private static String partition(AssetKey key) {
        return RowKey.partitionOf(key.owner(), key.asset());
    }
}
