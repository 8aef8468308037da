package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import java.util.List;

/**
 * Deletes the rows and asset items whose time has come. It finds the rows by walking every table, because an index
 * would hold each key a second time, and make the file nearly half as large again. For one thread at a time.
 */
public final class Eviction {
    /** Keeps a transaction short, since every other write waits for it. */
    static final int ROWS_AT_ONCE = 1_000;

    private static final List<Table> TABLES = List.of(Table.values());
    private static final RowKey START = new RowKey(TABLES.get(0), "", "");

    private record Seen(RowKey key, long evictAtMillis) {}

    private final Database database;
    private final JournaledRows journaled;
    private final ServiceClock clock;
    private RowKey position = START;

    Eviction(Database database, JournaledRows journaled, ServiceClock clock) {
        this.journaled = journaled;
        this.database = database;
        this.clock = clock;
    }

    /** Takes a short step. Returns false if that ended a walk, so that the next step starts another. */
    public boolean step() {
        long nowMillis = clock.nowMillis();
        if (position.equals(START)) {
            fileIfPossible();
        }
        Table table = position.table();
        List<Seen> rows = database.read(sql -> sql.list(
                "SELECT part, sort, evict_at FROM " + Schema.nameOf(table)
                        + " WHERE (part, sort) > (?, ?) ORDER BY part, sort LIMIT ?",
                row -> new Seen(
                        new RowKey(table, row.getString(1), PackedSort.unpack(row.getBytes(2))), row.getLong(3)),
                position.partition(),
                PackedSort.pack(position.sort()),
                ROWS_AT_ONCE));
        List<RowKey> due = rows.stream()
                .filter(row -> row.evictAtMillis <= nowMillis)
                .map(Seen::key)
                .toList();
        if (!due.isEmpty()) {
            journaled.evict(due, nowMillis);
        }
        int nextTable = TABLES.indexOf(table) + 1;
        if (rows.size() == ROWS_AT_ONCE) {
            position = rows.get(rows.size() - 1).key;
        } else if (nextTable < TABLES.size()) {
            position = new RowKey(TABLES.get(nextTable), "", "");
        } else if (evictAssets(nowMillis) < ROWS_AT_ONCE) {
            position = START;
            return false;
        }
        return true;
    }

    private void fileIfPossible() {
        try {
            journaled.file();
        } catch (StoreUnavailableException ignored) {
            // On a full disk, this walk may be what makes room for them. The worker that files reports the fault.
        }
    }

    private int evictAssets(long nowMillis) {
        return database.write(sql -> sql.update(
                "DELETE FROM assets WHERE rowid IN (SELECT rowid FROM assets WHERE evict_at <> " + Schema.NEVER
                        + " AND evict_at <= ? LIMIT ?)",
                nowMillis,
                ROWS_AT_ONCE));
    }
}
