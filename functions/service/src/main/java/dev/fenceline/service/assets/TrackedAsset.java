package dev.fenceline.service.assets;

import dev.fenceline.engine.AssetState;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Payload;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.tracks.TrackHead;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of an asset's item: the engine's state, and what the pipeline must remember beside it.
 *
 * @param progress null only before the first write
 * @param removalArrivalMillis when the latest removal arrived, so that a repeat of it removes nothing
 * @param inForce the edits at the last judged ping, and those since
 * @param outboxStampMillis the stamp of its latest outbox, or 0
 * @param receipt null unless the asset is unsettled or being erased
 * @param unsent events that did not fit the last write
 * @param predatesVisits whether format version 1 wrote it, so that the ledger has yet to hear of its open visits
 */
public record TrackedAsset(
        AssetState state,
        @Nullable Progress progress,
        long removalArrivalMillis,
        long latePings,
        long tooOldPings,
        InForce inForce,
        Standing standing,
        @Nullable LastRefusal lastRefusal,
        TrackHead track,
        Past past,
        @Nullable Erasing erasing,
        long outboxStampMillis,
        @Nullable AwaitedReceipt receipt,
        List<StoredEvent> unsent,
        boolean predatesVisits) {
    /** For an asset whose stored form is at most {@link #MAX_STORED_BYTES}, but for the few pings that ride in it. */
    public record Unencoded(TrackedAsset asset) implements Payload {
        public static final int MAX_STORED_BYTES = 1024;

        @Override
        public byte[] toBytes() {
            return asset.toBytes();
        }

        @Override
        public int sizeBytes() {
            return 2 * MAX_STORED_BYTES;
        }
    }

    /** For an asset whose size was not known. If it proves small, it need not be decoded for its next ping. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Measured(TrackedAsset asset, byte[] toBytes) implements Payload {
        @Override
        public int sizeBytes() {
            return toBytes.length;
        }

        @Override
        public Payload toHold() {
            return toBytes.length <= Unencoded.MAX_STORED_BYTES ? new Unencoded(asset) : new Payload.Encoded(toBytes);
        }
    }

    public static final TrackedAsset NEW = new TrackedAsset(
            AssetState.NEW,
            null,
            0,
            0,
            0,
            InForce.beforeAnyPing(AssetProfile.NONE, 0),
            new Standing(0, false, Standing.NOT_LIVE),
            null,
            TrackHead.EMPTY,
            Past.settled(0),
            null,
            0,
            null,
            List.of(),
            false);

    /**
     * The latest record begun, by which a replayed batch is known.
     *
     * @param pingsDone how many of its pings have been taken, or {@link #ALL}
     */
    public record Progress(StreamPosition position, int pingsDone) {
        public static final int ALL = Integer.MAX_VALUE;
    }

    /**
     * What decides how the next edits are taken.
     *
     * @param profileVersion that of the latest change or deletion of the profile; an earlier one is ignored
     * @param liveSinceStamp the last fence edit before the asset went live, or {@link #NOT_LIVE}
     */
    public record Standing(long profileVersion, boolean hasProfile, long liveSinceStamp) {
        public static final long NOT_LIVE = Long.MAX_VALUE;

        public boolean isLive() {
            return liveSinceStamp != NOT_LIVE;
        }

        public Standing withProfile(long version, boolean exists) {
            return new Standing(version, exists, liveSinceStamp);
        }

        public Standing withLiveSince(long stamp) {
            return new Standing(profileVersion, hasProfile, stamp);
        }
    }

    /** The latest ping that a device route dropped. */
    public record LastRefusal(long atMillis, String code, String reason) {}

    /** As it was last set. */
    public AssetProfile profile() {
        return inForce.latestProfile();
    }

    /** The state whose open visits are those that the outboxes so far tell of. */
    public AssetState toldState() {
        return told(state, unsent);
    }

    public static AssetState told(AssetState state, List<StoredEvent> unsent) {
        return unsent.isEmpty()
                ? state
                : state.withExtras(state.extras()
                        .withUnsent(unsent.stream().map(StoredEvent::transition).toList()));
    }

    public byte[] toBytes() {
        return AssetFormat.write(this);
    }

    public static TrackedAsset of(AssetStore.Item item) {
        return item.content() instanceof Unencoded held ? held.asset : fromBytes(item.state());
    }

    public static TrackedAsset fromBytes(byte[] bytes) {
        return AssetFormat.read(bytes);
    }
}
