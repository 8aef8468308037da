package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.StoreUnavailableException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;

/** The erasures whose bytes may still be in the files. They are noted in the database, so a crash forgets none. */
public final class Overwrites {
    /** By then the logs have been trimmed of all but what is stuck. */
    static final int ROUNDS_OF_PATIENCE = 3;

    private final Database database;
    private final UnusedSpace unusedSpace;
    private final Runnable emptyJournals;

    /** The newest request of each of the last rounds, oldest first. */
    private final Deque<Long> newestIds = new ArrayDeque<>(Collections.nCopies(ROUNDS_OF_PATIENCE, 0L));

    private long overwrittenWhileStuckId;

    /** @param emptyJournals moves all that the journals hold into the tables */
    Overwrites(Database database, UnusedSpace unusedSpace, Runnable emptyJournals) {
        this.emptyJournals = emptyJournals;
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
     * One round. A request stays pending while either log has a row from before it, since that may hold the asset's
     * pings or events, or the removal that has yet to replace its state. Overwriting reads the whole file, so it is done
     * when a request can end, and once before that for a request that a stuck row holds up.
     *
     * @param eraseQueued takes erased events out of the queue, whose one reading so serves all erasures of a round
     */
    public synchronized void carryOut(Runnable eraseQueued) {
        newestIds.add(database.read(sql -> sql.number("SELECT max(id) FROM overwrites")));
        long overdueId = newestIds.remove();
        long stuckId = database.read(sql -> sql.number("SELECT max(id) FROM overwrites WHERE id <= ?", overdueId));
        long readyId = database.read(sql -> sql.number("""
                SELECT max(id) FROM overwrites
                WHERE NOT EXISTS (SELECT 1 FROM stream WHERE stream.id <= stream_id)
                  AND NOT EXISTS (SELECT 1 FROM outboxes WHERE outboxes.id <= outbox_id)"""));
        if (readyId == 0 && stuckId <= overwrittenWhileStuckId) {
            return;
        }
        eraseQueued.run();
        emptyJournals.run();
        try {
            if (unusedSpace.overwrite()) {
                overwrittenWhileStuckId = stuckId;
                database.write(sql -> sql.update("DELETE FROM overwrites WHERE id <= ?", readyId));
            }
        } catch (IOException e) {
            throw new StoreUnavailableException("Erased data could not be overwritten: " + e.getMessage(), e);
        }
    }
}
