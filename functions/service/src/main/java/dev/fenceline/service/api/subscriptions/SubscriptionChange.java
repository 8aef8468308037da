package dev.fenceline.service.api.subscriptions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Tags;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.delivery.AddressGuard;
import dev.fenceline.service.delivery.Signatures;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscription.Format;
import dev.fenceline.service.subscriptions.Subscription.FormerSecret;
import dev.fenceline.service.subscriptions.Subscription.Secrets;
import dev.fenceline.service.subscriptions.Subscription.Selectors;
import dev.fenceline.service.subscriptions.Subscription.Target;
import dev.fenceline.service.subscriptions.SubscriptionCode;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's request to create or change a subscription. A member that is left out keeps its value; a null one is cleared. */
final class SubscriptionChange {
    private static final Duration ROTATION_OVERLAP = Duration.ofDays(1);
    private static final int MAX_FORMER_SECRETS = 10;
    private static final int MAX_NAME_CHARACTERS = 256;

    private final ObjectNode body;
    private final Fields fields;
    private final @Nullable String newSecret;
    private final boolean allowPrivate;

    SubscriptionChange(ObjectNode body, boolean allowPrivate) {
        this.body = body;
        // From "id" on, they are what the service returned, so that its answer can be edited and sent back.
        this.fields = new Fields(
                body,
                "name",
                "callback_url",
                "format",
                "headers",
                "secret",
                "rotate_secret",
                "fence_id",
                "consumer",
                "asset_id",
                "asset_tag",
                "event_types",
                "active",
                "id",
                "header_names",
                "paused_reason",
                "health",
                "unsent",
                "warnings",
                "created_at",
                "updated_at");
        this.allowPrivate = allowPrivate;
        String given = fields.text("secret");
        this.newSecret = given != null
                ? Signatures.checkSecret(given)
                : fields.flag("rotate_secret", false) ? Signatures.newSecret() : null;
    }

    /** True if the service made the new secret, so that the user has yet to see it. */
    boolean generatesSecret() {
        return newSecret != null && fields.text("secret") == null;
    }

    Subscription create(long nowMillis) {
        String secret = newSecret == null ? Signatures.newSecret() : newSecret;
        return applyTo(Subscription.of(Ids.random("sub_"), url(), secret, nowMillis), nowMillis);
    }

    Subscription applyTo(Subscription old, long nowMillis) {
        return old.edited(
                        target(old.target()),
                        secrets(old.secrets(), nowMillis),
                        selectors(old.selectors()),
                        fields.flag("active", old.active()),
                        nowMillis)
                .named(fields.has("name") ? name() : old.name());
    }

    /** An empty name is none. */
    private @Nullable String name() {
        String name = fields.text("name");
        if (name != null && name.codePointCount(0, name.length()) > MAX_NAME_CHARACTERS) {
            throw new Problem(
                    ValueProblem.OUT_OF_RANGE,
                    "name",
                    "name is longer than the limit of " + MAX_NAME_CHARACTERS + " characters.");
        }
        return name == null || name.isBlank() ? null : name;
    }

    private Target target(Target old) {
        return new Target(
                fields.has("callback_url") ? url() : old.url(),
                fields.has("format") ? format() : old.format(),
                fields.has("headers") ? CustomHeaders.read(body.get("headers")) : old.headers());
    }

    private String url() {
        return AddressGuard.checkUrl(requireNonNullElse(fields.text("callback_url"), ""), allowPrivate)
                .toString();
    }

    private Format format() {
        String format = fields.text("format");
        return format == null ? Format.JSON : Fields.choice("format", format, Format.class);
    }

    /** Earlier secrets keep their day too: a rotation whose answer was lost is repeated, and the subscriber has neither new one. */
    private Secrets secrets(Secrets old, long nowMillis) {
        if (newSecret == null || newSecret.equals(old.current())) {
            return old;
        }
        return new Secrets(
                newSecret,
                Stream.concat(
                                Stream.of(new FormerSecret(old.current(), nowMillis + ROTATION_OVERLAP.toMillis())),
                                old.former().stream().filter(former -> nowMillis < former.untilMillis()))
                        .limit(MAX_FORMER_SECRETS)
                        .toList());
    }

    private Selectors selectors(Selectors old) {
        return new Selectors(
                fields.has("fence_id") ? fields.id("fence_id") : old.fenceId(),
                fields.has("consumer") ? consumer() : old.consumer(),
                fields.has("asset_id") ? fields.id("asset_id") : old.assetId(),
                fields.has("asset_tag") ? assetTag() : old.assetTag(),
                fields.has("event_types") ? fields.choices("event_types", EventType.class) : old.eventTypes());
    }

    private @Nullable String assetTag() {
        String tag = fields.id("asset_tag");
        return tag == null ? null : Tags.check("asset_tag", tag);
    }

    private @Nullable String consumer() {
        String consumer = fields.text("consumer");
        if (consumer != null && (consumer.isBlank() || consumer.length() > Limits.FENCE_ROUTING_BYTES)) {
            throw new Problem(
                    SubscriptionCode.CONSUMER_MALFORMED,
                    "consumer",
                    "consumer must be a name that is not empty and within the limit of 1 KB.");
        }
        return consumer;
    }
}
