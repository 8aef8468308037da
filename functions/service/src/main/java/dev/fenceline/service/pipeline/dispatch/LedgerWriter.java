package dev.fenceline.service.pipeline.dispatch;

import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.visits.Ledger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Records outboxes in the ledger, except what an erasure has overtaken. An erasure is recorded before its rows are
 * deleted, and looked for here after rows are written, so one side or the other deletes each of them.
 */
public final class LedgerWriter {
    private static final int MAX_WRITES_AT_ONCE = 5_000;

    private final RowStore rows;
    private final Ledger ledger;
    private final Deliveries deliveries;

    public LedgerWriter(RowStore rows, Ledger ledger, Deliveries deliveries) {
        this.rows = rows;
        this.ledger = ledger;
        this.deliveries = deliveries;
    }

    /** Returns the outboxes that no erasure covers. */
    List<Outbox> record(List<Outbox> outboxes) {
        ledger.history().prepareFor(outboxes);
        Predicate<Outbox> isErased = erasedAmong(outboxes);
        Map<RowKey, RowWrite> writes = new LinkedHashMap<>();
        for (Outbox outbox : outboxes) {
            if (!isErased.test(outbox)) {
                ledger.writesFor(outbox).forEach(write -> writes.put(write.key(), write));
            }
            if (writes.size() >= MAX_WRITES_AT_ONCE) {
                rows.applyAll(List.copyOf(writes.values()));
                writes.clear();
            }
        }
        rows.applyAll(List.copyOf(writes.values()));
        return outboxes.stream().filter(isErased.negate()).toList();
    }

    /** Takes what {@link #record} returned. */
    void appendToFeed(List<Outbox> recorded) {
        ledger.feed().append(recorded);
    }

    /** Call once all rows and deliveries of the outboxes have been written, by this try or an earlier one. */
    void deleteErased(List<Outbox> outboxes) {
        for (Outbox outbox : outboxes.stream().filter(erasedAmong(outboxes)).toList()) {
            deliveries.eraser().eraseOf(outbox.published());
            rows.applyAll(ledger.writesFor(outbox).stream()
                    .map(RowWrite::key)
                    .distinct()
                    .map(key -> RowWrite.deleteUnlessNewer(key, outbox.assetVersion()))
                    .toList());
            rows.overwriteDeleted();
        }
    }

    private Predicate<Outbox> erasedAmong(List<Outbox> outboxes) {
        Map<AssetKey, Erasures.Done> erasures = ledger.erasures()
                .of(outboxes.stream()
                        .filter(outbox ->
                                !outbox.events().isEmpty() || !outbox.presence().isEmpty())
                        .map(Outbox::key)
                        .toList());
        return outbox ->
                erasures.containsKey(outbox.key()) && erasures.get(outbox.key()).covers(outbox);
    }
}
