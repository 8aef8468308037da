package dev.fenceline.service.api.subscriptions;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.Warning;
import dev.fenceline.service.delivery.DeliveryLists;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.subscriptions.Health;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subscription as the API shows it.
 *
 * @param pausedReason null unless the service paused it
 * @param warnings only in the answer to a write
 */
public record SubscriptionView(
        String id,
        @Nullable String name,
        String callbackUrl,
        Subscription.Format format,
        List<String> headerNames,
        @JsonInclude(NON_NULL) @Nullable String secret,
        @Nullable String fenceId,
        @Nullable String consumer,
        @Nullable String assetId,
        @Nullable String assetTag,
        @Nullable List<EventType> eventTypes,
        boolean active,
        @Nullable String pausedReason,
        HealthView health,
        UnsentView unsent,
        String createdAt,
        String updatedAt,
        @JsonInclude(NON_NULL) @Nullable List<Warning> warnings) {
    public record HealthView(
            String status,
            @Nullable String failingSince,
            @Nullable String lastError,
            @Nullable String heldUntil) {
        static HealthView of(Subscriber subscriber, long nowMillis) {
            Health.Outage outage = subscriber.outage();
            String heldUntil =
                    subscriber.heldUntilMillis() > nowMillis ? Times.iso(subscriber.heldUntilMillis()) : null;
            return outage == null
                    ? new HealthView(subscriber.isTried() ? "ok" : "untried", null, null, heldUntil)
                    : new HealthView("failing", Times.iso(outage.sinceMillis()), outage.lastError(), heldUntil);
        }
    }

    public record UnsentView(int count, boolean complete) {}

    /** What all subscriptions of one answer share. */
    record Reading(Caller caller, DeliveryLists.Unsent unsent, long nowMillis) {}

    static SubscriptionView of(Subscriber subscriber, Reading reading) {
        return of(subscriber, reading, false, null);
    }

    static SubscriptionView of(
            Subscriber subscriber, Reading reading, boolean showSecret, @Nullable List<Warning> warnings) {
        Subscription from = subscriber.subscription();
        Subscription.Selectors selectors = from.selectors();
        return new SubscriptionView(
                from.id(),
                from.name(),
                urlFor(reading.caller, from.target().url()),
                from.target().format(),
                List.copyOf(from.target().headers().keySet()),
                showSecret ? from.secrets().current() : null,
                selectors.fenceId(),
                selectors.consumer(),
                selectors.assetId(),
                selectors.assetTag(),
                selectors.eventTypes(),
                from.active(),
                from.state() == Subscription.State.GONE ? "gone" : null,
                HealthView.of(subscriber, reading.nowMillis),
                new UnsentView(
                        reading.unsent.countsBySubscription().getOrDefault(from.id(), 0), reading.unsent.isComplete()),
                Times.iso(from.createdAtMillis()),
                Times.iso(from.updatedAtMillis()),
                warnings);
    }

    /** A URL often holds a token, so only an admin sees more than its host. */
    public static String urlFor(Caller caller, String url) {
        if (caller.scope().covers(Scope.ADMIN)) {
            return url;
        }
        URI parts = URI.create(url);
        return parts.getScheme() + "://" + parts.getHost();
    }
}
