package dev.fenceline.service.delivery;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.EventBus;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands one event to one subscriber, in the form that it asked for. Thread-safe. */
public final class Courier {
    /** The bus serves all owners, so its events say whose they are. */
    private record OwnedEvent(String owner, @JsonUnwrapped Event event) {}

    private final WebhookClient client;
    private final @Nullable EventBus bus;

    public Courier(WebhookClient client, @Nullable EventBus bus) {
        this.client = client;
        this.bus = bus;
    }

    Answer deliver(StoredEvent stored, Subscription subscription, long nowMillis) {
        Event event = Event.of(stored);
        if (Subscriptions.isEventBus(subscription.id())) {
            return publish(stored.key().owner(), event);
        }
        Subscription.Target target = subscription.target();
        byte[] body = Json.bytes(
                switch (target.format()) {
                    case JSON -> event;
                    case SLACK -> ChatMessages.slack(event);
                    case TEAMS -> ChatMessages.teams(event);
                });
        Map<String, String> headers = new LinkedHashMap<>(target.headers());
        headers.putAll(
                Signatures.headers(event.id(), body, subscription.secrets().at(nowMillis), nowMillis));
        return client.post(target.url(), headers, body);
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
