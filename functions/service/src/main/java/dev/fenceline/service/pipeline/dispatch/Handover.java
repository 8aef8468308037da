package dev.fenceline.service.pipeline.dispatch;

import dev.fenceline.service.delivery.Fanout;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.Receipt;
import dev.fenceline.service.history.Receipts;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Hands outboxes to the ledger, the subscriptions and the feed, and wakes the assets that wait for that. Safe to repeat. */
public final class Handover {
    private final LedgerWriter ledger;
    private final Receipts receipts;
    private final Supplier<Fanout> fanouts;
    private final RecordAppender appender;
    private final BooleanSupplier isAnySetAside;
    private final HeldOutboxes held;
    private final ServiceClock clock;

    /** @param isAnySetAside whether a redrive may yet put back any outbox */
    public Handover(
            LedgerWriter ledger,
            Receipts receipts,
            Supplier<Fanout> fanouts,
            RecordAppender appender,
            BooleanSupplier isAnySetAside,
            HeldOutboxes held,
            ServiceClock clock) {
        this.held = held;
        this.ledger = ledger;
        this.receipts = receipts;
        this.fanouts = fanouts;
        this.appender = appender;
        this.isAnySetAside = isAnySetAside;
        this.clock = clock;
    }

    Map<AssetKey, Receipts.Stored> receiptsFor(List<Outbox> outboxes) {
        return receipts.of(outboxes.stream().map(Outbox::key).toList());
    }

    /**
     * @param read from {@link #receiptsFor} these outboxes, and perhaps others
     * @param unreadable takes an outbox whose owner's subscriptions cannot be read
     */
    void carryOut(
            List<Outbox> outboxes,
            Map<AssetKey, Receipts.Stored> read,
            BiConsumer<byte[], UnreadableDataException> unreadable) {
        Fanout fanout = fanouts.get();
        List<Outbox> recorded = ledger.record(outboxes);
        for (Outbox outbox : recorded) {
            try {
                outbox.published().forEach(event -> fanout.add(event, outbox.arrivalMillis()));
            } catch (UnreadableDataException e) {
                unreadable.accept(outbox.toBytes(), e);
            }
        }
        fanout.commit();
        ledger.appendToFeed(recorded);
        ledger.deleteErased(outboxes);

        Map<AssetKey, List<Outbox>> byAsset = outboxes.stream().collect(Collectors.groupingBy(Outbox::key));
        receipts.change(read, (asset, receipt) -> withAll(asset, receipt, byAsset.getOrDefault(asset, List.of())));
        long nowMillis = clock.nowMillis();
        appender.append(outboxes.stream()
                .filter(Outbox::wantsReceipt)
                .map(Outbox::key)
                .distinct()
                .map(key -> AssetRecord.tick(key, nowMillis))
                .toList());
    }

    /** An outbox that is missing, when nothing is set aside or held, has left its stream for good, and is not waited for. */
    private Receipt withAll(AssetKey asset, Receipt before, List<Outbox> outboxes) {
        Receipt receipt = before;
        boolean isAwaited = false;
        for (Outbox outbox : outboxes) {
            receipt = receipt.with(outbox.stamp());
            isAwaited |= outbox.wantsReceipt();
        }
        // Asked in this order, since a redrive can move an outbox to the held ones.
        boolean areGapsLost =
                isAwaited && !receipt.gaps().isEmpty() && !isAnySetAside.getAsBoolean() && !held.hasAny(asset);
        return areGapsLost ? receipt.withoutGapsUntil(Long.MAX_VALUE) : receipt;
    }
}
