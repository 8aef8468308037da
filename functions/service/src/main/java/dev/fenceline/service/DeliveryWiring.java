package dev.fenceline.service;

import dev.fenceline.service.api.deliveries.DeliveryRoutes;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.subscriptions.SubscriptionRoutes;
import dev.fenceline.service.delivery.Fanout;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.delivery.WebhookClient;
import java.util.List;
import java.util.stream.Stream;

/** Joins the use cases of subscriptions and webhooks to their ports. */
final class DeliveryWiring {
    private final Backend backend;

    DeliveryWiring(Backend backend) {
        this.backend = backend;
    }

    Fanout fanout() {
        return new Fanout(backend);
    }

    Sender sender(WebhookClient client) {
        return new Sender(backend, client);
    }

    List<Route> routes() {
        return Stream.concat(
                        new SubscriptionRoutes(backend).routes().stream(),
                        new DeliveryRoutes(backend).routes().stream())
                .toList();
    }
}
