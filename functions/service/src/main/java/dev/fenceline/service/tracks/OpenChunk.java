package dev.fenceline.service.tracks;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.service.timeline.Notes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The chunk that is taking pings. */
final class OpenChunk {
    private static final int USUAL_PING_BYTES = 48;

    private final PingPacking packing;
    private TrackChunk chunk;

    /** The pings that {@link #chunk} does not have yet. */
    private @Nullable Packer added;

    private int count;
    private long lastArrivalMillis;

    OpenChunk(TrackChunk stored, PingPacking.End end) {
        packing = new PingPacking(end);
        chunk = stored;
        count = stored.count();
        lastArrivalMillis = stored.lastArrivalMillis();
    }

    TrackChunk chunk() {
        if (added != null) {
            chunk = chunk.withPings(count, added.toBytesAfter(chunk.pings()), lastArrivalMillis);
            added = null;
        }
        return chunk;
    }

    PingPacking.End end() {
        return packing.end();
    }

    int packedBytes() {
        return chunk.pings().length + (added == null ? 0 : added.size());
    }

    void file(Notes notes) {
        chunk = chunk.plus(notes);
    }

    boolean isConverted() {
        return chunk.isConverted();
    }

    int count() {
        return count;
    }

    int profileEdits() {
        return chunk.notes().profiles().size();
    }

    long firstIndex() {
        return chunk.firstIndex();
    }

    long openedAtMillis() {
        return chunk.openedAtMillis();
    }

    long lastArrivalMillis() {
        return lastArrivalMillis;
    }

    void add(Ping ping, long arrivalMillis) {
        if (added == null) {
            added = new Packer(USUAL_PING_BYTES);
        }
        packing.write(added, ping);
        count++;
        lastArrivalMillis = Math.max(lastArrivalMillis, arrivalMillis);
    }

    /** Returns false, and changes nothing, unless the last ping is a repeat of this one. */
    boolean replaceLast(Ping ping) {
        List<Ping> pings = new ArrayList<>(chunk().unpack());
        if (!pings.get(count - 1).isRepeatOf(ping)) {
            return false;
        }
        pings.set(count - 1, ping);
        var out = new Packer();
        var again = new PingPacking();
        pings.forEach(each -> again.write(out, each));
        chunk = chunk.withPings(count, out.toBytes(), lastArrivalMillis);
        return true;
    }
}
