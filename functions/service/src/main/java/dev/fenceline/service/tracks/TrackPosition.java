package dev.fenceline.service.tracks;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;

/**
 * A ping's place in its track. Pings of one time keep their order of arrival, and a late one always came after those
 * that were not.
 *
 * @param number the index of a ping that came in order, or the serial of a late one
 */
public record TrackPosition(long timeMillis, boolean isLate, long number) implements Comparable<TrackPosition> {
    /** Before every ping of a time. */
    public static TrackPosition before(long timeMillis) {
        return new TrackPosition(timeMillis, false, -1);
    }

    /** The position that a chunk's checkpoint stands for. */
    public static TrackPosition before(TrackChunk chunk) {
        return new TrackPosition(chunk.afterMillis(), false, chunk.firstIndex() - 1);
    }

    @Override
    public int compareTo(TrackPosition other) {
        if (timeMillis != other.timeMillis) {
            return Long.compare(timeMillis, other.timeMillis);
        }
        return isLate != other.isLate ? Boolean.compare(isLate, other.isLate) : Long.compare(number, other.number);
    }

    public void write(Packer out) {
        out.signed(timeMillis);
        out.flag(isLate);
        out.signed(number);
    }

    public static TrackPosition read(Unpacker in) {
        return new TrackPosition(in.signed(), in.flag(), in.signed());
    }
}
