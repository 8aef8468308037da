package dev.fenceline.service.delivery;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.Shards;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ids of deliveries, and where their rows lie. An id is the event's sequence, a hash of the event and a hash of the
 * subscription. So ids sort in each asset's order, and an event's deliveries lie together, to be found with no index.
 *
 * <p>Format version 1 hashed event and subscription as one, into a shorter id. Its events keep such ids, so that
 * dispatching one again makes no second delivery.
 */
final class DeliveryKeys {
    private static final String PREFIX = "dlv_";
    private static final int SEQUENCE_DIGITS = 12;
    private static final int EVENT_DIGITS = 16;
    private static final int SUBSCRIPTION_DIGITS = 12;
    private static final int VERSION_ONE_DIGITS = 24;
    private static final int EVENT_PART_LENGTH = PREFIX.length() + SEQUENCE_DIGITS + EVENT_DIGITS;
    private static final String PAST_EVERY_DIGIT = "g";

    private static final String ALL = "all";
    private static final String FAILED = "failed";

    private DeliveryKeys() {}

    static String idOf(StoredEvent event, String subscriptionId) {
        return event.predatesVisits()
                ? sequencePart(event.transition().sequence())
                        + Ids.derive(subscriptionId, event.id()).substring(0, VERSION_ONE_DIGITS)
                : eventPart(event) + Ids.derive(subscriptionId).substring(0, SUBSCRIPTION_DIGITS);
    }

    static RowKey delivery(String owner, String id) {
        return sharded(ALL, owner, id);
    }

    static RowKey failure(String owner, String id) {
        return sharded(FAILED, owner, id);
    }

    static RowKey byAsset(AssetKey asset, String id) {
        return new RowKey(Table.DELIVERIES, partitionOf(asset), id);
    }

    /** @param sequence unless null, only the deliveries of events with this one */
    static List<RowRange> listing(String owner, boolean failuresOnly, @Nullable Long sequence, boolean newestFirst) {
        String after = sequence == null ? null : sequencePart(sequence);
        String before = after == null ? null : after + PAST_EVERY_DIGIT;
        return Shards.all(failuresOnly ? FAILED : ALL, owner).stream()
                .map(partition -> new RowRange(Table.DELIVERIES, partition, after, before, newestFirst))
                .toList();
    }

    /** The ranges that hold the event's deliveries, perhaps among those of other assets at the same sequence. */
    static List<RowRange> around(StoredEvent event) {
        String owner = event.key().owner();
        String start = event.predatesVisits() ? sequencePart(event.transition().sequence()) : eventPart(event);
        List<String> partitions =
                event.predatesVisits() ? Shards.allOfVersionOne(ALL, owner) : List.of(Shards.of(ALL, owner, start));
        return partitions.stream()
                .map(partition -> new RowRange(Table.DELIVERIES, partition, start, start + PAST_EVERY_DIGIT, false))
                .toList();
    }

    /** The asset's index, up to and including a sequence. */
    static RowRange byAssetUpTo(AssetKey asset, long sequence, @Nullable String after) {
        long lastSequence = Math.min(sequence, (1L << (4 * SEQUENCE_DIGITS)) - 1);
        return new RowRange(
                Table.DELIVERIES, partitionOf(asset), after, sequencePart(lastSequence) + PAST_EVERY_DIGIT, false);
    }

    private static RowKey sharded(String kind, String owner, String id) {
        String partition = id.length() == EVENT_PART_LENGTH + SUBSCRIPTION_DIGITS
                ? Shards.of(kind, owner, id.substring(0, EVENT_PART_LENGTH))
                : Shards.ofVersionOne(kind, owner, id);
        return new RowKey(Table.DELIVERIES, partition, id);
    }

    private static String partitionOf(AssetKey asset) {
        return RowKey.partitionOf("asset", asset.owner(), asset.asset());
    }

    private static String sequencePart(long sequence) {
        return PREFIX + HexFormat.of().toHexDigits(sequence, SEQUENCE_DIGITS);
    }

    private static String eventPart(StoredEvent event) {
        String eventId = event.id();
        return sequencePart(event.transition().sequence()) + eventId.substring(eventId.length() - EVENT_DIGITS);
    }
}
