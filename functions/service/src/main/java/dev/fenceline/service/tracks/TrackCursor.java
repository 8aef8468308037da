package dev.fenceline.service.tracks;

import dev.fenceline.engine.Ping;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Merges the pings that came in order with the late ones, holding only the chunks round its position. */
public final class TrackCursor {
    public record Entry(TrackPosition position, Ping ping) {}

    private final Iterator<TrackChunk> chunks;
    private final Iterator<LateChunk> lateChunks;
    private final long lastSerial;
    private final Consumer<TrackChunk> onLoad;
    private final Deque<Entry> inOrder = new ArrayDeque<>();
    private final PriorityQueue<Entry> late = new PriorityQueue<>(Comparator.comparing(Entry::position));
    private long lateLoadedMillis = Long.MIN_VALUE;

    private TrackPosition position;

    TrackCursor(
            TrackPosition after,
            Iterator<TrackChunk> chunks,
            Iterator<LateChunk> lateChunks,
            List<LateChunk.LatePing> unsealed,
            long lastSerial,
            Consumer<TrackChunk> onLoad) {
        this.onLoad = onLoad;
        this.position = after;
        this.chunks = chunks;
        this.lateChunks = lateChunks;
        this.lastSerial = lastSerial;
        addLate(unsealed);
    }

    /** Null at the end of the track. A ping that two chunks hold comes once. */
    public @Nullable Entry next() {
        while (true) {
            loadInOrder();
            loadLate();
            Entry first = earlier(inOrder.peek(), late.peek());
            if (first == null) {
                return null;
            }
            (first.position.isLate() ? late : inOrder).remove();
            if (first.position.compareTo(position) > 0) {
                position = first.position;
                return first;
            }
        }
    }

    /** Whether only late pings are left. */
    boolean isPastAllChunks() {
        return inOrder.isEmpty() && !chunks.hasNext();
    }

    private void loadInOrder() {
        while (inOrder.isEmpty() && chunks.hasNext()) {
            TrackChunk loaded = chunks.next();
            onLoad.accept(loaded);
            long index = loaded.firstIndex();
            for (Ping ping : loaded.unpack()) {
                inOrder.add(new Entry(new TrackPosition(ping.timeMillis(), false, index++), ping));
            }
        }
    }

    /** Chunks come in order of their first ping, so one that starts after the next ping is enough. */
    private void loadLate() {
        while (lateLoadedMillis <= nextTimeMillis() && lateChunks.hasNext()) {
            List<LateChunk.LatePing> pings = lateChunks.next().pings();
            lateLoadedMillis = pings.get(0).ping().timeMillis();
            addLate(pings);
        }
    }

    private long nextTimeMillis() {
        Entry first = earlier(inOrder.peek(), late.peek());
        return first == null ? Long.MAX_VALUE : first.position.timeMillis();
    }

    private void addLate(List<LateChunk.LatePing> pings) {
        for (LateChunk.LatePing each : pings) {
            if (each.serial() <= lastSerial) {
                late.add(new Entry(new TrackPosition(each.ping().timeMillis(), true, each.serial()), each.ping()));
            }
        }
    }

    private static @Nullable Entry earlier(@Nullable Entry one, @Nullable Entry other) {
        return one == null || (other != null && other.position.compareTo(one.position) < 0) ? other : one;
    }
}
