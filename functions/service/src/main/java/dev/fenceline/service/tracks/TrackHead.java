package dev.fenceline.service.tracks;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.engine.state.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * The part of a track that rides in the asset's item. A chunk that the counts do not cover was left by a write that
 * failed, and is no part of the track.
 *
 * @param pingCount the pings that have come in order of time
 * @param serial how often the past has been disturbed, by a late ping or by one that a timer had overtaken
 * @param lateSpanMillis no sealed chunk of late pings spans more time
 * @param openEnd where the packing of the open chunk has got to
 */
public record TrackHead(
        long pingCount,
        long serial,
        long lateSpanMillis,
        Erased erased,
        @Nullable TrackChunk open,
        PingPacking.End openEnd,
        @Nullable LateChunk late) {
    public static final TrackHead EMPTY = new TrackHead(0, 0, 0, Erased.NOTHING, null, PingPacking.End.START, null);

    /**
     * What is no longer served, though its rows may still exist.
     *
     * @param openedByMillis also the chunks that were opened by then
     */
    public record Erased(long pingCount, long serial, long openedByMillis) {
        public static final Erased NOTHING = new Erased(0, 0, 0);

        public boolean covers(TrackChunk chunk) {
            return chunk.firstIndex() < pingCount || chunk.openedAtMillis() <= openedByMillis;
        }

        public boolean covers(LateChunk chunk) {
            return chunk.lastSerial() <= serial || chunk.openedAtMillis() <= openedByMillis;
        }
    }

    public void write(Packer out) {
        out.count(pingCount);
        out.count(serial);
        out.count(lateSpanMillis);
        out.count(erased.pingCount);
        out.count(erased.serial);
        out.count(erased.openedByMillis);
        out.optional(open, (to, chunk) -> chunk.write(to));
        openEnd.write(out);
        out.optional(late, (to, chunk) -> chunk.write(to));
    }

    public static TrackHead read(Unpacker in) {
        return new TrackHead(
                in.count(),
                in.count(),
                in.count(),
                new Erased(in.count(), in.count(), in.count()),
                in.optional(TrackChunk::read),
                PingPacking.End.read(in),
                in.optional(LateChunk::read));
    }
}
