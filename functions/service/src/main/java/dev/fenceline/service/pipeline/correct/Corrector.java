package dev.fenceline.service.pipeline.correct;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.corrections.Amends;
import dev.fenceline.engine.corrections.Frontier;
import dev.fenceline.engine.corrections.Overlaps;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.engine.rules.Hindsight;
import dev.fenceline.service.assets.Correction;
import dev.fenceline.service.assets.Stretch;
import dev.fenceline.service.catalogue.FencesOverTime;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.tracks.TrackChunk;
import dev.fenceline.service.tracks.TrackReader;
import dev.fenceline.service.tracks.TrackRun;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes a {@link Correction} from one state to the next. Dispatch must have recorded all that came before. */
public final class Corrector {
    /** How far back a sound checkpoint is looked for. */
    private static final int MAX_CHUNKS_BACK = 1_000;

    private static final int MAX_VISITS_CUT = 2_000;

    private Corrector() {}

    public static Piece nextPiece(Subject asset) {
        Correction correction = asset.past().correction();
        if (correction instanceof Correction.Waiting waiting) {
            return begin(asset, waiting.stretch());
        }
        if (correction instanceof Correction.Judging judging) {
            return new RunPiece(asset, judging).run();
        }
        if (correction instanceof Correction.Cutting cutting) {
            return cut(asset, cutting);
        }
        return new Piece(
                asset.state(), asset.timeline().inForce(), asset.past().with(new Correction.Settled()), List.of());
    }

    private static Piece begin(Subject asset, Stretch stretch) {
        asset.track().sealLate();
        TrackReader track = asset.reader(stretch);
        Iterator<TrackChunk> earlier = track.chunksBackFrom(stretch.fromMillis());
        TrackChunk chunk = startChunk(earlier, stretch.fromMillis(), 2 * asset.crossMarginMillis())
                .or(() -> track.firstChunkFrom(stretch.fromMillis()))
                .orElse(null);
        if (chunk == null) {
            return cut(asset, new Correction.Cutting(stretch, Optional.empty()));
        }
        AssetState checkpoint = chunk.startState();
        long mendsUntilStamp = Math.min(
                asset.timeline().inForce().metStamp(), asset.catalogue().stamp());
        FencesOverTime fences = asset.fences(stretch, mendsUntilStamp);
        TrackRun.Place start = TrackRun.startOf(chunk, track, asset.judge(), fences);
        boolean endsWithCut = checkpoint.isOvertakenBy(stretch.fromMillis())
                || chunk.afterMillis() > stretch.fromMillis()
                || !asset.past().removals().isEmpty();
        var progress = new Correction.Progress(
                asset.track().nextSerial(), mendsUntilStamp, start, Frontier.of(checkpoint), List.of(), endsWithCut);
        var piece = new RunPiece(asset, new Correction.Judging(stretch, progress, Optional.empty()));
        if (checkpoint.isTracked() && asset.catalogue().hasBeenMended() && !earlier.hasNext()) {
            piece.catchUpWithEdits();
        }
        return piece.run();
    }

    /**
     * The latest checkpoint that nothing from a time on can have changed, or else the oldest. A ping can make a stray of
     * one of the few before it.
     */
    private static Optional<TrackChunk> startChunk(
            Iterator<TrackChunk> newestFirst, long fromMillis, long marginMillis) {
        TrackChunk chunk = null;
        long pingsBefore = 0;
        for (int stepsBack = 0; stepsBack < MAX_CHUNKS_BACK && newestFirst.hasNext(); stepsBack++) {
            chunk = newestFirst.next();
            pingsBefore += chunk.unpack().stream()
                    .filter(ping -> ping.timeMillis() < fromMillis)
                    .count();
            boolean isSound = pingsBefore >= Hindsight.PINGS_AHEAD
                    && chunk.afterMillis() < fromMillis - marginMillis
                    && !chunk.startState().isOvertakenBy(fromMillis);
            if (isSound || chunk.isOrigin()) {
                break;
            }
        }
        return Optional.ofNullable(chunk);
    }

    private static Piece cut(Subject asset, Correction.Cutting cutting) {
        Stretch stretch = cutting.stretch();
        AssetKey key = asset.key();
        var run = new PastRun(asset.judge(), key.asset(), asset.timeline());
        AssetState live = asset.state();
        // With no track to run over, a mend can judge only the last known place.
        Step caughtUp = stretch.isMend() && live.isTracked()
                ? asset.judge().judgePlaceAgain(key.asset(), live, live.latestTimeMillis() + 1, asset.timeline())
                : run.advance(live, live.extras().sinceLastPing().scheduleUntilMillis());
        List<StoredEvent> events = new ArrayList<>();
        caughtUp.transitions().forEach(each -> events.add(StoredEvent.of(key, each, asset.timeline())));
        var published = new PublishedPast(
                asset.published().ledger(),
                key,
                Stream.concat(asset.published().recent().stream(), events.stream())
                        .toList());
        Amends amends = Overlaps.cut(
                run,
                caughtUp.state(),
                published.closedVisits(stretch.fromMillis(), stretch.untilMillis(), MAX_VISITS_CUT));
        events.addAll(Piece.eventsOf(key, amends, asset.timeline()));
        return new Piece(
                amends.state(),
                asset.timeline().inForce(),
                asset.past().with(Correction.after(cutting.next())),
                events);
    }
}
