package dev.fenceline.service.delivery;

import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The body of a message in the queue. A new delivery has no row yet, and travels whole. Any other message is a ticket,
 * which is all that format versions 1 and 2 queued.
 *
 * @param carried null for a ticket
 * @param subscriptionRevision the one that matched the carried event
 */
public record DeliveryMessage(
        DeliveryTicket ticket, @Nullable Delivery carried, long subscriptionRevision) {
    static DeliveryMessage carrying(Delivery delivery, long subscriptionRevision) {
        return new DeliveryMessage(delivery.ticket(), delivery, subscriptionRevision);
    }

    /** @throws UnreadableDataException if it is damaged */
    public static DeliveryMessage fromBody(String body) {
        if (body.startsWith("{")) {
            return new DeliveryMessage(DeliveryTicket.fromBody(body), null, 0);
        }
        return Binary.decode(
                "a queued delivery",
                fromBase64(body),
                in -> carrying(DeliveryFormat.fromBytes(in.text(), in.text(), in.block()), in.count()));
    }

    /** For a reader that leaves it to the sender to park a damaged one. */
    public static Optional<DeliveryMessage> readable(String body) {
        try {
            return Optional.of(fromBody(body));
        } catch (UnreadableDataException e) {
            return Optional.empty();
        }
    }

    DeliveryQueue.Message toMessage() {
        return ticket.toMessage(body());
    }

    /** As {@link DeliveryTicket#toRedrivenMessage}. */
    public DeliveryQueue.Message toRedrivenMessage() {
        return ticket.toRedrivenMessage(body());
    }

    private String body() {
        Delivery delivery = carried;
        if (delivery == null) {
            return Json.text(ticket);
        }
        return Base64.getEncoder().encodeToString(Binary.encode(256, out -> {
            out.text(delivery.owner());
            out.text(delivery.id());
            out.block(DeliveryFormat.toBytes(delivery));
            out.count(subscriptionRevision);
        }));
    }

    private static byte[] fromBase64(String body) {
        try {
            return Base64.getDecoder().decode(body);
        } catch (IllegalArgumentException e) {
            throw new UnreadableDataException("Cannot read a queued delivery: " + e, e);
        }
    }
}
