package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.tracks.TrackHead;
import dev.fenceline.service.visits.Ledger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deletes the rows of a removed asset, a bounded piece at a time. Safe to repeat. */
public final class Eraser {
    private static final int RECORDS_PER_PIECE = 250;

    private final RowStore rows;
    private final Ledger ledger;
    private final Deliveries deliveries;

    public Eraser(RowStore rows, Ledger ledger, Deliveries deliveries) {
        this.rows = rows;
        this.ledger = ledger;
        this.deliveries = deliveries;
    }

    /** Returns what is left to do, or null. */
    TrackedAsset.@Nullable Erasing eraseSome(
            AssetKey key, TrackedAsset.Erasing erasing, TrackHead.Erased track, long nowMillis) {
        Erasure history = erasing.history();
        boolean deletedAny = ledger.tracks().eraseSome(key, track, RECORDS_PER_PIECE);
        if (history != null) {
            ledger.erasures().record(key, history, nowMillis);
            deletedAny |= eraseEvents(key, history);
            deletedAny |= ledger.visits().eraseSome(key, history, RECORDS_PER_PIECE);
            deletedAny |= ledger.alerts().eraseSome(key, history, RECORDS_PER_PIECE);
        }
        if (deletedAny) {
            return erasing;
        }
        String deliveriesAfter = history == null ? null : deliveries.eraseSome(key, history, erasing.deliveriesAfter());
        if (deliveriesAfter != null) {
            return new TrackedAsset.Erasing(history, deliveriesAfter);
        }
        rows.overwriteDeleted();
        return null;
    }

    /** Deliveries are found from their events, so they go first. */
    private boolean eraseEvents(AssetKey key, Erasure history) {
        List<StoredEvent> events = ledger.history().coveredBy(key, history, RECORDS_PER_PIECE);
        deliveries.eraseOf(events);
        ledger.history().erase(events);
        return !events.isEmpty();
    }
}
