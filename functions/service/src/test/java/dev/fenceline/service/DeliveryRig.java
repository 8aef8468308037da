package dev.fenceline.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.DeliveryLists;
import dev.fenceline.service.delivery.Fanout;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The delivery stage alone, wired as in production, and fed with events that need no fence or ping. */
public final class DeliveryRig {
    private final Backend backend;
    private final DeliveryWiring wiring;

    public DeliveryRig(Backend backend) {
        this.backend = backend;
        this.wiring = new DeliveryWiring(backend, new CatalogueWiring(backend));
    }

    public static StoredEvent event(String owner, String asset, long sequence) {
        var transition = new Transition(
                EventType.CROSS, Reason.MOVED, "yard", sequence, 10, 50, sequence, null, Transition.Details.NONE);
        return new StoredEvent(
                new AssetKey(owner, asset), transition, new Routing("yard", List.of()), AssetProfile.NONE);
    }

    /** Read without a parser, which would take most of a long simulation's time. */
    public static long sequenceIn(byte[] body) {
        String json = new String(body, UTF_8);
        int start = json.indexOf("\"sequence\":") + "\"sequence\":".length();
        return Long.parseLong(json, start, json.indexOf(',', start), 10);
    }

    /** Its URL is {@code https://ID.invalid/}. */
    public void subscribe(String owner, String id) {
        subscriptions().create(owner, Subscription.of(id, "https://" + id + ".invalid/", "secret", 0));
    }

    public Subscriptions subscriptions() {
        return new Subscriptions(backend.rows(), false);
    }

    public void dispatch(List<StoredEvent> events) {
        Fanout fanout = wiring.fanout();
        events.forEach(event -> fanout.add(event, backend.clock().nowMillis()));
        fanout.commit();
    }

    public Sender sender(WebhookClient client) {
        return wiring.sender(client);
    }

    public long sweep() {
        return wiring.backlogSweeper().sweep(Duration.ofMinutes(1));
    }

    public Deliveries deliveries() {
        return wiring.deliveries();
    }

    /** Every page of the list, oldest first. A null status stands for all. */
    public List<Delivery> listed(String owner, Delivery.Status status) {
        List<Delivery> all = new ArrayList<>();
        String after = null;
        do {
            Page<Deliveries.Stored> page = deliveries()
                    .lists()
                    .page(owner, new DeliveryLists.Filter(status, null, null, null), false, new Paging(1_000, after));
            page.items().forEach(stored -> all.add(stored.delivery()));
            after = page.next();
        } while (after != null);
        return all;
    }
}
