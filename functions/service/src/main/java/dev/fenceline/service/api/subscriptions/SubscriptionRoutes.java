package dev.fenceline.service.api.subscriptions;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.PATCH;
import static dev.fenceline.service.api.http.Route.Method.POST;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /subscriptions}.  */
public final class SubscriptionRoutes {
    private record View(
            String id,
            String callbackUrl,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String secret,

            @Nullable String fenceId,
            @Nullable String consumer,
            @Nullable List<EventType> eventTypes,
            boolean active,
            String createdAt,
            String updatedAt) {
        static View of(Subscription from, boolean showSecret) {
            return new View(
                    from.id(),
                    from.callbackUrl(),
                    showSecret ? from.secret() : null,
                    from.fenceId(),
                    from.consumer(),
                    from.eventTypes(),
                    from.active(),
                    Times.iso(from.createdAtMillis()),
                    Times.iso(from.updatedAtMillis()));
        }
    }

    private final Backend backend;
    private final Subscriptions subscriptions;

    public SubscriptionRoutes(Backend backend) {
        this.backend = backend;
        this.subscriptions = new Subscriptions(backend.rows());
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(POST, "/subscriptions", Scope.ADMIN, this::create),
                Route.keyed(GET, "/subscriptions", Scope.READ, this::list),
                Route.keyed(GET, "/subscriptions/{id}", Scope.READ, this::get),
                Route.keyed(PATCH, "/subscriptions/{id}", Scope.ADMIN, this::update),
                Route.keyed(DELETE, "/subscriptions/{id}", Scope.ADMIN, this::delete));
    }

    private ApiResponse create(Call call) {
        Subscription created = SubscriptionChange.created(
                call.jsonObject(), backend.settings(), backend.clock().nowMillis());
        subscriptions.create(call.owner(), created);
        return ApiResponse.json(201, View.of(created, true));
    }

    private ApiResponse list(Call call) {
        Page<Subscription> page =
                subscriptions.page(call.owner(), Pages.requested(call.query().only("limit", "cursor")));
        return Pages.respond(page, Subscription::id, subscription -> View.of(subscription, false));
    }

    private ApiResponse get(Call call) {
        return ApiResponse.json(200, View.of(subscriptions.get(call.owner(), call.id()), false));
    }

    private ApiResponse update(Call call) {
        SubscriptionChange change = SubscriptionChange.update(call.jsonObject(), backend.settings());
        Subscription updated = subscriptions.update(
                call.owner(),
                call.id(),
                old -> change.applyTo(old, backend.clock().nowMillis()));
        return ApiResponse.json(200, View.of(updated, change.generatesSecret()));
    }

    private ApiResponse delete(Call call) {
        subscriptions.delete(call.owner(), call.id());
        return ApiResponse.empty(204);
    }
}
