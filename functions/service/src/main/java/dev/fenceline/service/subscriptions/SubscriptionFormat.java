package dev.fenceline.service.subscriptions;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.subscriptions.Subscription.Format;
import dev.fenceline.service.subscriptions.Subscription.FormerSecret;
import dev.fenceline.service.subscriptions.Subscription.Secrets;
import dev.fenceline.service.subscriptions.Subscription.Selectors;
import dev.fenceline.service.subscriptions.Subscription.State;
import dev.fenceline.service.subscriptions.Subscription.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored form of a subscription. */
public final class SubscriptionFormat {
    private static final List<Format> FORMATS = List.of(Format.values());
    private static final List<EventType> TYPES = List.of(EventType.values());

    /** All that there were in format version 1. Its subscribers were not written to expect any other. */
    private static final List<EventType> VERSION_ONE_TYPES =
            List.of(EventType.ENTER, EventType.EXIT, EventType.DWELL, EventType.CROSS);

    record VersionOne(
            String id,
            String callbackUrl,
            String secret,
            List<FormerSecret> formerSecrets,
            @Nullable String fenceId,
            @Nullable String consumer,
            @Nullable List<EventType> eventTypes,
            boolean active,
            long createdAtMillis,
            long updatedAtMillis) {
        VersionOne {
            if (Stream.of(id, callbackUrl, secret, formerSecrets).anyMatch(Objects::isNull)) {
                throw new IllegalArgumentException("not a subscription of format version 1");
            }
        }

        Subscription upgraded() {
            return new Subscription(
                    id,
                    null,
                    new Target(callbackUrl, Format.JSON, Map.of()),
                    new Secrets(secret, formerSecrets),
                    new Selectors(fenceId, consumer, null, null, requireNonNullElse(eventTypes, VERSION_ONE_TYPES)),
                    active ? State.ACTIVE : State.PAUSED,
                    1,
                    0,
                    0,
                    createdAtMillis,
                    updatedAtMillis);
        }
    }

    private SubscriptionFormat() {}

    public static byte[] toBytes(Subscription subscription) {
        return Binary.encode(out -> {
            out.text(subscription.id());
            write(out, subscription.target());
            write(out, subscription.secrets());
            write(out, subscription.selectors());
            out.flag(subscription.active());
            out.count(subscription.revision());
            out.count(subscription.releases());
            out.count(subscription.createdAtMillis());
            out.count(subscription.updatedAtMillis());
            out.optional(subscription.name(), Packer::text);
            out.flag(subscription.state() == State.GONE);
            out.count(subscription.urlRevision());
        });
    }

    /** @throws UnreadableDataException if it is damaged */
    public static Subscription fromBytes(byte[] bytes) {
        if (StoredJson.isJson(bytes)) {
            return StoredJson.read(bytes, VersionOne.class).upgraded();
        }
        return Binary.decode("a subscription", bytes, SubscriptionFormat::read);
    }

    /** Format version 2 ends before the name. */
    private static Subscription read(Unpacker in) {
        String id = in.text();
        Target target = readTarget(in);
        var secrets = new Secrets(in.text(), in.list(from -> new FormerSecret(from.text(), from.count())));
        Selectors selectors = readSelectors(in);
        boolean isActive = in.flag();
        long revision = in.count();
        int releases = in.smallCount();
        long createdAtMillis = in.count();
        long updatedAtMillis = in.count();

        boolean hasMore = in.version() >= 3;
        String name = hasMore ? in.optional(Unpacker::text) : null;
        State whenPaused = hasMore && in.flag() ? State.GONE : State.PAUSED;
        long urlRevision = hasMore ? in.count() : 0;
        return new Subscription(
                id,
                name,
                target,
                secrets,
                selectors,
                isActive ? State.ACTIVE : whenPaused,
                revision,
                urlRevision,
                releases,
                createdAtMillis,
                updatedAtMillis);
    }

    private static void write(Packer out, Target target) {
        out.text(target.url());
        out.choice(target.format());
        out.list(target.headers().entrySet(), (to, header) -> {
            to.text(header.getKey());
            to.text(header.getValue());
        });
    }

    private static Target readTarget(Unpacker in) {
        String url = in.text();
        Format format = in.choice(FORMATS);
        Map<String, String> headers = new LinkedHashMap<>();
        in.list(from -> Map.entry(from.text(), from.text()))
                .forEach(header -> headers.put(header.getKey(), header.getValue()));
        return new Target(url, format, headers);
    }

    private static void write(Packer out, Secrets secrets) {
        out.text(secrets.current());
        out.list(secrets.former(), (to, former) -> {
            to.text(former.secret());
            to.count(former.untilMillis());
        });
    }

    private static void write(Packer out, Selectors selectors) {
        out.optional(selectors.fenceId(), Packer::text);
        out.optional(selectors.consumer(), Packer::text);
        out.optional(selectors.assetId(), Packer::text);
        out.optional(selectors.assetTag(), Packer::text);
        out.optional(selectors.eventTypes(), (to, types) -> to.list(types, Packer::choice));
    }

    private static Selectors readSelectors(Unpacker in) {
        return new Selectors(
                in.optional(Unpacker::text),
                in.optional(Unpacker::text),
                in.optional(Unpacker::text),
                in.optional(Unpacker::text),
                in.optional(from -> from.list(each -> each.choice(TYPES))));
    }
}
