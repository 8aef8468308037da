package dev.fenceline.service.api.subscriptions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.delivery.AddressGuard;
import dev.fenceline.service.delivery.Signatures;
import dev.fenceline.service.port.Settings;
import dev.fenceline.service.subscriptions.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's request to create or change a subscription. A member that is left out keeps its value; a null selector is cleared. */
final class SubscriptionChange {
    private static final Duration ROTATION_OVERLAP = Duration.ofDays(1);
    private static final int MAX_FORMER_SECRETS = 10;

    private final Fields fields;
    private final boolean isCreation;
    private final @Nullable String newSecret;
    private final boolean allowPrivate;

    private SubscriptionChange(ObjectNode body, boolean isCreation, boolean allowPrivate) {
        // The last three are what a GET returned, so that its answer can be edited and sent back.
        this.fields = new Fields(
                body,
                "callback_url",
                "secret",
                "rotate_secret",
                "fence_id",
                "consumer",
                "event_types",
                "active",
                "id",
                "created_at",
                "updated_at");
        this.isCreation = isCreation;
        this.allowPrivate = allowPrivate;
        String given = fields.text("secret");
        this.newSecret = given != null
                ? Signatures.checkSecret(given)
                : isCreation || fields.flag("rotate_secret", false) ? Signatures.newSecret() : null;
    }

    static Subscription created(ObjectNode body, Settings settings, long nowMillis) {
        var change = new SubscriptionChange(body, true, settings.allowPrivateWebhooks());
        return change.applyTo(
                new Subscription(
                        Ids.random("sub_"),
                        "",
                        requireNonNull(change.newSecret),
                        List.of(),
                        null,
                        null,
                        null,
                        true,
                        nowMillis,
                        nowMillis),
                nowMillis);
    }

    static SubscriptionChange update(ObjectNode body, Settings settings) {
        return new SubscriptionChange(body, false, settings.allowPrivateWebhooks());
    }

    /** True if the service made the new secret, so that the user has yet to see it. */
    boolean generatesSecret() {
        return newSecret != null && fields.text("secret") == null;
    }

    Subscription applyTo(Subscription old, long nowMillis) {
        String secret = requireNonNullElse(newSecret, old.secret());

        return new Subscription(
                old.id(),
                isCreation || fields.has("callback_url")
                        ? AddressGuard.checkUrl(requireNonNullElse(fields.text("callback_url"), ""), allowPrivate)
                        : old.callbackUrl(),
                secret,
                secret.equals(old.secret()) ? old.formerSecrets() : retiring(old, nowMillis),
                fields.has("fence_id") ? fields.id("fence_id") : old.fenceId(),
                fields.has("consumer") ? consumer() : old.consumer(),
                fields.has("event_types") ? fields.choices("event_types", EventType.class) : old.eventTypes(),
                fields.flag("active", old.active()),
                old.createdAtMillis(),
                nowMillis);
    }

    /** Earlier secrets keep their day too: a rotation whose answer was lost is repeated, and the subscriber has neither new one. */
    private static List<Subscription.FormerSecret> retiring(Subscription old, long nowMillis) {
        return Stream.concat(
                        Stream.of(new Subscription.FormerSecret(old.secret(), nowMillis + ROTATION_OVERLAP.toMillis())),
                        old.formerSecrets().stream().filter(former -> nowMillis < former.untilMillis()))
                .limit(MAX_FORMER_SECRETS)
                .toList();
    }

    private @Nullable String consumer() {
        String consumer = fields.text("consumer");
        if (consumer != null && (consumer.isBlank() || consumer.length() > Limits.FENCE_ROUTING_BYTES)) {
            throw Problem.invalid(
                    "consumer", "consumer must be a name that is not empty and within the limit of 1 KB.");
        }
        return consumer;
    }
}
