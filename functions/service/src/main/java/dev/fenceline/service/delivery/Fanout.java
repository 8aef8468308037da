package dev.fenceline.service.delivery;

import dev.fenceline.engine.Transition;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Queues a delivery for each event and matching subscription, also a paused one, whose deliveries fail ready for replay.
 * One instance serves one batch. Safe to repeat, since the sender skips a delivery that is stored as finished.
 */
public final class Fanout {
    /** Bounds the memory of a batch whose events each go to many subscriptions. */
    private static final int MAX_DELIVERIES_AT_ONCE = 5_000;

    private final Subscriptions subscriptions;

    private final DeliveryQueue queue;
    private final ServiceClock clock;
    private final Map<String, List<Subscription>> receiversByOwner = new HashMap<>();
    private final List<DeliveryQueue.Message> added = new ArrayList<>();

    public Fanout(Subscriptions subscriptions, DeliveryQueue queue, ServiceClock clock) {
        this.subscriptions = subscriptions;

        this.queue = queue;
        this.clock = clock;
    }

    /** @param arrivalMillis when the record that caused the event arrived */
    public void add(StoredEvent event, long arrivalMillis) {
        String owner = event.key().owner();
        for (Subscription subscription : receiversByOwner.computeIfAbsent(owner, subscriptions::receiversOf)) {
            if (subscription.selectors().match(event)) {
                String id = DeliveryKeys.idOf(event, subscription.id());
                Delivery delivery =
                        Delivery.queued(id, subscription.id(), asShown(event), arrivalMillis, clock.nowMillis());
                added.add(DeliveryMessage.carrying(delivery, subscription.revision())
                        .toMessage());
            }
        }
        if (added.size() >= MAX_DELIVERIES_AT_ONCE) {
            commit();
        }
    }

    public void commit() {
        queue.enqueue(List.copyOf(added));
        added.clear();
    }

    /** With only what its body shows. Tags could make a message many times as large. */
    private static StoredEvent asShown(StoredEvent event) {
        Transition transition = event.transition();
        return new StoredEvent(
                event.key(),
                transition.withDetails(transition.details().withFormerTags(Set.of())),
                event.fence(),
                new AssetProfile(event.asset().name(), List.of(), event.asset().eventData(), null, null),
                event.predatesVisits(),
                event.predatesConsumers(),
                event.contentDigest(),
                event.publishedAtMillis());
    }
}
