package dev.fenceline.service.assets;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.tracks.TrackHead;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** The stored form of a {@link TrackedAsset}. */
final class AssetFormat {
    private static final int USUAL_BYTES = 768;

    private AssetFormat() {}

    static byte[] write(TrackedAsset asset) {
        TrackedAsset.Progress progress = requireNonNull(asset.progress());
        TrackedAsset.Standing standing = asset.standing();
        return Binary.encode(USUAL_BYTES, out -> {
            out.block(asset.state().toBytes());
            out.text(progress.position().shard());
            out.block(progress.position().offset().toByteArray());
            out.signed(progress.pingsDone() == TrackedAsset.Progress.ALL ? -1 : progress.pingsDone());
            out.count(asset.removalArrivalMillis());
            out.count(asset.latePings());
            out.count(asset.tooOldPings());
            asset.inForce().write(out);
            out.count(standing.profileVersion());
            out.flag(standing.hasProfile());
            out.count(standing.liveSinceStamp());
            out.optional(asset.lastRefusal(), (to, refusal) -> {
                to.count(refusal.atMillis());
                to.text(refusal.code());
                to.text(refusal.reason());
            });
            asset.track().write(out);
            asset.past().write(out);
            out.optional(asset.erasing(), (to, erasing) -> erasing.write(to));
            out.count(asset.outboxStampMillis());
            out.optional(asset.receipt(), (to, receipt) -> {
                to.count(receipt.stampMillis());
                writeEvents(to, receipt.since());
            });
            writeEvents(out, asset.unsent());
        });
    }

    static TrackedAsset read(byte[] bytes) {
        return Binary.decode(
                "an asset's state",
                bytes,
                in -> in.version() == 2 ? EarlierAssets.readVersionTwo(in) : read(in),
                EarlierAssets::readVersionOne);
    }

    static TrackedAsset.Progress readProgress(Unpacker in) {
        var position = new StreamPosition(in.text(), new BigInteger(in.block()));
        int pingsDone = (int) in.signed();
        return new TrackedAsset.Progress(position, pingsDone < 0 ? TrackedAsset.Progress.ALL : pingsDone);
    }

    static TrackedAsset.LastRefusal readRefusal(Unpacker in) {
        return new TrackedAsset.LastRefusal(in.count(), in.text(), in.text());
    }

    private static TrackedAsset read(Unpacker in) {
        return new TrackedAsset(
                AssetState.fromBytes(in.block()),
                readProgress(in),
                in.count(),
                in.count(),
                in.count(),
                InForce.read(in),
                new TrackedAsset.Standing(in.count(), in.flag(), in.count()),
                in.optional(AssetFormat::readRefusal),
                TrackHead.read(in),
                Past.read(in),
                in.optional(Erasing::read),
                in.count(),
                in.optional(from -> new AwaitedReceipt(from.count(), readEvents(from))),
                readEvents(in),
                false);
    }

    private static void writeEvents(Packer out, List<StoredEvent> events) {
        out.count(events.size());
        if (!events.isEmpty()) {
            out.text(events.get(0).key().owner());
            out.text(events.get(0).key().asset());
            events.forEach(event -> event.write(out));
        }
    }

    private static List<StoredEvent> readEvents(Unpacker in) {
        long count = in.count();
        if (count == 0) {
            return List.of();
        }
        var key = new AssetKey(in.text(), in.text());
        return Stream.generate(() -> StoredEvent.read(in, key)).limit(count).toList();
    }
}
