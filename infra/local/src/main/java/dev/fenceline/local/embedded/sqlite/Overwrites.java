package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.StoreUnavailableException;
import java.io.IOException;

/** The erasures whose bytes may still be in the files. They are noted in the database, so a crash forgets none. */
public final class Overwrites {
    private final Database database;
    private final UnusedSpace unusedSpace;

    Overwrites(Database database, UnusedSpace unusedSpace) {
        this.database = database;
        this.unusedSpace = unusedSpace;
    }

    void request() {
        database.write(sql -> sql.update("""
                INSERT INTO overwrites (stream_id, outbox_id) VALUES (
                  coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'stream'), 0),
                  coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'outboxes'), 0))"""));
    }

    public long pending() {
        return database.read(sql -> sql.number("SELECT count(*) FROM overwrites"));
    }

    /**
     * If any is pending, overwrites all that has been deleted. A request stays pending while either log has a row from
     * before it, since that may hold the asset's pings or events, or the removal that has yet to replace its state.
     */
    public synchronized void carryOut() {
        if (pending() == 0) {
            return;
        }
        long lastId = database.read(sql -> sql.number("""
                SELECT max(id) FROM overwrites
                WHERE NOT EXISTS (SELECT 1 FROM stream WHERE stream.id <= stream_id)
                  AND NOT EXISTS (SELECT 1 FROM outboxes WHERE outboxes.id <= outbox_id)"""));
        try {
            if (unusedSpace.overwrite()) {
                database.write(sql -> sql.update("DELETE FROM overwrites WHERE id <= ?", lastId));
            }
        } catch (IOException e) {
            throw new StoreUnavailableException("Erased data could not be overwritten: " + e.getMessage(), e);
        }
    }
}
