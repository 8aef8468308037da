package dev.fenceline.service.tracks;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A run of the pings that came in order of time, after the state that the asset had before them. The pings of a sealed
 * chunk never change. Its checkpoint is replaced when late pings change the past.
 *
 * @param firstIndex how many such pings came before
 * @param afterMillis the time of the ping before the first
 * @param isOrigin whether no track comes before it
 * @param openedAtMillis when the first ping arrived
 * @param knownSerial the checkpoint reflects late pings up to this serial
 * @param checkpoint the stored form of an {@link AssetState}
 * @param pings as {@link PingPacking} writes them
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
        byte[] pings) {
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
                packed);
    }

    public TrackChunk withCheckpoint(AssetState state, long serial) {
        return new TrackChunk(
                firstIndex,
                count,
                afterMillis,
                isOrigin,
                openedAtMillis,
                lastArrivalMillis,
                serial,
                state.toBytes(),
                pings);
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
    }

    static TrackChunk read(Unpacker in) {
        long openedAtMillis = in.count();
        return new TrackChunk(
                in.count(),
                in.smallCount(),
                openedAtMillis - in.signed(),
                in.flag(),
                openedAtMillis,
                openedAtMillis + in.count(),
                in.count(),
                in.block(),
                in.block());
    }
}
