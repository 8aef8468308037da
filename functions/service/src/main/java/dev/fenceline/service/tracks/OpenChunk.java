package dev.fenceline.service.tracks;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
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

    void replaceLast(UnaryOperator<Ping> change) {
        List<Ping> pings = new ArrayList<>(chunk().unpack());
        pings.set(count - 1, change.apply(pings.get(count - 1)));
        var out = new Packer();
        var again = new PingPacking();
        pings.forEach(ping -> again.write(out, ping));
        chunk = chunk.withPings(count, out.toBytes(), lastArrivalMillis);
    }
}
