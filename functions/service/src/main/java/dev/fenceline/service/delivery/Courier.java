package dev.fenceline.service.delivery;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.EventBus;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands events to one subscriber, in the form that it asked for. Thread-safe. */
public final class Courier {
    /** The bus serves all owners, so its events say whose they are. */
    private record OwnedEvent(String owner, @JsonUnwrapped Event event) {}

    private final WebhookClient client;
    private final @Nullable EventBus bus;

    public Courier(WebhookClient client, @Nullable EventBus bus) {
        this.client = client;
        this.bus = bus;
    }

    /** @param stored one event, or for a chat several */
    Answer deliver(List<StoredEvent> stored, Subscription subscription, long nowMillis) {
        List<Event> events = stored.stream().map(Event::of).toList();
        if (Subscriptions.isEventBus(subscription.id())) {
            return publish(stored.get(0).key().owner(), events.get(0));
        }
        Subscription.Target target = subscription.target();
        byte[] body = target.format().isChat()
                ? ChatMessages.body(
                        target.format(), events.stream().map(ChatMessages::line).toList())
                : Json.bytes(events.get(0));
        Map<String, String> headers = new LinkedHashMap<>(target.headers());
        headers.putAll(
                Signatures.headers(idOf(events), body, subscription.secrets().at(nowMillis), nowMillis));
        return client.post(target.url(), headers, body);
    }

    private static String idOf(List<Event> events) {
        return events.size() == 1
                ? events.get(0).id()
                : "msg_" + Ids.derive(events.stream().map(Event::id).toArray(String[]::new));
    }

    private Answer publish(String owner, Event event) {
        try {
            requireNonNull(bus).publish(event.action(), Json.text(new OwnedEvent(owner, event)));
            return Answer.status(200);
        } catch (EventBus.RefusedException e) {
            return Answer.failure(requireNonNull(e.getMessage()));
        }
    }
}
