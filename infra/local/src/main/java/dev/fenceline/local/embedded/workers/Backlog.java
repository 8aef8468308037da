package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sqlite.SqliteLog;
import dev.fenceline.local.embedded.sqlite.SqliteLog.Chunk;
import dev.fenceline.service.port.Payload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** One owner's waiting entries of one log. Only the consumer's thread changes it. */
final class Backlog {
    /** An entry's place is its chunk's id above these bits, and its index. Assets hold places, so this is part of the stored format. */
    private static final int INDEX_BITS = 20;

    /** Over a shorter time, the pace says more of a cold start than of the work. */
    private static final long MIN_PACE_MILLIS = 10_000;

    private static final long MAX_PACE_MILLIS = 20_000;

    /** @param place rises through the log, and is the same whenever the entry is given again */
    record Entry(long place, Payload payload) {
        byte[] data() {
            return payload.toBytes();
        }
    }

    /** What other threads may know of it. */
    record Standing(long firstId, long oldestAtMillis, long bytes, long doneBytes, long paceSinceMillis) {
        static final Standing EMPTY = new Standing(Long.MAX_VALUE, Long.MAX_VALUE, 0, 0, Long.MAX_VALUE);

        /** How long the oldest entry has waited or, if more, how long all would take at the recent pace. */
        long waitMillis(long nowMillis) {
            long paceMillis = nowMillis - paceSinceMillis;
            long neededMillis = paceMillis >= MIN_PACE_MILLIS && doneBytes > 0 ? bytes * paceMillis / doneBytes : 0;
            return Math.max(nowMillis - oldestAtMillis, neededMillis);
        }
    }

    private record Waiting(Chunk chunk, long seenAtMillis) {}

    private final SqliteLog log;
    private final Deque<Waiting> unread = new ArrayDeque<>();
    private final Deque<Waiting> begun = new ArrayDeque<>();

    /** What is left of the begun chunks. */
    private final Deque<Entry> entries = new ArrayDeque<>();

    private long bytes;
    private long doneBytes;
    private long paceSinceMillis;
    private volatile Standing standing = Standing.EMPTY;

    Backlog(SqliteLog log) {
        this.log = log;
    }

    Standing standing() {
        return standing;
    }

    boolean isEmpty() {
        return begun.isEmpty() && unread.isEmpty();
    }

    void add(Chunk chunk, long nowMillis) {
        if (isEmpty()) {
            bytes = 0;
            doneBytes = 0;
            paceSinceMillis = nowMillis;
        }
        unread.add(new Waiting(chunk, nowMillis));
        bytes += chunk.bytes();
        publish();
    }

    /** The first entries, until they reach either bound. */
    List<Entry> first(int maxBytes, int maxEntries) {
        List<Entry> first = new ArrayList<>();
        int takenBytes = 0;
        for (Iterator<Entry> read = entries.iterator(); takenBytes < maxBytes && first.size() < maxEntries; ) {
            if (read.hasNext()) {
                Entry entry = read.next();
                first.add(entry);
                takenBytes += bytesOf(entry);
            } else if (unread.isEmpty()) {
                break;
            } else {
                read = readNextChunk().iterator();
            }
        }
        return first;
    }

    /** Takes out so many of the first entries, and passes on each chunk that this finishes. */
    void remove(int count, long nowMillis, Consumer<Chunk> finished) {
        for (int i = 0; i < count; i++) {
            int entryBytes = bytesOf(entries.remove());
            bytes -= entryBytes;
            doneBytes += entryBytes;
        }
        long firstOpenId = entries.isEmpty() ? Long.MAX_VALUE : entries.element().place >> INDEX_BITS;
        while (!begun.isEmpty() && begun.element().chunk.id() < firstOpenId) {
            finished.accept(begun.remove().chunk);
        }
        if (nowMillis - paceSinceMillis > MAX_PACE_MILLIS) {
            paceSinceMillis += (nowMillis - paceSinceMillis) / 2;
            doneBytes /= 2;
        }
        publish();
    }

    static List<Entry> entriesOf(SqliteLog log, Chunk chunk) {
        List<Entry> read = new ArrayList<>();
        for (Payload payload : log.payloads(chunk)) {
            read.add(new Entry((chunk.id() << INDEX_BITS) + read.size(), payload));
        }
        return read;
    }

    private List<Entry> readNextChunk() {
        Chunk chunk = unread.element().chunk;
        List<Entry> read = entriesOf(log, chunk);
        entries.addAll(read);
        begun.add(unread.remove());
        return read;
    }

    private void publish() {
        Waiting first = begun.isEmpty() ? unread.peek() : begun.peek();
        standing = first == null
                ? Standing.EMPTY
                : new Standing(first.chunk.id(), first.seenAtMillis, bytes, doneBytes, paceSinceMillis);
    }

    private static int bytesOf(Entry entry) {
        return Integer.BYTES + entry.data().length;
    }
}
