package dev.fenceline.service.api.subscriptions;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.Warning;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.SubscriptionOutage;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subscription as the API shows it.
 *
 * @param warnings only in the answer to a write
 */
public record SubscriptionView(
        String id,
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
        Health health,
        String createdAt,
        String updatedAt,
        @JsonInclude(NON_NULL) @Nullable List<Warning> warnings) {
    public record Health(
            String status,
            @Nullable String failingSince,
            @Nullable String lastError) {
        static Health of(@Nullable SubscriptionOutage outage) {
            return outage == null
                    ? new Health("ok", null, null)
                    : new Health("failing", Times.iso(outage.sinceMillis()), outage.lastError());
        }
    }

    static SubscriptionView of(Subscriber subscriber, Caller caller) {
        return of(subscriber, caller, false, null);
    }

    static SubscriptionView of(
            Subscriber subscriber, Caller caller, boolean showSecret, @Nullable List<Warning> warnings) {
        Subscription from = subscriber.subscription();
        Subscription.Selectors selectors = from.selectors();
        return new SubscriptionView(
                from.id(),
                urlFor(caller, from.target()),
                from.target().format(),
                List.copyOf(from.target().headers().keySet()),
                showSecret ? from.secrets().current() : null,
                selectors.fenceId(),
                selectors.consumer(),
                selectors.assetId(),
                selectors.assetTag(),
                selectors.eventTypes(),
                from.active(),
                Health.of(subscriber.outage()),
                Times.iso(from.createdAtMillis()),
                Times.iso(from.updatedAtMillis()),
                warnings);
    }

    /** Whoever has a chat's URL can post to it, so only an admin sees more than its host. */
    public static String urlFor(Caller caller, Subscription.Target target) {
        if (target.format() == Subscription.Format.JSON || caller.scope().covers(Scope.ADMIN)) {
            return target.url();
        }
        URI url = URI.create(target.url());
        return url.getScheme() + "://" + url.getHost();
    }
}
