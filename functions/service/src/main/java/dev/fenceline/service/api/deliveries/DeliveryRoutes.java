package dev.fenceline.service.api.deliveries;

import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.POST;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.Replays;
import dev.fenceline.service.delivery.WaitingLines;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.subscriptions.SubscriptionCode;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /deliveries} and {@code /subscriptions/{id}/replay}. */
public final class DeliveryRoutes {
    private record Replayed(int replayed, @Nullable String next) {}

    private final Deliveries deliveries;
    private final Subscriptions subscriptions;
    private final WaitingLines lines;
    private final Replays replays;
    private final ServiceClock clock;

    public DeliveryRoutes(
            Deliveries deliveries,
            Subscriptions subscriptions,
            WaitingLines lines,
            Replays replays,
            ServiceClock clock) {
        this.deliveries = deliveries;
        this.subscriptions = subscriptions;
        this.lines = lines;
        this.replays = replays;
        this.clock = clock;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(GET, "/deliveries", Scope.READ, this::list),
                Route.keyed(GET, "/deliveries/{id}", Scope.READ, this::get),
                Route.keyed(POST, "/deliveries/{id}/replay", Scope.ADMIN, this::replayOne),
                Route.keyed(POST, "/subscriptions/{id}/replay", Scope.ADMIN, this::replayBacklog));
    }

    private ApiResponse list(Call call) {
        Query query = call.query().only("status", "subscription_id", "order", "limit", "cursor");
        Page<Deliveries.Stored> page = deliveries.page(
                call.owner(),
                query.choice("status", Delivery.Status.class),
                query.id("subscription_id"),
                query.newestFirst(),
                Pages.requested(query));
        return Pages.respond(page, stored -> stored.delivery().id(), views(call)::of);
    }

    private ApiResponse get(Call call) {
        return ApiResponse.json(200, views(call).of(existing(call)));
    }

    private ApiResponse replayOne(Call call) {
        replays.replay(existing(call));
        return ApiResponse.json(202, new Replayed(1, null));
    }

    private ApiResponse replayBacklog(Call call) {
        String after = Pages.requested(call.query().only("cursor")).after();
        Replays.Progress progress = replays.replayAll(call.owner(), call.id(), after);
        return ApiResponse.json(202, new Replayed(progress.replayed(), Pages.cursor(progress.next())));
    }

    private DeliveryViews views(Call call) {
        return new DeliveryViews(call.caller(), subscriptions, lines, clock.nowMillis());
    }

    private Deliveries.Stored existing(Call call) {
        return deliveries
                .find(call.owner(), call.id())
                .orElseThrow(() -> new Problem(
                        SubscriptionCode.DELIVERY_NOT_FOUND, null, "There is no delivery '" + call.id() + "'."));
    }
}
