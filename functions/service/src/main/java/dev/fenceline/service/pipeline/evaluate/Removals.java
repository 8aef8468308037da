package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.service.assets.AwaitedReceipt;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.tracks.Unsettled;

/** Takes an asset out of its fences, and marks its track, and perhaps its history, to be erased. */
final class Removals {
    /** More than a request can take between noting its arrival and reaching the stream. */
    private static final long MAX_OVERTAKING_MILLIS = 60_000;

    private Removals() {}

    static void apply(WorkingAsset asset, AssetRecord record, boolean erasesHistory, Judge judge, FenceSet fences) {
        long arrivalMillis = record.arrivalMillis();
        boolean isOvertaken = arrivalMillis < asset.removalArrivalMillis
                || (asset.state.isTracked() && arrivalMillis < asset.state.arrivalMillis() - MAX_OVERTAKING_MILLIS);
        if (isOvertaken) {
            eraseUntil(asset, arrivalMillis, erasesHistory);
            return;
        }
        long afterMillis = asset.state.latestTakenMillis();
        long clockMillis = asset.state.clockMillisAt(arrivalMillis);
        asset.take(judge.remove(asset.key.asset(), asset.state, clockMillis, fences));
        asset.removalArrivalMillis = arrivalMillis;
        asset.profileVersion = 0;
        asset.lastRefusal = null;
        Unsettled unsettled = asset.unsettled;
        if (erasesHistory) {
            asset.transitions.clear();
            asset.unsettled = null;
            asset.state = asset.state.withoutPast();
        } else if (unsettled != null) {
            // The late pings that came first are still judged, before the track's rows are deleted.
            asset.unsettled = unsettled.withMark(
                    new Unsettled.Mark(asset.track.serial(), afterMillis, asset.track.pingCount(), clockMillis, true));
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
        asset.erasing = new TrackedAsset.Erasing(
                isWider ? new Erasure(asset.version, asset.state.sequence(), untilMillis) : under, null);
        asset.receipt = AwaitedReceipt.OWED;
    }
}
