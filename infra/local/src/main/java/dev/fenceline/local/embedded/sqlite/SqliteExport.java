package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads all that a file holds, a page at a time, for a copy that can go on where it stopped. */
public final class SqliteExport {
    private static final int PAGE_ROWS = 1_000;
    private static final int PAGE_ASSETS = 200;
    private static final int PAGE_MESSAGES = 500;
    private static final int PAGE_OUTBOX_BYTES = 64 * 1024;

    /**
     * All items of one kind, in the order of their keys.
     *
     * @param pageAfter takes a key, or an empty list for the start, and gives no item at the end
     */
    public record Listing<T>(long count, Function<List<String>, List<Keyed<T>>> pageAfter) {}

    public record Keyed<T>(List<String> key, T item) {}

    @SuppressWarnings("ArrayRecordComponent")
    public record Blob(String name, byte[] value) {}

    private final SqliteStore store;
    private final Database database;

    public SqliteExport(SqliteStore store) {
        this.store = store;
        this.database = store.database();
        store.assets().save();
        store.journaledRows().file();
    }

    public Listing<Row> rows(Table table) {
        String query =
                RowTables.selectFrom(table, "part, sort") + " WHERE (part, sort) > (?, ?) ORDER BY part, sort LIMIT ?";
        return new Listing<>(
                count(Schema.nameOf(table)),
                after -> database.read(sql -> sql.list(
                        query,
                        row -> {
                            var key = new RowKey(table, row.getString("part"), PackedSort.unpack(row.getBytes("sort")));
                            return new Keyed<>(List.of(key.partition(), key.sort()), RowTables.decode(key, row));
                        },
                        text(after, 0),
                        PackedSort.pack(text(after, 1)),
                        PAGE_ROWS)));
    }

    public Listing<AssetStore.Item> assets() {
        return new Listing<>(
                count("assets"),
                after -> database.read(sql -> sql.list(
                        "SELECT owner, asset, version, state, wake_at, evict_at FROM assets"
                                + " WHERE (owner, asset) > (?, ?) ORDER BY owner, asset LIMIT ?",
                        row -> {
                            var key = new AssetKey(row.getString(1), row.getString(2));
                            return new Keyed<>(
                                    List.of(key.owner(), key.asset()),
                                    new AssetStore.Item(
                                            key, row.getLong(3), row.getBytes(4), row.getLong(5), row.getLong(6)));
                        },
                        text(after, 0),
                        text(after, 1),
                        PAGE_ASSETS)));
    }

    /** One to a page, since it may be large. */
    public Listing<Blob> blobs() {
        return new Listing<>(
                count("blob_chunks WHERE number = 0"),
                after -> database
                        .read(sql -> sql.list(
                                "SELECT name FROM blob_chunks WHERE name > ? ORDER BY name LIMIT 1",
                                row -> row.getString(1),
                                text(after, 0)))
                        .stream()
                        .map(name -> new Keyed<>(
                                List.of(name),
                                new Blob(name, store.backend().blobs().get(name).orElseThrow())))
                        .toList());
    }

    public Listing<DeliveryQueue.Message> messages() {
        return new Listing<>(
                count("messages"),
                after -> database.read(sql -> sql.list(
                        "SELECT id, lane, group_id, body FROM messages WHERE id > ? ORDER BY id LIMIT ?",
                        row -> new Keyed<>(
                                List.of(row.getString(1)),
                                new DeliveryQueue.Message(
                                        row.getString(2),
                                        row.getString(3),
                                        "exported-" + row.getString(1),
                                        row.getString(4))),
                        id(after),
                        PAGE_MESSAGES)));
    }

    /** An item is the outboxes that were stored together. */
    public Listing<List<byte[]>> outboxes() {
        return new Listing<>(count("outboxes"), after -> {
            List<Keyed<List<byte[]>>> page = new ArrayList<>();
            int bytes = 0;
            for (SqliteLog.Chunk chunk : store.outboxes().after(id(after))) {
                page.add(new Keyed<>(
                        List.of(Long.toString(chunk.id())), store.outboxes().entries(chunk)));
                bytes += chunk.bytes();
                if (bytes >= PAGE_OUTBOX_BYTES) {
                    break;
                }
            }
            return page;
        });
    }

    private long count(String source) {
        return database.read(sql -> sql.number("SELECT count(*) FROM " + source));
    }

    private static String text(List<String> key, int index) {
        return key.isEmpty() ? "" : key.get(index);
    }

    private static long id(List<String> key) {
        return key.isEmpty() ? 0 : Long.parseLong(key.get(0));
    }
}
