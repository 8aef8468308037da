package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.service.assets.Stretch;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.timeline.Notes;
import dev.fenceline.service.tracks.Tracks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has each ping judged, adds it to the track, and notes when that disturbs the past. */
final class PingTaker {
    private final WorkingAsset asset;
    private final Inputs inputs;
    private final Instants instants;
    private final Tracks tracks;
    private @Nullable LatePings latePings;

    PingTaker(WorkingAsset asset, Inputs inputs, Instants instants, Tracks tracks) {
        this.asset = asset;
        this.inputs = inputs;
        this.instants = instants;
        this.tracks = tracks;
    }

    void take(Judge ofLiveAssets) {
        AssetRecord record = inputs.current().record();
        long arrivalMillis = record.arrivalMillis();
        boolean isReplay = inputs.isReplay();
        if ((isReplay || record.redriven()) && arrivalMillis <= asset.removalArrivalMillis) {
            return;
        }
        Ping ping = inputs.currentPing();
        instants.beforePing(ping, arrivalMillis);
        Judge judge = asset.standing.isLive() ? ofLiveAssets : ofLiveAssets.forOldTimes();
        Step step = judge.ping(asset.key.asset(), asset.state, ping, arrivalMillis, asset.timeline());
        // An edit that changed anything has moved the asset's clock up to its instant.
        boolean precedesEdit = step.outcome() == Step.Outcome.DONE
                && ping.timeMillis() < asset.state.editedUntilMillis()
                && asset.track.hasPings();
        if (isReplay && (step.outcome() != Step.Outcome.DONE || precedesEdit)) {
            return;
        }
        asset.tally.pings++;
        if (precedesEdit) {
            asset.take(judge.hearLate(asset.key.asset(), asset.state, arrivalMillis, asset.timeline()));
            takeLate(ping, arrivalMillis, true);
            return;
        }
        AssetState before = asset.state;
        asset.take(step.outcome() == Step.Outcome.DONE ? afterMends(judge, step, ping, arrivalMillis) : step);
        switch (step.outcome()) {
            case DONE -> takeNewest(ping, arrivalMillis, before);
            case LATE -> takeLate(ping, arrivalMillis, false);
            case HEARTBEAT -> takeHeartbeat(ping, arrivalMillis, before);
            case REPEAT, UNFINISHED -> {}
        }
    }

    /** A report with no fix. The track holds it, since it postpones expiry. */
    void takeNoFix(Judge judge, long arrivalMillis) {
        AssetState before = asset.state;
        asset.take(judge.hear(asset.key.asset(), before, arrivalMillis, asset.timeline()));
        if (before.isTracked() && arrivalMillis > before.heardAtMillis()) {
            asset.track.note(
                    Notes.of(new Notes.NoFix(before.latestTakenMillis(), before.clockMillisAt(arrivalMillis))));
        }
    }

    /** Call when a part of the track has been erased. */
    void forgetTrack() {
        latePings = null;
    }

    /** While a mend waits to be judged, a fence that it took away must still not learn where the asset went next. */
    private Step afterMends(Judge judge, Step step, Ping ping, long arrivalMillis) {
        if (asset.past().correction().isSettled()
                || asset.past().correction().mendsAfterStamp() == Long.MAX_VALUE
                || !asset.state.isTracked()) {
            return step;
        }
        asset.take(judge.judgePlaceAgain(
                asset.key.asset(),
                asset.state,
                Math.min(ping.timeMillis(), asset.state.latestTimeMillis() + 1),
                asset.timeline()));
        return judge.ping(asset.key.asset(), asset.state, ping, arrivalMillis, asset.timeline());
    }

    private void takeNewest(Ping ping, long arrivalMillis, AssetState before) {
        asset.track.add(
                ping, arrivalMillis, before, asset.inForce(), asset.past().judgedSerial());
        instants.afterPing();
        if (latePings != null) {
            latePings.remember(ping);
        }
        if (!asset.state.waitingPings().isEmpty()) {
            return;
        }
        List<Ping> waited = before.waitingPings();
        if (before.isOvertakenBy(ping.timeMillis())) {
            long fromMillis =
                    waited.isEmpty() ? ping.timeMillis() : waited.get(0).timeMillis();
            long untilMillis =
                    Math.max(ping.timeMillis(), before.extras().sinceLastPing().changedUntilMillis());
            asset.disturb(Stretch.of(fromMillis, untilMillis, arrivalMillis));
        }
        // Jumps that are borne out may show the fix before them to have been the stray.
        if (!waited.isEmpty() && asset.state.strayPings() == before.strayPings() && tracks.areKept()) {
            asset.disturb(Stretch.of(before.latestTimeMillis(), ping.timeMillis(), arrivalMillis));
        }
    }

    private void takeHeartbeat(Ping ping, long arrivalMillis, AssetState before) {
        List<Ping> waiting = asset.state.waitingPings();
        asset.track.noteHeartbeat(
                waiting.isEmpty() ? requireNonNull(asset.state.lastPing()) : waiting.get(waiting.size() - 1),
                arrivalMillis);
        // It vouches for the rest of a visit that an edit has ended since the heartbeat before.
        if (waiting.isEmpty()
                && tracks.areKept()
                && before.editedUntilMillis()
                        > requireNonNull(before.lastPing()).vouchesUntilMillis()) {
            asset.disturb(Stretch.of(ping.timeMillis(), before.editedUntilMillis(), arrivalMillis));
        }
    }

    /** @param isNewest whether it is late only because of an edit */
    private void takeLate(Ping ping, long arrivalMillis, boolean isNewest) {
        if (latePings == null) {
            latePings = new LatePings(asset, tracks, inputs.pingTimes());
        }
        if (latePings.isRepeat(ping, arrivalMillis)) {
            return;
        }
        asset.latePings++;
        asset.tally.latePings++;
        if (!isNewest && latePings.isTooOld(ping, arrivalMillis)) {
            asset.tooOldPings++;
            asset.tally.tooOldPings++;
            return;
        }
        asset.disturb(Stretch.of(
                ping.timeMillis(), isNewest ? asset.state.editedUntilMillis() : ping.timeMillis(), arrivalMillis));
        asset.track.addLate(ping, arrivalMillis);
        latePings.remember(ping);
    }
}
