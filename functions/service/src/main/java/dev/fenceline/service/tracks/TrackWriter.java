package dev.fenceline.service.tracks;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds to one asset's track. Recent pings ride in its item, and are sealed into rows that must be written before the
 * item that drops them. Where a chunk ends depends only on the asset and its pings, so a batch that is repeated seals the same ones.
 */
public final class TrackWriter {
    /** With the rest of an ordinary item, this stays within DynamoDB's write unit of 1 KB. */
    private static final int FULL_CHUNK_BYTES = 448;

    private static final int LEAST_CHUNK_BYTES = 32;
    private static final int FULL_LATE_PINGS = 48;

    /** A reader looks back this far, at most, for a chunk of late pings. */
    private static final long MAX_LATE_SPAN_MILLIS = Duration.ofHours(2).toMillis();

    private final Tracks tracks;
    private final AssetKey key;
    private final Map<RowKey, RowWrite> unwritten = new LinkedHashMap<>();
    private long pingCount;
    private long serial;
    private long lateSpanMillis;
    private TrackHead.Erased erased;
    private @Nullable OpenChunk open;
    private @Nullable LateChunk late;

    public TrackWriter(Tracks tracks, AssetKey key, TrackHead head) {
        this.tracks = tracks;
        this.key = key;
        pingCount = head.pingCount();
        serial = head.serial();
        lateSpanMillis = head.lateSpanMillis();
        erased = head.erased();
        open = head.open() == null ? null : new OpenChunk(head.open(), head.openEnd());
        late = head.late();
    }

    public TrackHead head() {
        return new TrackHead(
                pingCount,
                serial,
                lateSpanMillis,
                erased,
                open == null ? null : open.chunk(),
                open == null ? PingPacking.End.START : open.end(),
                late);
    }

    public long pingCount() {
        return pingCount;
    }

    public long serial() {
        return serial;
    }

    /** Counts a disturbance of the past, and returns its serial. */
    public long nextSerial() {
        return ++serial;
    }

    /**
     * Adds the asset's newest ping.
     *
     * @param before the asset's state before it
     * @param judgedSerial the disturbances that this state reflects
     */
    public void add(Ping ping, long arrivalMillis, AssetState before, long judgedSerial) {
        if (!tracks.areKept()) {
            pingCount++;
            eraseAll();
            return;
        }
        if (open != null
                && (open.packedBytes() >= fullBytes(open)
                        || arrivalMillis - open.openedAtMillis() > Tracks.MAX_CHUNK_AGE_MILLIS)) {
            sealOpen();
        }
        if (open == null) {
            open = new OpenChunk(
                    new TrackChunk(
                            pingCount,
                            0,
                            before.latestTakenMillis(),
                            pingCount == erased.pingCount(),
                            arrivalMillis,
                            arrivalMillis,
                            judgedSerial,
                            PastRun.checkpointOf(before).toBytes(),
                            new byte[0]),
                    PingPacking.End.START);
        }
        open.add(ping, arrivalMillis);
        pingCount++;
    }

    /** First chunks differ in size, or a fleet that starts together would go on sealing together. */
    private int fullBytes(OpenChunk chunk) {
        boolean isFirst = chunk.firstIndex() == 0;
        return FULL_CHUNK_BYTES - (isFirst ? Math.floorMod(key.hashCode(), FULL_CHUNK_BYTES - LEAST_CHUNK_BYTES) : 0);
    }

    /** Notes a heartbeat of the newest ping, which is never sealed while the asset is heard from. */
    public void noteHeartbeat(long clockMillis) {
        if (open != null) {
            open.replaceLast(last -> last.withHeardUntilMillis(clockMillis));
        }
    }

    public void addLate(Ping ping, long arrivalMillis) {
        var added = new LateChunk.LatePing(nextSerial(), ping);
        late = late == null
                ? new LateChunk(arrivalMillis, arrivalMillis, List.of(added))
                : new LateChunk(
                        late.openedAtMillis(),
                        Math.max(late.lastArrivalMillis(), arrivalMillis),
                        Stream.concat(late.pings().stream(), Stream.of(added)).toList());
        if (late.pings().size() >= FULL_LATE_PINGS) {
            sealLate();
        }
    }

    public void replaceCheckpoint(TrackChunk chunk, AssetState checkpoint, long knownSerial) {
        if (open != null && open.chunk().firstIndex() == chunk.firstIndex()) {
            open = new OpenChunk(open.chunk().withCheckpoint(checkpoint, knownSerial), open.end());
        } else {
            plan(tracks.put(key, chunk.withCheckpoint(checkpoint, knownSerial)));
        }
    }

    /** When the pings in the item have been kept long enough, or {@link AssetStore#NEVER}. */
    public long evictAtMillis() {
        return open == null ? AssetStore.NEVER : open.lastArrivalMillis() + tracks.retentionMillis();
    }

    /** Moves the pings that came in order out of the item. */
    public void sealOpen() {
        if (open != null) {
            plan(tracks.put(key, open.chunk()));
        }
        open = null;
    }

    public void sealLate() {
        if (late == null) {
            return;
        }
        List<LateChunk.LatePing> sorted = late.pings().stream()
                .sorted(Comparator.comparingLong(each -> each.ping().timeMillis()))
                .toList();
        int start = 0;
        while (start < sorted.size()) {
            long firstMillis = sorted.get(start).ping().timeMillis();
            List<LateChunk.LatePing> part = sorted.stream()
                    .skip(start)
                    .takeWhile(each -> each.ping().timeMillis() - firstMillis <= MAX_LATE_SPAN_MILLIS)
                    .toList();
            lateSpanMillis =
                    Math.max(lateSpanMillis, part.get(part.size() - 1).ping().timeMillis() - firstMillis);
            plan(tracks.put(key, new LateChunk(late.openedAtMillis(), late.lastArrivalMillis(), part)));
            start += part.size();
        }
        late = null;
    }

    /** Stops serving the whole track. Its sealed rows have yet to be deleted. */
    public void eraseAll() {
        erased = new TrackHead.Erased(pingCount, serial, erased.openedByMillis());
        open = null;
        late = null;
    }

    /** As {@link #eraseAll}, for the chunks that hold a ping that had arrived by then. */
    public void eraseArrivedBy(long arrivalMillis) {
        erased = new TrackHead.Erased(
                erased.pingCount(), erased.serial(), Math.max(erased.openedByMillis(), arrivalMillis));
        open = open != null && erased.covers(open.chunk()) ? null : open;
        late = late != null && erased.covers(late) ? null : late;
    }

    /** Hands over the rows that must be written before the item. */
    public List<RowWrite> takeWrites() {
        List<RowWrite> writes = unwritten.isEmpty() ? List.of() : List.copyOf(unwritten.values());
        unwritten.clear();
        return writes;
    }

    /** Writes what has been sealed, so that a reader finds it. */
    public TrackHead flush() {
        tracks.write(takeWrites());
        return head();
    }

    public void plan(RowWrite write) {
        unwritten.put(write.key(), write);
    }
}
