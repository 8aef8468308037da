package dev.fenceline.service.tracks;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.catalogue.Stamps;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.timeline.Notes;
import org.jspecify.annotations.Nullable;

/**
 * The part of a track that rides in the asset's item. A chunk that the counts do not cover was left by a write that
 * failed, and is no part of the track.
 *
 * @param pingCount the pings that have come in order of time
 * @param serial counts the late pings and the corrections
 * @param lateSpanMillis no sealed chunk of late pings spans more time
 * @param openEnd where the packing of the open chunk has got to
 * @param unfiled the notes since the last ping that came in order, which go into the chunk of the next
 * @param straysAtCheckpoint the asset's count of strays at the last checkpoint
 * @param convertedUntilMillis the time on the track before which an earlier release judged it, or 0
 * @param convertedProfile the profile for chunks of format version 2: the one that the asset had at the upgrade
 */
public record TrackHead(
        long pingCount,
        long serial,
        long lateSpanMillis,
        Erased erased,
        @Nullable TrackChunk open,
        PingPacking.End openEnd,
        @Nullable LateChunk late,
        Notes unfiled,
        TrackArea area,
        long straysAtCheckpoint,
        long convertedUntilMillis,
        @Nullable InForce convertedProfile) {
    public static final TrackHead EMPTY = new TrackHead(
            0, 0, 0, Erased.NOTHING, null, PingPacking.End.START, null, Notes.NONE, TrackArea.NONE, 0, 0, null);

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

        public void write(Packer out) {
            out.count(pingCount);
            out.count(serial);
            out.count(openedByMillis);
        }

        public static Erased read(Unpacker in) {
            return new Erased(in.count(), in.count(), in.count());
        }
    }

    /** Whether any ping has come since the track was last erased. Its row may have been evicted. */
    public boolean hasPings() {
        return pingCount > erased.pingCount;
    }

    /** For the head of an earlier release, whose asset has met all of that release's edits by a time. */
    public TrackHead converted(long instantMillis, long strayPings, InForce profile) {
        return new TrackHead(
                pingCount,
                serial,
                lateSpanMillis,
                erased,
                open,
                openEnd,
                late,
                Notes.of(new Notes.FenceEdits(Stamps.UPGRADE, instantMillis, false)),
                TrackArea.WORLD,
                strayPings,
                instantMillis,
                profile.profileVersion() == 0 ? null : profile);
    }

    public void write(Packer out) {
        out.count(pingCount);
        out.count(serial);
        out.count(lateSpanMillis);
        erased.write(out);
        out.optional(open, (to, chunk) -> chunk.write(to));
        openEnd.write(out);
        out.optional(late, (to, chunk) -> chunk.write(to));
        unfiled.write(out);
        area.write(out);
        out.count(straysAtCheckpoint);
        out.count(convertedUntilMillis);
        out.optional(convertedProfile, (to, value) -> value.write(to));
    }

    public static TrackHead read(Unpacker in) {
        boolean isVersionTwo = in.version() == 2;
        return new TrackHead(
                in.count(),
                in.count(),
                in.count(),
                Erased.read(in),
                in.optional(TrackChunk::read),
                PingPacking.End.read(in),
                in.optional(LateChunk::read),
                isVersionTwo ? Notes.NONE : Notes.read(in),
                isVersionTwo ? TrackArea.NONE : TrackArea.read(in),
                isVersionTwo ? 0 : in.count(),
                isVersionTwo ? 0 : in.count(),
                isVersionTwo ? null : in.optional(InForce::read));
    }
}
