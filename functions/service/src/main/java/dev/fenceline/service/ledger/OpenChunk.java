package dev.fenceline.service.ledger;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.service.codec.TrackChunk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The chunk that is taking pings. */
final class OpenChunk {
    private TrackChunk chunk;
    private @Nullable Packer packed;
    private final PingPacking packing;
    private int count;
    private long lastArrivalMillis;

    OpenChunk(TrackChunk stored, PingPacking.End end) {
        packing = new PingPacking(end);
        chunk = stored;
        count = stored.count();
        lastArrivalMillis = stored.lastArrivalMillis();
    }

    TrackChunk chunk() {
        if (packed != null && count != chunk.count()) {
            chunk = chunk.withPings(count, packed.toBytes(), lastArrivalMillis);
        }
        return chunk;
    }

    PingPacking.End end() {
        return packing.end();
    }

    int packedBytes() {
        return packed == null ? chunk.pings().length : packed.size();
    }

    long openedAtMillis() {
        return chunk.openedAtMillis();
    }

    long lastArrivalMillis() {
        return lastArrivalMillis;
    }

    void add(Ping ping, long arrivalMillis) {
        if (packed == null) {
            packed = new Packer(chunk.pings());
        }
        packing.write(packed, ping);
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
        packed = null;
    }
}
