package dev.fenceline.service.audit;

import java.util.Locale;

/** What a write did. Each name is a kind of thing and a verb. */
public enum Action {
    FENCE_SAVED,
    FENCE_DELETED,
    FENCE_RESTORED,
    ASSET_CHANGED,
    ASSET_REMOVED,
    ASSET_ERASED,
    SUBSCRIPTION_CREATED,
    SUBSCRIPTION_CHANGED,
    SUBSCRIPTION_DELETED,
    SUBSCRIPTION_REPLAYED,
    DELIVERY_REPLAYED,
    KEY_CREATED,
    KEY_REVOKED;

    /** As in {@code fence.saved}. */
    public String text() {
        return name().toLowerCase(Locale.ROOT).replaceFirst("_", ".");
    }
}
