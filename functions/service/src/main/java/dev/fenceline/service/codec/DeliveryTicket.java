package dev.fenceline.service.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.DeliveryQueue;
import java.util.stream.Stream;

/**
 * The queue's message: it names a delivery, and holds nothing that can go stale.
 *
 * @param replay the replay that it belongs to, 0 for the first sending
 */
public record DeliveryTicket(
        int format, String owner, String deliveryId, String subscriptionId, String assetId, int replay) {
    private static final int FORMAT = 1;

    public DeliveryTicket {
        if (format != FORMAT
                || Stream.of(owner, deliveryId, subscriptionId, assetId).anyMatch(id -> id == null || id.isEmpty())) {
            throw new IllegalArgumentException("not a ticket of format version " + FORMAT);
        }
    }

    public DeliveryTicket(String owner, String deliveryId, String subscriptionId, String assetId, int replay) {
        this(FORMAT, owner, deliveryId, subscriptionId, assetId, replay);
    }

    public static DeliveryTicket fromBody(String body) {
        return StoredJson.read(body.getBytes(UTF_8), DeliveryTicket.class);
    }

    public DeliveryQueue.Message toMessage() {
        return message(deliveryId + "-" + replay);
    }

    /** A message that the queue cannot mistake for a repeat of the one that was parked. */
    public DeliveryQueue.Message toRedrivenMessage() {
        return message(Ids.random(deliveryId + "-"));
    }

    private DeliveryQueue.Message message(String deduplicationId) {
        return new DeliveryQueue.Message(
                subscriptionId, subscriptionId + "-" + Ids.derive(assetId), deduplicationId, Json.text(this));
    }
}
