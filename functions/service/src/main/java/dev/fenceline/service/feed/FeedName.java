package dev.fenceline.service.feed;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.port.RowKey;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One feed: an owner's, or that of one of its consumers.
 *
 * @param consumer null for the feed of all the owner's events
 */
record FeedName(String owner, @Nullable String consumer) {
    /** Part of the stored format. Lane 0 comes on top, for a store that gains nothing from spreading its writes. */
    private static final int SPREAD_LANES = 16;

    List<Lane> lanes() {
        return IntStream.rangeClosed(0, SPREAD_LANES).mapToObj(this::lane).toList();
    }

    /** An asset's events share a lane, which keeps them in order. */
    Lane laneOf(String assetId, boolean isSpread) {
        return lane(isSpread ? 1 + Math.floorMod(assetId.hashCode(), SPREAD_LANES) : 0);
    }

    /** Tells this feed's cursors from another's. */
    long fingerprint() {
        return ByteBuffer.wrap(Ids.sha256(lane(0).partition().getBytes(StandardCharsets.UTF_8)))
                .getLong();
    }

    private Lane lane(int number) {
        String kind = "feed" + number;
        return new Lane(
                number, consumer == null ? RowKey.partitionOf(kind, owner) : RowKey.partitionOf(kind, owner, consumer));
    }
}
