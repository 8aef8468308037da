package dev.fenceline.service.delivery;

import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes and queues a delivery for each event and matching subscription, also a paused one, whose deliveries fail ready
 * for replay. One instance serves one batch. Safe to repeat.
 */
public final class Fanout {
    /** Bounds the memory of a batch whose events each go to many subscriptions. */
    private static final int MAX_DELIVERIES_AT_ONCE = 5_000;

    private final Subscriptions subscriptions;
    private final Deliveries deliveries;
    private final DeliveryQueue queue;
    private final ServiceClock clock;
    private final Map<String, List<Subscription>> receiversByOwner = new HashMap<>();
    private final Map<RowKey, Delivery> added = new LinkedHashMap<>();

    public Fanout(Subscriptions subscriptions, Deliveries deliveries, DeliveryQueue queue, ServiceClock clock) {
        this.subscriptions = subscriptions;
        this.deliveries = deliveries;
        this.queue = queue;
        this.clock = clock;
    }

    /** @param arrivalMillis when the record that caused the event arrived */
    public void add(StoredEvent event, long arrivalMillis) {
        String owner = event.key().owner();
        for (Subscription subscription : receiversByOwner.computeIfAbsent(owner, subscriptions::receiversOf)) {
            if (subscription.selectors().match(event)) {
                String id = DeliveryKeys.idOf(event, subscription.id());
                added.put(
                        DeliveryKeys.delivery(owner, id),
                        Delivery.queued(id, subscription.id(), event, arrivalMillis, clock.nowMillis()));
            }
        }
        if (added.size() >= MAX_DELIVERIES_AT_ONCE) {
            commit();
        }
    }

    /** Queues even the deliveries that already existed: an earlier try may have stopped between the two steps. */
    public void commit() {
        deliveries.create(added.values());
        queue.enqueue(added.values().stream()
                .map(delivery -> delivery.ticket().toMessage())
                .toList());
        added.clear();
    }
}
