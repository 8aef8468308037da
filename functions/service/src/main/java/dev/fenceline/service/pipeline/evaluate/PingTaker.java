package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.tracks.Tracks;
import dev.fenceline.service.tracks.Unsettled;
import org.jspecify.annotations.Nullable;

/** Has each ping judged, adds it to the track, and notes when that disturbs the past. */
final class PingTaker {
    private final WorkingAsset asset;
    private final Inputs inputs;
    private final Tracks tracks;
    private @Nullable LatePings latePings;

    PingTaker(WorkingAsset asset, Inputs inputs, Tracks tracks) {
        this.asset = asset;
        this.inputs = inputs;
        this.tracks = tracks;
    }

    void take(Judge judge, FenceSet fences) {
        AssetRecord record = inputs.current().record();
        boolean isReplay = inputs.isReplay();
        if ((isReplay || record.redriven()) && record.arrivalMillis() <= asset.removalArrivalMillis) {
            return;
        }
        Ping ping = inputs.currentPing();
        AssetState before = asset.state;
        Step step = judge.ping(asset.key.asset(), before, ping, record.arrivalMillis(), fences);
        if (isReplay && step.outcome() != Step.Outcome.DONE) {
            return;
        }
        asset.take(step);
        asset.tally.pings++;
        switch (step.outcome()) {
            case DONE -> takeNewest(ping, record.arrivalMillis(), before);
            case LATE -> takeLate(ping, record.arrivalMillis());
            case HEARTBEAT -> asset.track.noteHeartbeat(before.clockMillisAt(record.arrivalMillis()));
            case REPEAT, UNFINISHED -> {}
        }
    }

    private void takeNewest(Ping ping, long arrivalMillis, AssetState before) {
        long index = asset.track.pingCount();
        asset.track.add(ping, arrivalMillis, before, asset.judgedSerial());
        if (latePings != null) {
            latePings.remember(ping);
        }
        if (before.isOvertakenBy(ping.timeMillis())
                && asset.state.waitingPings().isEmpty()) {
            long fromMillis = before.waitingPings().isEmpty()
                    ? ping.timeMillis()
                    : before.waitingPings().get(0).timeMillis();
            Unsettled unsettled = asset.unsettle(
                    fromMillis,
                    Math.max(ping.timeMillis(), before.extras().overrun().changedUntilMillis()),
                    arrivalMillis);
            long serial = asset.track.nextSerial();
            long ranMillis = before.extras().overrun().sinceLastPingMillis();
            if (ranMillis != 0) {
                asset.unsettled =
                        unsettled.withMark(new Unsettled.Mark(serial, ping.timeMillis(), index, ranMillis, false));
            }
        }
    }

    private void takeLate(Ping ping, long arrivalMillis) {
        if (latePings == null) {
            latePings = new LatePings(asset, tracks, inputs.pingTimes());
        }
        if (latePings.isRepeat(ping, arrivalMillis)) {
            return;
        }
        asset.latePings++;
        asset.tally.latePings++;
        if (latePings.isTooOld(ping, arrivalMillis)) {
            asset.tooOldPings++;
            asset.tally.tooOldPings++;
            return;
        }
        asset.unsettle(ping.timeMillis(), ping.timeMillis(), arrivalMillis);
        asset.track.addLate(ping, arrivalMillis);
        latePings.remember(ping);
    }

    /** Call when a part of the track has been erased. */
    void forgetTrack() {
        latePings = null;
    }
}
