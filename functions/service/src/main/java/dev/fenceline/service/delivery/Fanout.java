package dev.fenceline.service.delivery;

import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.StoredEvent;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes and queues a delivery for each event and matching subscription. One instance serves one batch. Safe to repeat. */
public final class Fanout {
    /** Bounds the memory of a batch whose events each go to many subscriptions. */
    private static final int MAX_DELIVERIES_AT_ONCE = 5_000;

    private final Backend backend;
    private final Map<String, List<Subscription>> subscriptionsByOwner = new HashMap<>();
    private final Map<RowKey, RowWrite> writes = new LinkedHashMap<>();
    private final List<DeliveryQueue.Message> messages = new ArrayList<>();

    public Fanout(Backend backend) {
        this.backend = backend;
    }

    /** @param arrivalMillis when the record that caused the event arrived */
    public void add(StoredEvent event, long arrivalMillis) {
        for (Subscription subscription :
                subscriptionsByOwner.computeIfAbsent(event.key().owner(), new Subscriptions(backend.rows())::all)) {
            if (subscription.selects(event)) {
                Delivery delivery = Delivery.of(
                        event, arrivalMillis, subscription.id(), backend.clock().nowMillis());
                RowWrite creation = new Deliveries(backend).creation(delivery);
                writes.put(creation.key(), creation);
                messages.add(delivery.ticket(0).toMessage());
            }
        }
        if (writes.size() >= MAX_DELIVERIES_AT_ONCE) {
            commit();
        }
    }

    /** Queues even the deliveries that already existed: an earlier try may have stopped between the two steps. */
    public void commit() {
        backend.rows().writeAll(List.copyOf(writes.values()));
        backend.queue().enqueue(List.copyOf(messages));
        writes.clear();
        messages.clear();
    }
}
