package dev.fenceline.service.ledger;

import dev.fenceline.service.codec.Outbox;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.time.Duration;

/** How far dispatch has recorded an asset's outboxes. It says so only when the evaluator asks. */
public final class Receipts {
    /** Less than a tombstone's life, after which an asset's versions start again. */
    private static final long LIFE_MILLIS = Duration.ofDays(15).toMillis();

    private final RowStore rows;

    public Receipts(RowStore rows) {
        this.rows = rows;
    }

    /** To be written only after all rows of this outbox, and of those before it. */
    public static RowWrite writeFor(Outbox outbox) {
        return RowWrite.putUnlessNewer(
                new Row(key(outbox.key()), outbox.assetVersion(), new byte[0], outbox.arrivalMillis() + LIFE_MILLIS));
    }

    public boolean isRecorded(AssetKey key, long assetVersion, long nowMillis) {
        return rows.get(key(key))
                .filter(row -> row.version() >= assetVersion && row.evictAtMillis() > nowMillis)
                .isPresent();
    }

    private static RowKey key(AssetKey key) {
        return new RowKey(Table.VISITS, RowKey.partitionOf("receipt", key.owner(), key.asset()), "latest");
    }
}
