package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.engine.corrections.Rerun;
import dev.fenceline.service.tracks.TrackChunk;
import dev.fenceline.service.tracks.TrackCursor;
import dev.fenceline.service.tracks.TrackPosition;
import dev.fenceline.service.tracks.TrackWriter;
import dev.fenceline.service.tracks.Unsettled;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;

/** Feeds a rerun from the track for a bounded while, and renews the checkpoints that it passes. */
final class RerunPiece {
    /** A ping counts once, and once more for each fence that the asset is in. */
    private static final int MAX_WORK = 20_000;

    private static final int MAX_FINDINGS = 400;

    private final Rerun rerun;
    private final PastRun run;
    private final long judgedSerial;
    private final Unsettled.Job job;
    private final TrackWriter track;
    private final Deque<Unsettled.Mark> marks;
    private TrackPosition position;

    RerunPiece(Rerun rerun, PastRun run, Unsettled unsettled, Unsettled.Job job, TrackWriter track) {
        this.rerun = rerun;
        this.run = run;
        this.judgedSerial = unsettled.judgedSerial();
        this.job = job;
        this.track = track;
        position = job.position();
        marks = unsettled.marks().stream()
                .filter(mark -> !precedes(mark, job.position()))
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    /** Returns whether the rerun has finished, because its runs agree past the last late ping, or the track has ended. */
    boolean run(TrackCursor cursor, AssetState live) {
        for (int work = 0; work < MAX_WORK && !hasManyFindings(); work += 1 + rerun.fenceCount()) {
            TrackCursor.Entry entry = cursor.next();
            while (!marks.isEmpty() && (entry == null || precedes(marks.element(), entry.position()))) {
                apply(marks.remove());
            }
            if (entry == null) {
                rerun.reachPresent(run, live);
                return true;
            }
            take(entry);
            TrackChunk next = cursor.chunkStartingHere();
            if (next != null) {
                track.replaceCheckpoint(next, rerun.checkpoint(), job.throughSerial());
            }
            if (position.timeMillis() > job.stretch().untilMillis() && rerun.runsAgree()) {
                return true;
            }
        }
        return false;
    }

    TrackPosition position() {
        return position;
    }

    boolean hasManyFindings() {
        return rerun.findings().size() >= MAX_FINDINGS;
    }

    /** A ping that came late after the job began is left to the next job. */
    private void take(TrackCursor.Entry entry) {
        position = entry.position();
        if (!position.isLate() || position.number() <= job.throughSerial()) {
            rerun.take(run, entry.ping(), position.isLate() && position.number() > judgedSerial);
        }
    }

    private void apply(Unsettled.Mark mark) {
        if (mark.isRemoval()) {
            rerun.remove(run, mark.clockMillis());
        } else {
            rerun.fireTimers(run, mark.clockMillis(), mark.serial() <= job.throughSerial());
        }
    }

    /** Timers ran just before the next ping in order. A removal also comes before the late pings that are dated after it. */
    private static boolean precedes(Unsettled.Mark mark, TrackPosition position) {
        if (position.isLate()) {
            return mark.isRemoval()
                    ? position.timeMillis() > mark.timeMillis()
                    : position.timeMillis() >= mark.timeMillis();
        }
        return position.number() >= mark.beforeIndex();
    }
}
