package dev.fenceline.service.api.subscriptions;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.PATCH;
import static dev.fenceline.service.api.http.Route.Method.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Code;
import dev.fenceline.formats.value.Warning;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.ETags;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.subscriptions.SubscriptionView.Reading;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.delivery.Deliveries;
import dev.fenceline.service.delivery.DeliveryLists;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.subscriptions.Health;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** {@code /subscriptions}. */
public final class SubscriptionRoutes {
    /** A stored subscription can hold 40 KB of headers, which the list reads but does not show. */
    private static final int MAX_PAGE_ITEMS = 100;

    private enum SubscriptionWarning implements Code {
        UNKNOWN_FENCE
    }

    private final Subscriptions subscriptions;
    private final Deliveries deliveries;
    private final BiPredicate<String, String> ownerHasFence;
    private final ServiceClock clock;
    private final boolean allowPrivate;

    public SubscriptionRoutes(
            Subscriptions subscriptions,
            Deliveries deliveries,
            BiPredicate<String, String> ownerHasFence,
            ServiceClock clock,
            boolean allowPrivate) {
        this.subscriptions = subscriptions;
        this.deliveries = deliveries;
        this.ownerHasFence = ownerHasFence;
        this.clock = clock;
        this.allowPrivate = allowPrivate;
    }

    public List<Route> routes() {
        return List.of(
                Route.write(POST, "/subscriptions", this::create),
                Route.keyed(GET, "/subscriptions", Scope.READ, this::list),
                Route.keyed(GET, "/subscriptions/{id}", Scope.READ, this::get),
                Route.write(PATCH, "/subscriptions/{id}", this::update),
                Route.write(DELETE, "/subscriptions/{id}", this::delete));
    }

    private Audited create(Call call) {
        Subscription created = new SubscriptionChange(call.jsonObject(), allowPrivate).create(clock.nowMillis());
        List<Warning> warnings = warnings(call.owner(), created);
        var reading = new Reading(call.caller(), DeliveryLists.Unsent.NONE, clock.nowMillis());
        return call.audited(Action.SUBSCRIPTION_CREATED, List.of(created.id()), () -> {
            subscriptions.create(call.owner(), created);
            return respond(
                    201,
                    created,
                    SubscriptionView.of(new Subscriber(created, Health.UNKNOWN), reading, true, warnings));
        });
    }

    private ApiResponse list(Call call) {
        Paging paging = Pages.requested(call.query().only("limit", "cursor"));
        Page<Subscriber> page =
                subscriptions.page(call.owner(), new Paging(Math.min(paging.limit(), MAX_PAGE_ITEMS), paging.after()));
        Reading reading = reading(call, page.items());
        return Pages.respond(page, each -> each.subscription().id(), each -> SubscriptionView.of(each, reading));
    }

    private ApiResponse get(Call call) {
        Subscriber found = existing(call);
        return respond(200, found.subscription(), SubscriptionView.of(found, reading(call, List.of(found))));
    }

    /** Reads all that the answer needs first, so that a new secret is never saved and then not shown. */
    private Audited update(Call call) {
        var change = new SubscriptionChange(call.jsonObject(), allowPrivate);
        Subscriber before = existing(call);
        List<Warning> warnings = warnings(call.owner(), change.applyTo(before.subscription(), clock.nowMillis()));
        Reading reading = reading(call, List.of(before));
        return call.audited(Action.SUBSCRIPTION_CHANGED, List.of(call.id()), () -> {
            Subscription updated = subscriptions
                    .update(call.owner(), call.id(), old -> {
                        ETags.requireMatch(call, eTag(old));
                        return change.applyTo(old, clock.nowMillis());
                    })
                    .orElseThrow(() -> Subscriptions.notFound(call.id()));
            var after = new Subscriber(updated, before.health());
            return respond(200, updated, SubscriptionView.of(after, reading, change.generatesSecret(), warnings));
        });
    }

    private Audited delete(Call call) {
        String id = listedId(call);
        return call.audited(Action.SUBSCRIPTION_DELETED, List.of(id), () -> {
            subscriptions.delete(call.owner(), id, old -> ETags.requireMatch(call, eTag(old)));
            return ApiResponse.empty(204);
        });
    }

    private Reading reading(Call call, List<Subscriber> shown) {
        Set<String> ids = shown.stream().map(each -> each.subscription().id()).collect(Collectors.toSet());
        return new Reading(call.caller(), deliveries.lists().unsent(call.owner(), ids), clock.nowMillis());
    }

    private Subscriber existing(Call call) {
        return subscriptions
                .findWithHealth(call.owner(), listedId(call))
                .orElseThrow(() -> Subscriptions.notFound(call.id()));
    }

    /** The event bus is the operator's, so no owner may change it. */
    private static String listedId(Call call) {
        if (Subscriptions.isEventBus(call.id())) {
            throw Subscriptions.notFound(call.id());
        }
        return call.id();
    }

    private List<Warning> warnings(String owner, Subscription subscription) {
        String fenceId = subscription.selectors().fenceId();
        if (fenceId == null || ownerHasFence.test(owner, fenceId)) {
            return List.of();
        }
        return List.of(new Warning(
                SubscriptionWarning.UNKNOWN_FENCE,
                "There is no fence '" + fenceId + "', so this subscription gets nothing until there is one."));
    }

    private static ApiResponse respond(int status, Subscription subscription, SubscriptionView view) {
        return ApiResponse.json(status, view).withHeader("ETag", eTag(subscription));
    }

    /** Neither health nor a replay changes it, and it tells nothing of the secrets. */
    private static String eTag(Subscription subscription) {
        return ETags.of((subscription.id() + " " + subscription.revision()).getBytes(UTF_8));
    }
}
