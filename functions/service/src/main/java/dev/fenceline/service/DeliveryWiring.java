package dev.fenceline.service;

import dev.fenceline.service.api.deliveries.DeliveryRoutes;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.subscriptions.SubscriptionRoutes;
import dev.fenceline.service.delivery.Alarms;
import dev.fenceline.service.delivery.Attempts;
import dev.fenceline.service.delivery.BacklogSweeper;
import dev.fenceline.service.delivery.ChatPace;
import dev.fenceline.service.delivery.ChatRoom;
import dev.fenceline.service.delivery.ChatSender;
import dev.fenceline.service.delivery.Courier;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.Fanout;
import dev.fenceline.service.delivery.Replays;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.delivery.WaitingLines;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.List;
import java.util.stream.Stream;

/** Joins the use cases of subscriptions and webhooks to their ports. */
final class DeliveryWiring {
    private final Backend backend;
    private final CatalogueWiring fences;
    private final Subscriptions subscriptions;
    private final Alarms alarms;
    private final WaitingLines lines;
    private final ChatRoom chatRoom;
    private final Deliveries deliveries;

    DeliveryWiring(Backend backend, CatalogueWiring fences) {
        this.backend = backend;
        this.fences = fences;
        this.subscriptions = new Subscriptions(backend.rows(), backend.eventBus() != null);
        this.alarms = new Alarms(backend.rows(), backend.queue());
        this.lines = new WaitingLines(backend.rows(), backend.queue(), alarms);
        this.chatRoom = new ChatRoom(backend.rows(), backend.queue(), alarms, backend.clock());
        this.deliveries = new Deliveries(
                backend.rows(), lines, backend.clock(), backend.settings().historyRetention());
    }

    Deliveries deliveries() {
        return deliveries;
    }

    Fanout fanout() {
        return new Fanout(subscriptions, backend.queue(), backend.clock());
    }

    Sender sender(WebhookClient client) {
        var attempts = new Attempts(
                new Courier(client, backend.eventBus()),
                subscriptions,
                backend.clock(),
                backend.telemetry(),
                backend.settings().retryDelays());
        var chats = new ChatSender(
                subscriptions,
                deliveries,
                lines,
                chatRoom,
                new ChatPace(backend.rows(), backend.clock()),
                attempts,
                backend.clock(),
                backend.telemetry());
        return new Sender(
                subscriptions,
                deliveries,
                lines,
                attempts,
                chats,
                backend.parking(),
                backend.clock(),
                backend.telemetry());
    }

    BacklogSweeper backlogSweeper() {
        return new BacklogSweeper(alarms, chatRoom, subscriptions, backend.clock(), backend.telemetry());
    }

    List<Route> routes() {
        var subscriptionRoutes = new SubscriptionRoutes(
                subscriptions,
                deliveries,
                this::hasFence,
                backend.clock(),
                backend.settings().allowPrivateWebhooks());
        var replays = new Replays(subscriptions, deliveries, alarms, backend.queue(), backend.clock());
        var deliveryRoutes = new DeliveryRoutes(deliveries, subscriptions, lines, replays, backend.clock());
        return Stream.concat(subscriptionRoutes.routes().stream(), deliveryRoutes.routes().stream())
                .toList();
    }

    private boolean hasFence(String owner, String fenceId) {
        return fences.catalogues().read(owner, catalogue -> catalogue.has(fenceId));
    }
}
