package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.EventType;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Receivers that fail, hang and recover. The first one is always healthy. */
public final class Subscribers implements WebhookClient {
    static final List<Subscription> ALL = List.of(
            subscription("healthy", null, null),
            subscription("moody", null, null),
            subscription("picky", "ops", List.of(EventType.EXIT)));

    private record Outage(Fault kind, long untilMillis) {}

    private final Chaos chaos;
    private final ServiceClock clock;
    private final Map<String, Outage> outages = new HashMap<>();
    private final Map<String, Set<Event>> receivedByUrl = new HashMap<>();

    public Subscribers(Chaos chaos, ServiceClock clock) {
        this.chaos = chaos;
        this.clock = clock;
    }

    static void subscribe(Deployment deployment, List<Subscription> all) {
        var subscriptions = new Subscriptions(deployment.stores().rows(), false);
        all.forEach(each -> subscriptions.create(Authenticator.DEFAULT_OWNER, each));
        // An answer makes what it shows last.
        assertThat(deployment.observer().items("/subscriptions")).hasSameSizeAs(all);
    }

    @Override
    public Answer post(String url, Map<String, String> headers, byte[] body) {
        for (Fault kind : List.of(Fault.SUBSCRIBER_ERROR, Fault.SUBSCRIBER_HANG)) {
            if (!url.equals(ALL.get(0).target().url()) && chaos.strikes(kind, 1)) {
                outages.put(
                        url,
                        new Outage(
                                kind, clock.nowMillis() + TimeUnit.MINUTES.toMillis(1L << chaos.random.nextInt(10))));
            }
        }
        Outage outage = outages.get(url);
        if (outage != null && clock.nowMillis() < outage.untilMillis) {
            return outage.kind == Fault.SUBSCRIBER_HANG ? Answer.timeout() : Answer.status(503);
        }
        receivedByUrl.computeIfAbsent(url, key -> new LinkedHashSet<>()).add(StoredJson.read(body, Event.class));
        return Answer.status(204);
    }

    void recover() {
        outages.clear();
    }

    /** In order of first arrival. */
    List<Event> received(Subscription subscription) {
        return List.copyOf(receivedByUrl.getOrDefault(subscription.target().url(), Set.of()));
    }

    /** Fixed ids, because generated ones would make the order of deliveries differ between runs of one seed. */
    private static Subscription subscription(String id, String consumer, List<EventType> types) {
        Subscription plain = Subscription.of("sub_" + id, "https://" + id + ".invalid/", "secret", 0);
        var selectors = new Subscription.Selectors(null, consumer, null, null, types);
        return plain.edited(plain.target(), plain.secrets(), selectors, true, 0);
    }
}
