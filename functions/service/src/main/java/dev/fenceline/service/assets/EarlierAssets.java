package dev.fenceline.service.assets;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.catalogue.Stamps;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.profiles.ProfileFormat;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.tracks.Removal;
import dev.fenceline.service.tracks.TrackChunk;
import dev.fenceline.service.tracks.TrackHead;
import dev.fenceline.service.tracks.TrackPosition;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** Reads the items of format versions 1 and 2. Such an asset has met every edit that its release stored. */
final class EarlierAssets {
    private EarlierAssets() {}

    static TrackedAsset readVersionOne(DataInputStream in) throws IOException {
        AssetState state = AssetState.fromBytes(Binary.readBytes(in)).withArrivalMillis(in.readLong());
        long removalArrivalMillis = in.readLong();
        long latePings = in.readLong();
        var position = new StreamPosition(in.readUTF(), new BigInteger(Binary.readBytes(in)));
        InForce inForce = inForce(state, TrackHead.EMPTY, AssetProfile.NONE, 0);
        return new TrackedAsset(
                state,
                new TrackedAsset.Progress(position, TrackedAsset.Progress.ALL),
                removalArrivalMillis,
                latePings,
                0,
                inForce,
                standing(state, inForce, removalArrivalMillis),
                null,
                converted(TrackHead.EMPTY, state, inForce),
                Past.settled(0),
                null,
                0,
                null,
                List.of(),
                true);
    }

    static TrackedAsset readVersionTwo(Unpacker in) {
        AssetState state = AssetState.fromBytes(in.block());
        TrackedAsset.Progress progress = AssetFormat.readProgress(in);
        long removalArrivalMillis = in.count();
        long latePings = in.count();
        long tooOldPings = in.count();
        AssetProfile profile = ProfileFormat.read(in);
        long profileVersion = in.count();
        TrackedAsset.LastRefusal lastRefusal = in.optional(AssetFormat::readRefusal);
        TrackHead track = TrackHead.read(in);
        InForce inForce = inForce(state, track, profile, profileVersion);
        return new TrackedAsset(
                state,
                progress,
                removalArrivalMillis,
                latePings,
                tooOldPings,
                inForce,
                standing(state, inForce, removalArrivalMillis),
                lastRefusal,
                converted(track, state, inForce),
                in.flag() ? readUnsettled(in) : Past.settled(track.serial()),
                in.optional(EarlierAssets::readErasing),
                in.count(),
                in.optional(EarlierAssets::readReceipt),
                List.of(),
                false);
    }

    private static InForce inForce(AssetState state, TrackHead track, AssetProfile profile, long profileVersion) {
        return state.isTracked() || track.hasPings()
                ? InForce.at(Stamps.UPGRADE, profile, profileVersion)
                : InForce.beforeAnyPing(profile, profileVersion);
    }

    private static TrackedAsset.Standing standing(AssetState state, InForce inForce, long removalArrivalMillis) {
        boolean isLive = !inForce.isBeforeAnyPing()
                && removalArrivalMillis <= state.arrivalMillis()
                && TrackChunk.isLive(state.latestTimeMillis(), state.arrivalMillis());
        return new TrackedAsset.Standing(
                inForce.profileVersion(),
                inForce.profileVersion() != 0,
                isLive ? Stamps.UPGRADE : TrackedAsset.Standing.NOT_LIVE);
    }

    private static TrackHead converted(TrackHead track, AssetState state, InForce inForce) {
        return track.converted(Math.max(0, state.latestTakenMillis()) + 1, state.strayPings(), inForce);
    }

    /** A correction that was under way starts again, since a run mends whatever it finds published. */
    private static Past readUnsettled(Unpacker in) {
        long judgedSerial = in.count();
        List<Removal> removals = in.list(EarlierAssets::readMark).stream()
                .flatMap(Optional::stream)
                .toList();
        Correction correction = in.flag() ? new Correction.Waiting(readStretch(in)) : new Correction.Recording();
        if (in.flag()) {
            in.count();
            Stretch begun = readStretch(in);
            correction = correction.disturbedBy(begun).disturbedBy(begun.againFrom(begun.fromMillis()));
            skipRestOfJob(in);
        }
        return new Past(correction, judgedSerial, removals);
    }

    /** An erasure that was under way starts again. */
    private static Erasing readErasing(Unpacker in) {
        Erasing erasing = Erasing.begun(in.optional(Erasure::read));
        in.optional(Unpacker::text);
        return erasing;
    }

    /** The other marks were for the run without the late pings. */
    private static Optional<Removal> readMark(Unpacker in) {
        var removal = new Removal(in.count(), in.signed(), in.count(), in.signed(), TrackHead.Erased.NOTHING);
        return in.flag() ? Optional.of(removal) : Optional.empty();
    }

    private static Stretch readStretch(Unpacker in) {
        return new Stretch(in.signed(), in.signed(), in.count(), in.count(), false, Long.MAX_VALUE);
    }

    private static void skipRestOfJob(Unpacker in) {
        in.optional(Unpacker::block);
        TrackPosition.read(in);
        in.count();
        in.count();
        in.flag();
    }

    /** Its transitions do not tell their consumers, so the asset asks for another. */
    private static AwaitedReceipt readReceipt(Unpacker in) {
        in.count();
        in.list(TransitionFormat::read);
        return AwaitedReceipt.OWED;
    }
}
