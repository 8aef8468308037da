package dev.fenceline.service.pipeline.dispatch;

import dev.fenceline.service.codec.AssetRecord;
import dev.fenceline.service.codec.Outbox;
import dev.fenceline.service.delivery.Fanout;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.ParkedKind;
import dev.fenceline.service.port.Parking;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Hands outboxes to the ledger and to the subscriptions, and wakes the assets that wait for that. Safe to repeat. */
public final class Dispatcher {

    private final LedgerWriter ledger;
    private final Supplier<Fanout> fanouts;
    private final RecordAppender appender;
    private final Parking parking;
    private final ServiceClock clock;

    public Dispatcher(
            LedgerWriter ledger,
            Supplier<Fanout> fanouts,
            RecordAppender appender,
            Parking parking,
            ServiceClock clock) {
        this.ledger = ledger;
        this.fanouts = fanouts;
        this.appender = appender;
        this.parking = parking;
        this.clock = clock;
    }

    /**
     * Parks an outbox that cannot be read, or whose owner's subscriptions cannot.
     *
     * @throws StoreUnavailableException if all must be given again
     */
    public void dispatch(List<byte[]> outboxes) {
        dispatch(outboxes, (data, cause) -> parking.park(ParkedKind.OUTBOX, clock.nowMillis(), data, cause));
    }

    /** @throws UnreadableDataException where {@link #dispatch} would park */
    public void dispatchOrThrow(byte[] outbox) {
        dispatch(List.of(outbox), (data, cause) -> {
            throw cause;
        });
    }

    private void dispatch(List<byte[]> stored, BiConsumer<byte[], UnreadableDataException> unreadable) {
        List<Outbox> outboxes = new ArrayList<>();
        for (byte[] data : stored) {
            try {
                outboxes.add(Outbox.fromBytes(data));
            } catch (UnreadableDataException e) {
                unreadable.accept(data, e);
            }
        }
        Fanout fanout = fanouts.get();
        for (Outbox outbox : ledger.record(outboxes)) {
            try {
                outbox.published().forEach(event -> fanout.add(event, outbox.arrivalMillis()));
            } catch (UnreadableDataException e) {
                unreadable.accept(outbox.toBytes(), e);
            }
        }
        fanout.commit();
        ledger.deleteErased(outboxes);
        long nowMillis = clock.nowMillis();
        appender.append(ledger.giveReceipts(outboxes).stream()
                .map(key -> AssetRecord.tick(key, nowMillis))
                .toList());
    }
}
