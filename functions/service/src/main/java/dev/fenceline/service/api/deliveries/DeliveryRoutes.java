package dev.fenceline.service.api.deliveries;

import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.POST;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.DeliveryLists;
import dev.fenceline.service.delivery.Replays;
import dev.fenceline.service.delivery.WaitingLines;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.subscriptions.SubscriptionCode;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /deliveries} and what can be done to all of a subscription's. */
public final class DeliveryRoutes {
    private record Replayed(int replayed, @Nullable String next) {}

    private record Retried(int retried) {}

    private record Dismissed(int dismissed, @Nullable String next) {}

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
                Route.write(POST, "/deliveries/{id}/replay", this::replayOne),
                Route.write(POST, "/subscriptions/{id}/replay", this::replayBacklog),
                Route.write(POST, "/subscriptions/{id}/retry", this::retry),
                Route.write(POST, "/subscriptions/{id}/dismiss", this::dismiss));
    }

    private ApiResponse list(Call call) {
        Query query =
                call.query().only("status", "subscription_id", "event_id", "sequence", "order", "limit", "cursor");
        Page<Deliveries.Stored> page = deliveries
                .lists()
                .page(
                        call.owner(),
                        new DeliveryLists.Filter(
                                query.choice("status", Delivery.Status.class),
                                query.id("subscription_id"),
                                query.id("event_id"),
                                wholeNumber(query, "sequence")),
                        query.newestFirst(),
                        Pages.requested(query));
        return Pages.respond(page, stored -> stored.delivery().id(), views(call)::of);
    }

    private ApiResponse get(Call call) {
        return ApiResponse.json(200, views(call).of(existing(call)));
    }

    /** With the count of replays that the caller has seen, a repeat of the request does nothing. */
    private Audited replayOne(Call call) {
        Long seenReplays = wholeNumber(call.query().only("replays"), "replays");
        Deliveries.Stored stored = existing(call);
        Delivery delivery = stored.delivery();
        if (seenReplays != null
                && (delivery.isPending() || seenReplays != delivery.round().replay())) {
            return Audited.nothingChanged(ApiResponse.json(202, new Replayed(0, null)));
        }
        return call.audited(Action.DELIVERY_REPLAYED, List.of(delivery.id()), () -> {
            replays.replay(stored);
            return ApiResponse.json(202, new Replayed(1, null));
        });
    }

    private Audited replayBacklog(Call call) {
        String after = Pages.requested(call.query().only("cursor")).after();
        return call.audited(Action.SUBSCRIPTION_REPLAYED, List.of(call.id()), () -> {
            Replays.Progress progress = replays.replayAll(call.owner(), call.id(), after);
            return ApiResponse.json(202, new Replayed(progress.count(), Pages.cursor(progress.next())));
        });
    }

    private Audited retry(Call call) {
        return call.audited(
                Action.SUBSCRIPTION_REPLAYED,
                List.of(call.id()),
                () -> ApiResponse.json(202, new Retried(replays.retry(call.owner(), call.id()))));
    }

    private Audited dismiss(Call call) {
        String after = Pages.requested(call.query().only("cursor")).after();
        return call.audited(Action.SUBSCRIPTION_CHANGED, List.of(call.id()), () -> {
            Replays.Progress progress = replays.dismissAll(call.owner(), call.id(), after);
            return ApiResponse.json(200, new Dismissed(progress.count(), Pages.cursor(progress.next())));
        });
    }

    private static @Nullable Long wholeNumber(Query query, String name) {
        String text = query.get(name);
        if (text != null && !text.matches("[0-9]{1,18}")) {
            throw new Problem(ValueProblem.WRONG_TYPE, name, name + " must be a whole number, 0 or more.");
        }
        return text == null ? null : Long.valueOf(text);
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
