package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.Payload;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An ordered log with one consumer. Entries that are appended together share a row, which costs far less than a row each. */
public final class SqliteLog {
    /** The owner of the rows that format version 1 left. They mix owners, and come before all others. */
    public static final String MIXED_OWNERS = "";

    /** A row ends once it has this much. */
    private static final int ROW_BYTES = 64 * 1024;

    private static final int CHUNKS_AT_ONCE = 2_000;
    private static final int DROPPED_BYTES_AT_ONCE = 128 * 1024;
    private static final long MAX_FRESH_BYTES = Runtime.getRuntime().maxMemory() / 32;

    /** Stands for entries that were stored as one row. Ids rise by one, and are never used again. */
    public record Chunk(long id, String owner, int bytes) {}

    private record Fresh(Chunk chunk, List<Payload> entries, long heldBytes) {}

    private final Database database;
    private final String table;
    private final String insert;

    /** What this process has just appended, so that a consumer that keeps up need neither read nor decode it. */
    private final Map<Long, Fresh> fresh = new ConcurrentHashMap<>();

    private final AtomicLong freshBytes = new AtomicLong();
    private volatile long lastAppendedId;
    private volatile Runnable listener = () -> {};

    SqliteLog(Database database, String table) {
        this.database = database;
        this.table = table;
        insert = "INSERT INTO " + table + " (owner, entries) VALUES (?, ?)";
    }

    /** Runs the listener after each append by this process. */
    public void onAppend(Runnable listener) {
        this.listener = listener;
    }

    /** The id of this process's latest append, or 0. */
    public long lastAppendedId() {
        return lastAppendedId;
    }

    /** Some of the chunks that follow an id, in order, and at least one if there is any. */
    public List<Chunk> after(long id) {
        List<Chunk> chunks = new ArrayList<>();
        for (Fresh next = fresh.get(id + 1); next != null; next = fresh.get(next.chunk.id + 1)) {
            chunks.add(next.chunk);
        }
        return !chunks.isEmpty()
                ? chunks
                : database.read(sql -> sql.list(
                        "SELECT id, owner, length(entries) FROM " + table + " WHERE id > ? ORDER BY id LIMIT ?",
                        row -> new Chunk(row.getLong(1), row.getString(2), row.getInt(3)),
                        id,
                        CHUNKS_AT_ONCE));
    }

    public List<byte[]> entries(Chunk chunk) {
        return payloads(chunk).stream().map(Payload::toBytes).toList();
    }

    public List<Payload> payloads(Chunk chunk) {
        Fresh held = forget(chunk);
        return held != null
                ? held.entries
                : unpack(database.read(sql -> sql.one(
                                "SELECT entries FROM " + table + " WHERE id = ?", row -> row.getBytes(1), chunk.id))
                        .orElseThrow());
    }

    /** Deletes the chunks in the order given, in short transactions. Safe to repeat. */
    public void drop(List<Chunk> chunks) {
        for (int from = 0, to = 0; from < chunks.size(); from = to) {
            for (int bytes = 0; to < chunks.size() && to - from < CHUNKS_AT_ONCE && bytes < DROPPED_BYTES_AT_ONCE; ) {
                bytes += chunks.get(to++).bytes;
            }
            List<Chunk> part = chunks.subList(from, to);
            database.write(sql -> delete(sql, part));
            part.forEach(this::forget);
        }
    }

    private int delete(Sql sql, List<Chunk> chunks) throws SQLException {
        for (int from = 0, to = 1; from < chunks.size(); from = to++) {
            while (to < chunks.size() && chunks.get(to).id == chunks.get(to - 1).id + 1) {
                to++;
            }
            sql.update(
                    "DELETE FROM " + table + " WHERE id BETWEEN ? AND ?", chunks.get(from).id, chunks.get(to - 1).id);
        }
        return chunks.size();
    }

    int insert(Sql sql, Map<String, List<Payload>> entriesByOwner) throws SQLException {
        for (Map.Entry<String, List<Payload>> owned : entriesByOwner.entrySet()) {
            List<Payload> entries = owned.getValue();
            for (int from = 0, to = 0; from < entries.size(); from = to) {
                int bytes = 0;
                long heldBytes = 0;
                for (; to < entries.size() && bytes < ROW_BYTES; to++) {
                    bytes += Integer.BYTES + entries.get(to).toBytes().length;
                    heldBytes += entries.get(to).sizeBytes();
                }
                List<Payload> part = List.copyOf(entries.subList(from, to));
                long id = sql.insert(insert, owned.getKey(), pack(part, bytes));
                var appended = new Fresh(new Chunk(id, owned.getKey(), bytes), part, heldBytes);
                sql.afterCommit(() -> announce(appended));
            }
        }
        return entriesByOwner.size();
    }

    private void announce(Fresh appended) {
        if (freshBytes.get() < MAX_FRESH_BYTES) {
            freshBytes.addAndGet(appended.heldBytes);
            fresh.put(appended.chunk.id, appended);
        }
        lastAppendedId = appended.chunk.id;
        listener.run();
    }

    private @Nullable Fresh forget(Chunk chunk) {
        Fresh held = fresh.remove(chunk.id);
        if (held != null) {
            freshBytes.addAndGet(-held.heldBytes);
        }
        return held;
    }

    private static byte[] pack(List<Payload> entries, int bytes) {
        byte[] packed = new byte[bytes];
        ByteBuffer out = ByteBuffer.wrap(packed);
        entries.forEach(entry -> out.putInt(entry.toBytes().length).put(entry.toBytes()));
        return packed;
    }

    /** From a damaged length on, the rest is one entry, which the consumer cannot read and so parks. */
    private static List<Payload> unpack(byte[] packed) {
        List<Payload> entries = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
            byte[] entry = new byte[length < 0 || length > in.remaining() ? in.remaining() : length];
            in.get(entry);
            entries.add(new Payload.Encoded(entry));
        }
        return entries;
    }
}
