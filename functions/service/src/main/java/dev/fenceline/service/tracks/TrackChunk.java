package dev.fenceline.service.tracks;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.timeline.Label;
import dev.fenceline.service.timeline.Notes;
import dev.fenceline.service.timeline.Occasion;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A run of the pings that came in order of time, after the state that the asset had before them. The pings of a sealed
 * chunk never change. Its checkpoint is replaced when a correction changes the past.
 *
 * @param firstIndex how many such pings came before
 * @param afterMillis the time of the ping before the first
 * @param isOrigin whether no track comes before it
 * @param openedAtMillis when the first ping arrived
 * @param knownSerial the checkpoint reflects the correction with this serial
 * @param checkpoint the stored form of an {@link AssetState}
 * @param pings as {@link PingPacking} writes them
 * @param inForce the edits at the checkpoint
 * @param notes those that were made since the chunk before, up to this one's last ping
 * @param isConverted whether format version 2 stored it, which noted neither edits nor the profile
 */
@SuppressWarnings("ArrayRecordComponent")
public record TrackChunk(
        long firstIndex,
        int count,
        long afterMillis,
        boolean isOrigin,
        long openedAtMillis,
        long lastArrivalMillis,
        long knownSerial,
        byte[] checkpoint,
        byte[] pings,
        InForce inForce,
        Notes notes,
        boolean isConverted) {
    private static final long LIVE_WITHIN_MILLIS = 3_600_000;

    /** Whether a ping that arrives at this time makes its asset live. */
    public static boolean isLive(long pingMillis, long arrivalMillis) {
        return Math.abs(arrivalMillis - pingMillis) <= LIVE_WITHIN_MILLIS;
    }

    public AssetState startState() {
        try {
            return AssetState.fromBytes(checkpoint);
        } catch (IllegalArgumentException e) {
            throw new UnreadableDataException("Cannot read the checkpoint of a track.", e);
        }
    }

    public List<Ping> unpack() {
        var in = new Unpacker(pings);
        var packing = new PingPacking();
        return Stream.generate(() -> packing.read(in)).limit(count).toList();
    }

    public TrackChunk withPings(int newCount, byte[] packed, long arrivalMillis) {
        return new TrackChunk(
                firstIndex,
                newCount,
                afterMillis,
                isOrigin,
                openedAtMillis,
                Math.max(lastArrivalMillis, arrivalMillis),
                knownSerial,
                checkpoint,
                packed,
                inForce,
                notes,
                isConverted);
    }

    public TrackChunk withCheckpoint(AssetState state, Map<Occasion, Label> earlierLabels, long serial) {
        return new TrackChunk(
                firstIndex,
                count,
                afterMillis,
                isOrigin,
                openedAtMillis,
                lastArrivalMillis,
                serial,
                state.toBytes(),
                pings,
                inForce.withEarlierLabels(earlierLabels),
                notes,
                isConverted);
    }

    public TrackChunk plus(Notes later) {
        return new TrackChunk(
                firstIndex,
                count,
                afterMillis,
                isOrigin,
                openedAtMillis,
                lastArrivalMillis,
                knownSerial,
                checkpoint,
                pings,
                inForce,
                notes.plus(later),
                isConverted);
    }

    public byte[] toBytes() {
        return Binary.encode(this::write);
    }

    public static TrackChunk fromBytes(byte[] bytes) {
        return Binary.decode("a chunk of a track", bytes, TrackChunk::read);
    }

    void write(Packer out) {
        out.count(openedAtMillis);
        out.count(firstIndex);
        out.count(count);
        out.signed(openedAtMillis - afterMillis);
        out.flag(isOrigin);
        out.count(lastArrivalMillis - openedAtMillis);
        out.count(knownSerial);
        out.block(checkpoint);
        out.block(pings);
        inForce.write(out);
        notes.write(out);
        out.flag(isConverted);
    }

    static TrackChunk read(Unpacker in) {
        long openedAtMillis = in.count();
        boolean isVersionTwo = in.version() == 2;
        var chunk = new TrackChunk(
                in.count(),
                in.smallCount(),
                openedAtMillis - in.signed(),
                in.flag(),
                openedAtMillis,
                openedAtMillis + in.count(),
                in.count(),
                in.block(),
                in.block(),
                isVersionTwo ? InForce.at(0, AssetProfile.NONE, 0) : InForce.read(in),
                isVersionTwo ? Notes.NONE : Notes.read(in),
                isVersionTwo || in.flag());
        return isVersionTwo ? chunk.withEditsOfVersionTwo() : chunk;
    }

    /** A fence of that version has its time of saving as its stamp, and took effect with the next ping that arrived. */
    private TrackChunk withEditsOfVersionTwo() {
        List<Ping> all = unpack();
        boolean wasLive = !all.isEmpty() && isLive(all.get(0).timeMillis(), openedAtMillis);
        List<Notes.FenceEdits> edits = wasLive
                ? all.stream()
                        .map(ping -> new Notes.FenceEdits(
                                Math.max(ping.timeMillis(), openedAtMillis), ping.timeMillis(), false))
                        .toList()
                : List.of(new Notes.FenceEdits(openedAtMillis, Math.max(0, afterMillis) + 1, false));
        return new TrackChunk(
                firstIndex,
                count,
                afterMillis,
                isOrigin,
                openedAtMillis,
                lastArrivalMillis,
                knownSerial,
                checkpoint,
                pings,
                InForce.at(wasLive && !isOrigin ? afterMillis : openedAtMillis, AssetProfile.NONE, 0),
                Notes.NONE.plus(new Notes(edits, List.of(), List.of())),
                true);
    }
}
