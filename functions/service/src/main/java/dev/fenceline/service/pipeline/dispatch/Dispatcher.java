package dev.fenceline.service.pipeline.dispatch;

import dev.fenceline.service.codec.Outbox;
import dev.fenceline.service.delivery.Fanout;
import dev.fenceline.service.ledger.History;
import dev.fenceline.service.ledger.Occupancy;
import dev.fenceline.service.port.ParkedKind;
import dev.fenceline.service.port.Parking;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes outboxes to the ledger, and their events to the subscriptions. Safe to repeat. */
public final class Dispatcher {
    private final History history;
    private final RowStore rows;
    private final Supplier<Fanout> fanouts;
    private final Parking parking;

    public Dispatcher(History history, RowStore rows, Supplier<Fanout> fanouts, Parking parking) {
        this.history = history;
        this.rows = rows;
        this.fanouts = fanouts;
        this.parking = parking;
    }

    /**
     * Parks an outbox that cannot be read.
     *
     * @throws StoreUnavailableException if all must be given again
     */
    public void dispatch(List<byte[]> outboxes) {
        Fanout fanout = fanouts.get();
        for (byte[] outbox : outboxes) {
            try {
                add(Outbox.fromBytes(outbox), fanout);
            } catch (UnreadableDataException e) {
                parking.park(ParkedKind.OUTBOX, 0, outbox, e);
            }
        }
        fanout.commit();
    }

    /** @throws UnreadableDataException where {@link #dispatch} would park */
    public void dispatchOrThrow(byte[] outbox) {
        Fanout fanout = fanouts.get();
        add(Outbox.fromBytes(outbox), fanout);
        fanout.commit();
    }

    private void add(Outbox outbox, Fanout fanout) {
        rows.writeAll(Stream.concat(history.writesFor(outbox).stream(), Occupancy.writesFor(outbox).stream())
                .toList());
        outbox.published().forEach(event -> fanout.add(event, outbox.arrivalMillis()));
    }
}
