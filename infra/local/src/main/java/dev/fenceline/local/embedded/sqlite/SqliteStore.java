package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.Backend;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Settings;
import dev.fenceline.service.port.Telemetry;
import java.nio.file.Path;

/** The five ports on one SQLite file, and the consuming ends that the workers need. Other processes may open it too. */
public final class SqliteStore implements AutoCloseable {
    /** Keeps a transaction short, since every other write waits for it. */
    private static final int EVICTIONS_AT_ONCE = 500;

    private final Database database;
    private final SqliteLog stream;
    private final SqliteLog outboxes;
    private final SqliteQueue queue;
    private final Backend backend;

    public SqliteStore(Path file, Telemetry telemetry, ServiceClock clock, Settings settings) {
        database = new Database(file);
        stream = new SqliteLog(database, "stream");
        outboxes = new SqliteLog(database, "outboxes");
        queue = new SqliteQueue(database, clock);
        backend = new Backend(
                new SqliteStream(database, stream),
                new SqliteAssets(database, outboxes),
                new SqliteRows(database),
                new SqliteBlobs(database),
                queue,
                telemetry,
                clock,
                settings);
    }

    public Backend backend() {
        return backend;
    }

    public SqliteLog stream() {
        return stream;
    }

    public SqliteLog outboxes() {
        return outboxes;
    }

    public SqliteQueue queue() {
        return queue;
    }

    /** Deletes some of the rows and asset items whose time has come. Returns false once none was left. */
    public boolean evictSome() {
        long nowMillis = backend.clock().nowMillis();
        String expired = " WHERE evict_at <> " + Schema.NEVER + " AND evict_at <= ? LIMIT " + EVICTIONS_AT_ONCE + ")";
        String documents = "DELETE FROM documents WHERE rowid IN (SELECT rowid FROM documents" + expired;
        String assets = "DELETE FROM assets WHERE (owner, asset) IN (SELECT owner, asset FROM assets" + expired;
        return database.write(sql -> sql.update(documents, nowMillis) + sql.update(assets, nowMillis)) > 0;
    }

    Database database() {
        return database;
    }

    @Override
    public void close() {
        database.close();
    }
}
