package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Judge;
import dev.fenceline.service.assets.AwaitedReceipt;
import dev.fenceline.service.assets.Erasing;
import dev.fenceline.service.assets.Past;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.tracks.Removal;

/** Takes an asset out of its fences, and marks its track, and perhaps its history, to be erased. */
final class Removals {
    /** More than a request can take between noting its arrival and reaching the stream. */
    private static final long MAX_OVERTAKING_MILLIS = 60_000;

    private Removals() {}

    static void apply(
            WorkingAsset asset, AssetRecord record, AssetRecord.Removal removal, Judge judge, Instants instants) {
        long arrivalMillis = record.arrivalMillis();
        boolean isOvertaken = arrivalMillis < asset.removalArrivalMillis
                || (asset.state.isTracked() && arrivalMillis < asset.state.arrivalMillis() - MAX_OVERTAKING_MILLIS);
        if (isOvertaken) {
            eraseUntil(asset, arrivalMillis, removal.erasesHistory());
        } else {
            remove(asset, arrivalMillis, removal.erasesHistory(), judge);
        }
        // The higher version wins here as it did in the stored profile, whichever of the two reached the stream first.
        if (removal.profileVersion() > asset.standing.profileVersion()) {
            instants.meetProfile(removal.profileVersion(), null, arrivalMillis);
        }
    }

    private static void remove(WorkingAsset asset, long arrivalMillis, boolean erasesHistory, Judge judge) {
        long afterMillis = Math.max(asset.state.latestTakenMillis(), asset.state.editedUntilMillis());
        long clockMillis = asset.state.clockMillisAt(arrivalMillis);
        asset.take(judge.remove(asset.key.asset(), asset.state, clockMillis, asset.timeline()));
        asset.removalArrivalMillis = arrivalMillis;
        asset.lastRefusal = null;
        asset.standing = asset.standing.withLiveSince(TrackedAsset.Standing.NOT_LIVE);
        asset.setInForce(InForce.beforeAnyPing(asset.inForce().latestProfile(), asset.standing.profileVersion()));
        if (erasesHistory) {
            asset.events.clear();
            asset.setPast(Past.settled(asset.track.serial()));
            asset.state = asset.state.withoutPast();
        } else if (asset.past().correction().unjudged().isPresent()) {
            // The late pings that came first are still judged, before the track's rows are deleted.
            asset.setPast(asset.past()
                    .with(new Removal(
                            asset.track.serial(),
                            afterMillis,
                            asset.track.pingCount(),
                            clockMillis,
                            asset.track.erased())));
            asset.track.sealOpen();
            asset.track.sealLate();
        }
        asset.track.eraseAll();
        startErasing(asset, erasesHistory, Long.MAX_VALUE);
    }

    /** For a removal that was parked while the asset went on reporting. It ends no later stay, but still erases. */
    private static void eraseUntil(WorkingAsset asset, long arrivalMillis, boolean erasesHistory) {
        asset.track.eraseArrivedBy(arrivalMillis);
        startErasing(asset, erasesHistory, arrivalMillis);
    }

    private static void startErasing(WorkingAsset asset, boolean erasesHistory, long untilMillis) {
        Erasure under = asset.erasing == null ? null : asset.erasing.history();
        boolean isWider = erasesHistory && (under == null || untilMillis >= under.untilMillis());
        asset.erasing =
                Erasing.begun(isWider ? new Erasure(asset.version, asset.state.sequence(), untilMillis) : under);
        asset.receipt = AwaitedReceipt.OWED;
    }
}
