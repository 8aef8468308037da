package dev.fenceline.service.subscriptions;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Problem.Kind;

/** Why a request about subscriptions or their deliveries is refused. */
public enum SubscriptionCode implements Problem.Cause {
    CALLBACK_URL_MALFORMED(Kind.INVALID),
    CALLBACK_URL_HAS_PASSWORD(Kind.INVALID),
    CALLBACK_URL_PRIVATE(Kind.INVALID),
    CALLBACK_URL_NOT_HTTPS(Kind.INVALID),
    SECRET_MALFORMED(Kind.INVALID),
    CONSUMER_MALFORMED(Kind.INVALID),
    HEADER_MALFORMED(Kind.INVALID),
    HEADER_RESERVED(Kind.INVALID),
    TOO_MANY_HEADERS(Kind.INVALID),
    TOO_MANY_SUBSCRIPTIONS(Kind.TOO_LARGE),
    SUBSCRIPTION_NOT_FOUND(Kind.NOT_FOUND),
    DELIVERY_NOT_FOUND(Kind.NOT_FOUND),
    SUBSCRIPTION_PAUSED(Kind.CONFLICT);

    private final Kind kind;

    SubscriptionCode(Kind kind) {
        this.kind = kind;
    }

    @Override
    public Kind kind() {
        return kind;
    }
}
