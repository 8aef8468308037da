package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.DeliveryQueue;
import java.util.stream.Stream;

/**
 * A message that names a stored delivery or calls for a chat's next request, and holds nothing that can go stale.
 *
 * @param replay the replay that it belongs to, 0 for the first sending
 */
public record DeliveryTicket(
        int format, String owner, String deliveryId, String subscriptionId, String assetId, int replay) {
    private static final int FORMAT = 1;

    /** No delivery has this id. */
    private static final String CHAT = "chat";

    public DeliveryTicket {
        if (format != FORMAT
                || Stream.of(owner, deliveryId, subscriptionId, assetId).anyMatch(id -> id == null || id.isEmpty())) {
            throw new IllegalArgumentException("not a ticket of format version " + FORMAT);
        }
    }

    public DeliveryTicket(String owner, String deliveryId, String subscriptionId, String assetId, int replay) {
        this(FORMAT, owner, deliveryId, subscriptionId, assetId, replay);
    }

    static DeliveryTicket fromBody(String body) {
        return StoredJson.read(body.getBytes(UTF_8), DeliveryTicket.class);
    }

    /** Has the {@link ChatSender} look at a subscription's {@link ChatRoom}. */
    static DeliveryTicket chatCall(String owner, String subscriptionId) {
        return new DeliveryTicket(owner, CHAT, subscriptionId, CHAT, 0);
    }

    boolean callsChat() {
        return deliveryId.equals(CHAT);
    }

    /** The ticket of another delivery of the same subscription and asset. */
    public DeliveryTicket sibling(String otherDeliveryId, int otherReplay) {
        return new DeliveryTicket(owner, otherDeliveryId, subscriptionId, assetId, otherReplay);
    }

    public DeliveryQueue.Message toMessage() {
        return toMessage(Json.text(this));
    }

    DeliveryQueue.Message toMessage(String body) {
        return message(subscriptionId, deliveryId + "-" + replay, body);
    }

    /**
     * For a delivery that was in the queue before. The queue cannot mistake this message for a repeat, and its lane is
     * apart, so that a subscription's new deliveries do not wait behind its retries.
     */
    public DeliveryQueue.Message toRedrivenMessage() {
        return toRedrivenMessage(Json.text(this));
    }

    DeliveryQueue.Message toRedrivenMessage(String body) {
        return message(subscriptionId + DeliveryQueue.RETRY_LANE_SUFFIX, Ids.random(deliveryId + "-"), body);
    }

    private DeliveryQueue.Message message(String lane, String deduplicationId, String body) {
        String group = subscriptionId + "-" + (callsChat() ? CHAT : Ids.derive(assetId));
        return new DeliveryQueue.Message(lane, group, deduplicationId, body);
    }
}
