package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.corrections.Corrections;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.engine.corrections.Rerun;
import dev.fenceline.service.tracks.TrackChunk;
import dev.fenceline.service.tracks.TrackPosition;
import dev.fenceline.service.tracks.TrackReader;
import dev.fenceline.service.tracks.Unsettled;
import dev.fenceline.service.visits.Ledger;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the judging of an asset's late pings one bounded piece further. */
final class CorrectionJob {
    /** How far back a checkpoint is looked for at which the asset was outside every fence that has changed since. */
    private static final int MAX_CHUNKS_BACK = 200;

    private final WorkingAsset asset;
    private final Ledger ledger;
    private final PastRun run;
    private final long nowMillis;
    private Unsettled unsettled;

    CorrectionJob(WorkingAsset asset, Unsettled unsettled, Ledger ledger, PastRun run, long nowMillis) {
        this.asset = asset;
        this.unsettled = unsettled;
        this.ledger = ledger;
        this.run = run;
        this.nowMillis = nowMillis;
    }

    void doPiece() {
        Unsettled.Job job = unsettled.job() != null ? unsettled.job() : start(requireNonNull(unsettled.waiting()));
        Unsettled.Job next;
        if (job.rerun() != null) {
            next = rerunPiece(job);
        } else if (job.pagesDone() < job.pages()) {
            ledger.tracks().nextPutOff(asset.key, job).ifPresent(findings -> finish(Rerun.ofPutOff(findings)));
            next = job.afterPage();
        } else {
            cutOverlaps(job.stretch());
            next = job.afterCut();
        }
        asset.unsettled = unsettled.withJob(next);
    }

    private Unsettled.Job start(Unsettled.Stretch stretch) {
        unsettled = unsettled.withoutWaiting();
        asset.track.sealLate();
        TrackChunk chunk = startChunk(reader(stretch), stretch.fromMillis());
        if (chunk == null) {
            return new Unsettled.Job(asset.track.serial(), stretch, null, TrackPosition.before(0), 0, 0, true);
        }
        AssetState checkpoint = chunk.startState();
        boolean cutsOverlaps = checkpoint.isOvertakenBy(stretch.fromMillis())
                || chunk.afterMillis() > stretch.fromMillis()
                || unsettled.spansRemoval();
        var rerun = new Rerun(run.start(checkpoint, asset.state.extras().profile()));
        return new Unsettled.Job(asset.track.serial(), stretch, null, TrackPosition.before(chunk), 0, 0, cutsOverlaps)
                .at(rerun, TrackPosition.before(chunk), 0);
    }

    /** The latest checkpoint before a time that is sound and fits today's fences, or else the nearest to that. */
    private @Nullable TrackChunk startChunk(TrackReader track, long fromMillis) {
        Iterator<TrackChunk> chunks = track.chunksBackFrom(fromMillis);
        TrackChunk chunk = null;
        for (int stepsBack = 0; chunks.hasNext() && (chunk == null || !chunk.isOrigin()); stepsBack++) {
            chunk = chunks.next();
            AssetState checkpoint = chunk.startState();
            // A piece whose write failed may have renewed it with what has not been published.
            boolean isAhead = chunk.knownSerial() > unsettled.judgedSerial();
            if (!isAhead
                    && !checkpoint.isOvertakenBy(fromMillis)
                    && (stepsBack >= MAX_CHUNKS_BACK
                            || run.fitsToday(checkpoint, asset.state.extras().profile()))) {
                break;
            }
        }
        return chunk;
    }

    private Unsettled.Job rerunPiece(Unsettled.Job job) {
        Rerun rerun = job.openRerun();
        var piece = new RerunPiece(rerun, run, unsettled, job, asset.track);
        if (piece.run(reader(job.stretch()).after(job.position()), asset.state)) {
            finish(rerun);
            return job.at(null, piece.position(), 0);
        }
        if (!piece.hasManyFindings()) {
            return job.at(rerun, piece.position(), 0);
        }
        Corrections.Relief relief = Corrections.relieve(run, rerun, asset.state, PublishedPast.of(ledger, asset));
        asset.take(relief.step());
        asset.track.plan(ledger.tracks().putOff(asset.key, job, relief.putOff(), nowMillis));
        return job.at(rerun, piece.position(), 1);
    }

    private void finish(Rerun rerun) {
        asset.take(Corrections.finish(run, rerun, asset.state, PublishedPast.of(ledger, asset)));
    }

    private void cutOverlaps(Unsettled.Stretch stretch) {
        asset.take(run.reachSchedule(asset.state));

        List<Visit> closed =
                PublishedPast.of(ledger, asset).closedVisits(null, stretch.fromMillis(), stretch.untilMillis());
        asset.take(Corrections.cutOverlaps(run, asset.state, closed));
    }

    /** What was kept when the first of the late pings came is kept for them. */
    private TrackReader reader(Unsettled.Stretch stretch) {
        return ledger.tracks().readerForCorrection(asset.key, asset.track.flush(), stretch.firstArrivalMillis());
    }
}
