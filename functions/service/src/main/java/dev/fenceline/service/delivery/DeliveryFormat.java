package dev.fenceline.service.delivery;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.codec.HexIds;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Delivery.Attempt;
import dev.fenceline.service.delivery.Delivery.Round;
import dev.fenceline.service.delivery.Delivery.Status;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.history.VersionOneEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored form of a delivery. It leaves out the owner and the id, which the row's key names. */
public final class DeliveryFormat {
    private static final List<Status> STATUSES = List.of(Status.values());

    private static final String SUBSCRIPTION_PREFIX = "sub_";

    record VersionOne(
            String id,
            String owner,
            String subscriptionId,
            VersionOneEvent event,
            Status status,
            long arrivalMillis,
            int replays,
            long queuedAtMillis,
            int tries,
            long nextAttemptAtMillis,
            List<Attempt> attempts,
            @Nullable String error) {
        VersionOne {
            if (Stream.of(id, owner, subscriptionId, event, status, attempts).anyMatch(Objects::isNull)) {
                throw new IllegalArgumentException("not a delivery of format version 1");
            }
        }

        Delivery upgraded() {
            var round = new Round(replays, queuedAtMillis, tries, nextAttemptAtMillis, 0);
            return new Delivery(
                    id, subscriptionId, event.toStored(owner), arrivalMillis, status, round, attempts, error);
        }
    }

    private DeliveryFormat() {}

    public static byte[] toBytes(Delivery delivery) {
        long arrivalMillis = delivery.arrivalMillis();
        Round round = delivery.round();
        return Binary.encode(out -> {
            out.text(delivery.event().key().asset());
            delivery.event().write(out);
            out.signed(arrivalMillis - delivery.event().transition().timeMillis());
            HexIds.write(out, SUBSCRIPTION_PREFIX, delivery.subscriptionId());
            out.choice(delivery.status());
            out.count(round.replay());
            out.signed(round.queuedAtMillis() - arrivalMillis);
            out.count(round.tries());
            out.count(round.nextAttemptAtMillis());
            out.count(round.release());
            out.list(delivery.attempts(), (to, attempt) -> write(to, attempt, arrivalMillis));
            out.optional(delivery.error(), Packer::text);
            writeUrls(out, delivery.attempts());
        });
    }

    /** @throws UnreadableDataException if it is damaged */
    public static Delivery fromBytes(String owner, String id, byte[] bytes) {
        if (StoredJson.isJson(bytes)) {
            return StoredJson.read(bytes, VersionOne.class).upgraded();
        }
        return Binary.decode("a delivery", bytes, in -> {
            StoredEvent event = StoredEvent.read(in, new AssetKey(owner, in.text()));
            long arrivalMillis = event.transition().timeMillis() + in.signed();
            String subscriptionId = in.version() < 3 ? in.text() : HexIds.read(in, SUBSCRIPTION_PREFIX);
            Status status = in.choice(STATUSES);
            var round = new Round(
                    in.smallCount(), arrivalMillis + in.signed(), in.smallCount(), in.count(), in.smallCount());
            List<Attempt> attempts = in.list(from -> readAttempt(from, arrivalMillis));
            String error = in.optional(Unpacker::text);
            return new Delivery(
                    id,
                    subscriptionId,
                    event,
                    arrivalMillis,
                    status,
                    round,
                    in.version() < 3 ? attempts : withUrls(in, attempts),
                    error);
        });
    }

    /** A URL is written only where it differs from that of the attempt before. */
    private static void writeUrls(Packer out, List<Attempt> attempts) {
        String url = null;
        for (Attempt attempt : attempts) {
            boolean differs = !Objects.equals(url, attempt.url());
            url = attempt.url();
            out.flag(differs);
            if (differs) {
                out.optional(url, Packer::text);
            }
        }
    }

    private static List<Attempt> withUrls(Unpacker in, List<Attempt> attempts) {
        List<Attempt> complete = new ArrayList<>();
        String url = null;
        for (Attempt attempt : attempts) {
            url = in.flag() ? in.optional(Unpacker::text) : url;
            complete.add(attempt.to(url));
        }
        return List.copyOf(complete);
    }

    private static void write(Packer out, Attempt attempt, long arrivalMillis) {
        out.signed(attempt.atMillis() - arrivalMillis);
        out.signed(attempt.durationMillis());
        out.optional(attempt.statusCode(), (to, code) -> to.count(code));
        out.optional(attempt.error(), Packer::text);
    }

    private static Attempt readAttempt(Unpacker in, long arrivalMillis) {
        return new Attempt(
                arrivalMillis + in.signed(),
                in.signed(),
                in.optional(Unpacker::smallCount),
                in.optional(Unpacker::text),
                null);
    }
}
