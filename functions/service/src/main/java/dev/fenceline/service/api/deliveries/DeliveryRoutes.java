package dev.fenceline.service.api.deliveries;

import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.POST;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /deliveries} and {@code /subscriptions/{id}/replay}. */
public final class DeliveryRoutes {
    /** Leaves a third of API Gateway's 30 seconds for the last page. */
    private static final long REPLAY_BUDGET_MILLIS = 20_000;

    private static final int REPLAY_PAGE_ITEMS = 200;

    private record AttemptView(
            String at,
            long durationMs,
            @Nullable Integer statusCode,
            @Nullable String error) {}

    private record View(
            String id,
            String subscriptionId,
            Delivery.Status status,
            @Nullable String error,
            String eventId,
            Event event,
            String queuedAt,
            @Nullable String nextAttemptAt,
            int replays,
            List<AttemptView> attempts) {
        static View of(Deliveries.Stored stored) {
            Delivery from = stored.delivery();
            return new View(
                    from.id(),
                    from.subscriptionId(),
                    from.status(),
                    from.error(),
                    from.event().id(),
                    from.event(),
                    Times.iso(from.queuedAtMillis()),
                    from.nextAttemptAtMillis() == 0 ? null : Times.iso(from.nextAttemptAtMillis()),
                    from.replays(),
                    from.attempts().stream()
                            .map(each -> new AttemptView(
                                    Times.iso(each.atMillis()), each.durationMillis(), each.statusCode(), each.error()))
                            .toList());
        }
    }

    private record Replayed(int replayed, @Nullable String next) {}

    private final Backend backend;
    private final Deliveries deliveries;

    public DeliveryRoutes(Backend backend) {
        this.backend = backend;
        this.deliveries = new Deliveries(backend);
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(GET, "/deliveries", Scope.READ, this::list),
                Route.keyed(
                        GET, "/deliveries/{id}", Scope.READ, call -> ApiResponse.json(200, View.of(existing(call)))),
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
        return Pages.respond(page, stored -> stored.delivery().id(), View::of);
    }

    private ApiResponse replayOne(Call call) {
        Deliveries.Stored stored = existing(call);
        if (stored.delivery().status() == Delivery.Status.PENDING) {
            throw new Problem(
                    Problem.Kind.CONFLICT, null, "The delivery is still being tried, so there is nothing to replay.");
        }
        requireActive(call.owner(), stored.delivery().subscriptionId());
        deliveries.replay(List.of(stored));
        return ApiResponse.json(202, new Replayed(1, null));
    }

    private ApiResponse replayBacklog(Call call) {
        String after = Pages.requested(call.query().only("cursor")).after();
        requireActive(call.owner(), call.id());
        long stopAtMillis = backend.clock().nowMillis() + REPLAY_BUDGET_MILLIS;
        int replayed = 0;
        do {
            Page<Deliveries.Stored> page = deliveries.page(
                    call.owner(), Delivery.Status.FAILED, call.id(), false, new Paging(REPLAY_PAGE_ITEMS, after));
            deliveries.replay(page.items());
            replayed += page.items().size();
            after = page.next();
        } while (after != null && backend.clock().nowMillis() < stopAtMillis);
        return ApiResponse.json(202, new Replayed(replayed, Pages.cursor(after)));
    }

    private Deliveries.Stored existing(Call call) {
        return deliveries.find(call.owner(), call.id()).orElseThrow(() -> Problem.notFound("delivery", call.id()));
    }

    private void requireActive(String owner, String subscriptionId) {
        if (!new Subscriptions(backend.rows()).get(owner, subscriptionId).active()) {
            throw new Problem(
                    Problem.Kind.CONFLICT,
                    "active",
                    "The subscription is paused, so a replay would fail again. Set its 'active' to true first.");
        }
    }
}
