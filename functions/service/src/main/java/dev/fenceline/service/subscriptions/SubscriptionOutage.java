package dev.fenceline.service.subscriptions;

import dev.fenceline.service.codec.Binary;

/** Kept for a subscription from a failed attempt until the next success. */
public record SubscriptionOutage(long sinceMillis, String lastError) {
    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.count(sinceMillis);
            out.text(lastError);
        });
    }

    public static SubscriptionOutage fromBytes(byte[] bytes) {
        return Binary.decode("a subscription's health", bytes, in -> new SubscriptionOutage(in.count(), in.text()));
    }
}
