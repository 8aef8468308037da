package dev.fenceline.service.assets;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.profiles.ProfileFormat;
import dev.fenceline.service.tracks.TrackHead;
import dev.fenceline.service.tracks.Unsettled;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * The content of an asset's item: the engine's state, and what the pipeline must remember beside it.
 *
 * @param progress null only before the first write
 * @param removalArrivalMillis when the latest removal arrived, so that a repeat of it removes nothing
 * @param profileVersion 0 if the asset has no profile
 * @param outboxStampMillis the stamp of its latest outbox, or 0
 * @param receipt null unless the asset is unsettled or being erased
 * @param predatesVisits whether format version 1 wrote it, so that the ledger has yet to hear of its open visits
 */
public record TrackedAsset(
        AssetState state,
        @Nullable Progress progress,
        long removalArrivalMillis,
        long latePings,
        long tooOldPings,
        AssetProfile profile,
        long profileVersion,
        @Nullable LastRefusal lastRefusal,
        TrackHead track,
        @Nullable Unsettled unsettled,
        @Nullable Erasing erasing,
        long outboxStampMillis,
        @Nullable AwaitedReceipt receipt,
        boolean predatesVisits) {
    private static final int USUAL_BYTES = 768;

    /** For an asset whose stored form is at most {@link #MAX_STORED_BYTES}, but for the few pings that ride in it. */
    public record Unencoded(TrackedAsset asset) implements AssetStore.Content {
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

    public static final TrackedAsset NEW = new TrackedAsset(
            AssetState.NEW, null, 0, 0, 0, AssetProfile.NONE, 0, null, TrackHead.EMPTY, null, null, 0, null, false);

    /**
     * The latest record begun, by which a replayed batch is known.
     *
     * @param pingsDone how many of its pings have been taken, or {@link #ALL}
     */
    public record Progress(StreamPosition position, int pingsDone) {
        public static final int ALL = Integer.MAX_VALUE;
    }

    /** The latest ping that a device route dropped. */
    public record LastRefusal(long atMillis, String code, String reason) {}

    /**
     * Rows that have yet to be deleted: those of the erased track, and perhaps of the history.
     *
     * @param deliveriesAfter how far the deliveries have been gone through
     */
    public record Erasing(
            @Nullable Erasure history, @Nullable String deliveriesAfter) {}

    public byte[] toBytes() {
        Progress reached = requireNonNull(progress);
        return Binary.encode(USUAL_BYTES, out -> {
            out.block(state.toBytes());
            out.text(reached.position.shard());
            out.block(reached.position.offset().toByteArray());
            out.signed(reached.pingsDone == Progress.ALL ? -1 : reached.pingsDone);
            out.count(removalArrivalMillis);
            out.count(latePings);
            out.count(tooOldPings);
            ProfileFormat.write(out, profile);
            out.count(profileVersion);
            out.optional(lastRefusal, (to, refusal) -> {
                to.count(refusal.atMillis);
                to.text(refusal.code);
                to.text(refusal.reason);
            });
            track.write(out);
            out.optional(unsettled, (to, value) -> value.write(to));
            out.optional(erasing, (to, value) -> {
                to.optional(value.history, (into, erasure) -> erasure.write(into));
                to.optional(value.deliveriesAfter, Packer::text);
            });
            out.count(outboxStampMillis);
            out.optional(receipt, (to, value) -> value.write(to));
        });
    }

    public static TrackedAsset of(AssetStore.Item item) {
        return item.content() instanceof Unencoded held ? held.asset : fromBytes(item.state());
    }

    public static TrackedAsset fromBytes(byte[] bytes) {
        return Binary.decode("an asset's state", bytes, TrackedAsset::read, TrackedAsset::readVersionOne);
    }

    private static TrackedAsset read(Unpacker in) {
        AssetState state = AssetState.fromBytes(in.block());
        var position = new StreamPosition(in.text(), new BigInteger(in.block()));
        int pingsDone = (int) in.signed();
        return new TrackedAsset(
                state,
                new Progress(position, pingsDone < 0 ? Progress.ALL : pingsDone),
                in.count(),
                in.count(),
                in.count(),
                ProfileFormat.read(in),
                in.count(),
                in.optional(from -> new LastRefusal(from.count(), from.text(), from.text())),
                TrackHead.read(in),
                in.optional(Unsettled::read),
                in.optional(from -> new Erasing(from.optional(Erasure::read), from.optional(Unpacker::text))),
                in.count(),
                in.optional(AwaitedReceipt::read),
                false);
    }

    private static TrackedAsset readVersionOne(DataInputStream in) throws IOException {
        AssetState state = AssetState.fromBytes(Binary.readBytes(in));
        long pingArrivalMillis = in.readLong();
        long removalArrivalMillis = in.readLong();
        long latePings = in.readLong();
        var position = new StreamPosition(in.readUTF(), new BigInteger(Binary.readBytes(in)));
        return new TrackedAsset(
                state.withArrivalMillis(pingArrivalMillis),
                new Progress(position, Progress.ALL),
                removalArrivalMillis,
                latePings,
                0,
                AssetProfile.NONE,
                0,
                null,
                TrackHead.EMPTY,
                null,
                null,
                0,
                null,
                true);
    }
}
