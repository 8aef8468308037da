package dev.fenceline.service.assets;

import dev.fenceline.service.history.StoredEvent;
import java.util.List;

/**
 * Dispatch runs behind the evaluator. Once it has given a receipt for a write, the ledger and the events since that
 * write together tell exactly what has been published.
 *
 * @param stampMillis that of the outbox that asked for a receipt
 */
public record AwaitedReceipt(long stampMillis, List<StoredEvent> since) {
    /** No receipt has been asked for yet. The next write that leaves nothing unsent asks. */
    public static final AwaitedReceipt OWED = new AwaitedReceipt(Long.MAX_VALUE, List.of());

    public boolean isOwed() {
        return stampMillis == Long.MAX_VALUE;
    }
}
