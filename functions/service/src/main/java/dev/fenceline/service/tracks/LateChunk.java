package dev.fenceline.service.tracks;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import java.util.List;

/**
 * Late pings of one asset. Sealed, they are in order of time and never change.
 *
 * @param openedAtMillis when the first of them arrived
 */
public record LateChunk(long openedAtMillis, long lastArrivalMillis, List<LatePing> pings) {
    /** @param serial rises with the arrival of each late ping of the asset */
    public record LatePing(long serial, Ping ping) {}

    public long lastSerial() {
        return pings.stream().mapToLong(LatePing::serial).max().orElse(0);
    }

    public byte[] toBytes() {
        return Binary.encode(this::write);
    }

    public static LateChunk fromBytes(byte[] bytes) {
        return Binary.decode("a chunk of late pings", bytes, LateChunk::read);
    }

    void write(Packer out) {
        long lastSerial = lastSerial();
        var packing = new PingPacking();
        out.count(lastSerial);
        out.count(openedAtMillis);
        out.count(lastArrivalMillis);
        out.list(pings, (to, late) -> {
            to.count(lastSerial - late.serial);
            packing.write(to, late.ping);
        });
    }

    static LateChunk read(Unpacker in) {
        long lastSerial = in.count();
        var packing = new PingPacking();
        return new LateChunk(
                in.count(), in.count(), in.list(from -> new LatePing(lastSerial - from.count(), packing.read(from))));
    }
}
