package dev.fenceline.service.tracks;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;

/**
 * The end of an asset's track, kept while late pings from before it have yet to be judged.
 *
 * @param serial the track's, when it happened
 * @param afterMillis no ping before it is dated later
 * @param beforeIndex the index of the first ping in order that came after it
 * @param erasedBefore what had been erased of the track until then
 */
public record Removal(
        long serial, long afterMillis, long beforeIndex, long clockMillis, TrackHead.Erased erasedBefore) {
    boolean precedes(TrackPosition position) {
        return position.isLate() ? position.timeMillis() > afterMillis : position.number() >= beforeIndex;
    }

    public void write(Packer out) {
        out.count(serial);
        out.signed(afterMillis);
        out.count(beforeIndex);
        out.signed(clockMillis);
        erasedBefore.write(out);
    }

    public static Removal read(Unpacker in) {
        return new Removal(in.count(), in.signed(), in.count(), in.signed(), TrackHead.Erased.read(in));
    }
}
