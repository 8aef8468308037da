package dev.fenceline.service.tracks;

import dev.fenceline.service.port.AssetKey;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One asset's track, as one version of its item has it. */
public final class TrackReader {
    private final Tracks tracks;
    private final AssetKey key;
    private final TrackHead head;
    private final TrackHead.Erased erased;
    private final long nowMillis;

    TrackReader(Tracks tracks, AssetKey key, TrackHead head, TrackHead.Erased erased, long nowMillis) {
        this.tracks = tracks;
        this.key = key;
        this.head = head;
        this.erased = erased;
        this.nowMillis = nowMillis;
    }

    /** The chunks whose checkpoint is no later than a time, newest first, as far back as the track is whole. */
    public Iterator<TrackChunk> chunksBackFrom(long timeMillis) {
        TrackChunk newest = head.open();
        Stream<TrackChunk> open =
                newest != null && newest.afterMillis() <= timeMillis ? Stream.of(newest) : Stream.empty();

        Stream<TrackChunk> sealed = sealedCount() == 0
                ? Stream.empty()
                : tracks.chunksBackFrom(key, timeMillis).filter(this::isSealed);
        return Stream.concat(open, sealed)
                .filter(chunk -> !erased.covers(chunk))
                .takeWhile(this::isKept)
                .iterator();
    }

    /** The first chunk that is kept, of those whose checkpoint is no earlier than a time. */
    public Optional<TrackChunk> firstChunkFrom(long timeMillis) {
        return chunksFrom(timeMillis).findFirst();
    }

    /** The chunk to start from to see all pings of a time and later, unless the track is empty. */
    public Optional<TrackChunk> chunkBefore(long timeMillis) {
        Iterator<TrackChunk> earlier = chunksBackFrom(timeMillis - 1);
        return earlier.hasNext() ? Optional.of(earlier.next()) : firstChunkFrom(timeMillis);
    }

    /** The pings after a position, in order. */
    public TrackCursor after(TrackPosition position) {
        return after(position, head.serial(), chunk -> {});
    }

    TrackHead head() {
        return head;
    }

    /**
     * @param lastSerial later late pings are left out
     * @param onLoad is given each chunk before any of its pings, and before the late ones that follow the chunk before
     */
    TrackCursor after(TrackPosition position, long lastSerial, Consumer<TrackChunk> onLoad) {
        long timeMillis = Math.max(0, position.timeMillis());
        Iterator<TrackChunk> earlier = chunksBackFrom(timeMillis - 1);
        Stream<TrackChunk> chunks =
                chunksFrom(earlier.hasNext() ? earlier.next().afterMillis() : timeMillis);
        Stream<LateChunk> sealedLate = head.serial() == 0
                ? Stream.empty()
                : tracks.lateChunksFrom(key, timeMillis - head.lateSpanMillis()).filter(this::isKept);
        LateChunk openLate = head.late();
        return new TrackCursor(
                position,
                chunks.iterator(),
                sealedLate.iterator(),
                openLate != null && isKept(openLate) ? openLate.pings() : List.of(),
                lastSerial,
                onLoad);
    }

    private Stream<TrackChunk> chunksFrom(long timeMillis) {
        TrackChunk open = head.open();
        boolean isOnlyOpen = sealedCount() == 0 || (open != null && open.afterMillis() < timeMillis);
        Stream<TrackChunk> sealed =
                isOnlyOpen ? Stream.empty() : tracks.chunksFrom(key, timeMillis).filter(this::isSealed);
        return Stream.concat(sealed, Optional.ofNullable(open).stream()).filter(this::isKept);
    }

    private long sealedCount() {
        TrackChunk open = head.open();
        return open == null ? head.pingCount() : open.firstIndex();
    }

    private boolean isSealed(TrackChunk chunk) {
        return chunk.firstIndex() + chunk.count() <= sealedCount();
    }

    private boolean isKept(TrackChunk chunk) {
        return !erased.covers(chunk) && tracks.evictAtMillis(chunk) > nowMillis;
    }

    private boolean isKept(LateChunk chunk) {
        return !erased.covers(chunk) && tracks.evictAtMillis(chunk) > nowMillis;
    }
}
