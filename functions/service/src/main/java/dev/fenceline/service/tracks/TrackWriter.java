package dev.fenceline.service.tracks;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.timeline.Label;
import dev.fenceline.service.timeline.Notes;
import dev.fenceline.service.timeline.Occasion;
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

    /** A ping that is dated ahead of its arrival may bring a note, whose room is set aside whether or not it does. */
    private static final int NOTE_BYTES = 7;

    private static final int MAX_PROFILE_EDITS = 4;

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
    private Notes unfiled;
    private TrackArea area;
    private long straysAtCheckpoint;
    private long convertedUntilMillis;
    private @Nullable InForce convertedProfile;

    public TrackWriter(Tracks tracks, AssetKey key, TrackHead head) {
        this.tracks = tracks;
        this.key = key;
        pingCount = head.pingCount();
        serial = head.serial();
        lateSpanMillis = head.lateSpanMillis();
        erased = head.erased();
        open = head.open() == null ? null : new OpenChunk(head.open(), head.openEnd());
        late = head.late();
        unfiled = head.unfiled();
        area = head.area();
        straysAtCheckpoint = head.straysAtCheckpoint();
        convertedUntilMillis = head.convertedUntilMillis();
        convertedProfile = head.convertedProfile();
    }

    public TrackHead head() {
        return new TrackHead(
                pingCount,
                serial,
                lateSpanMillis,
                erased,
                open == null ? null : open.chunk(),
                open == null ? PingPacking.End.START : open.end(),
                late,
                unfiled,
                area,
                straysAtCheckpoint,
                convertedUntilMillis,
                convertedProfile);
    }

    public long convertedUntilMillis() {
        return convertedUntilMillis;
    }

    public boolean hasPings() {
        return pingCount > erased.pingCount();
    }

    public TrackArea area() {
        return area;
    }

    public TrackHead.Erased erased() {
        return erased;
    }

    public long straysAtCheckpoint() {
        return straysAtCheckpoint;
    }

    /** For when a correction changes how many of the strays came before the last checkpoint. */
    public void addStraysAtCheckpoint(long change) {
        straysAtCheckpoint += change;
    }

    public void note(Notes notes) {
        unfiled = tracks.areKept() ? unfiled.plus(notes).bounded() : unfiled;
    }

    public long pingCount() {
        return pingCount;
    }

    public long serial() {
        return serial;
    }

    /** For a late ping, or for a correction, which then takes on all late pings before it. */
    public long nextSerial() {
        return ++serial;
    }

    /**
     * Adds the asset's newest ping.
     *
     * @param before the asset's state before it
     * @param inForce the edits in that state
     * @param judgedSerial that of the last correction that was finished
     */
    public void add(Ping ping, long arrivalMillis, AssetState before, InForce inForce, long judgedSerial) {
        if (!tracks.areKept()) {
            pingCount++;
            dropPings();
            return;
        }
        if (open != null && isFull(open, ping, arrivalMillis)) {
            plan(tracks.put(key, open.chunk()));
            open = null;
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
                            PastRun.checkpointOf(before, Math.max(0, before.strayPings() - straysAtCheckpoint))
                                    .toBytes(),
                            new byte[0],
                            inForce,
                            Notes.NONE,
                            false),
                    PingPacking.End.START);
            straysAtCheckpoint = before.strayPings();
        }
        fileNotes(open);
        area = area.with(ping);
        open.add(ping, arrivalMillis);
        pingCount++;
    }

    private boolean isFull(OpenChunk chunk, Ping next, long arrivalMillis) {
        int noteBytes = next.timeMillis() > arrivalMillis ? NOTE_BYTES * chunk.count() : 0;
        return chunk.packedBytes() + noteBytes >= fullBytes(chunk)
                || chunk.profileEdits() >= MAX_PROFILE_EDITS
                || chunk.isConverted()
                || arrivalMillis - chunk.openedAtMillis() > Tracks.MAX_CHUNK_AGE_MILLIS;
    }

    private void fileNotes(OpenChunk chunk) {
        if (!unfiled.isEmpty()) {
            chunk.file(unfiled);
            unfiled = Notes.NONE;
        }
    }

    /** First chunks differ in size, or a fleet that starts together would go on sealing together. */
    private int fullBytes(OpenChunk chunk) {
        boolean isFirst = chunk.firstIndex() == 0;
        return FULL_CHUNK_BYTES - (isFirst ? Math.floorMod(key.hashCode(), FULL_CHUNK_BYTES - LEAST_CHUNK_BYTES) : 0);
    }

    /** Notes a heartbeat of the newest ping. One that is not at the end of the open chunk gets it in a copy. */
    public void noteHeartbeat(Ping withHeartbeat, long arrivalMillis) {
        if (tracks.areKept() && (open == null || !open.replaceLast(withHeartbeat))) {
            addLate(withHeartbeat, arrivalMillis);
        }
    }

    public void addLate(Ping ping, long arrivalMillis) {
        area = area.with(ping);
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

    public void replaceCheckpoint(
            TrackChunk chunk, AssetState checkpoint, Map<Occasion, Label> earlierLabels, long knownSerial) {
        if (open != null && open.firstIndex() == chunk.firstIndex()) {
            open = new OpenChunk(open.chunk().withCheckpoint(checkpoint, earlierLabels, knownSerial), open.end());
        } else {
            plan(tracks.put(key, chunk.withCheckpoint(checkpoint, earlierLabels, knownSerial)));
        }
    }

    /** When the pings in the item have been kept long enough, or {@link AssetStore#NEVER}. */
    public long evictAtMillis() {
        return open == null ? AssetStore.NEVER : open.lastArrivalMillis() + tracks.retentionMillis();
    }

    /** Moves the pings that came in order out of the item. */
    public void sealOpen() {
        if (open != null) {
            fileNotes(open);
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
        dropPings();
        convertedUntilMillis = 0;
    }

    private void dropPings() {
        erased = new TrackHead.Erased(pingCount, serial, erased.openedByMillis());
        open = null;
        late = null;
        unfiled = Notes.NONE;
        straysAtCheckpoint = 0;
    }

    /** Call once no correction needs the erased track. */
    public void forgetErased() {
        if (!hasPings()) {
            area = TrackArea.NONE;
            convertedProfile = null;
        }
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

    private void plan(RowWrite write) {
        unwritten.put(write.key(), write);
    }
}
