package dev.fenceline.service.pipeline.correct;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.corrections.Comparison;
import dev.fenceline.engine.corrections.Evidence;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.engine.corrections.PublishedVisit;
import dev.fenceline.service.assets.Correction;
import dev.fenceline.service.assets.Past;
import dev.fenceline.service.assets.Stretch;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.Label;
import dev.fenceline.service.timeline.Occasion;
import dev.fenceline.service.tracks.TrackChunk;
import dev.fenceline.service.tracks.TrackRun;
import dev.fenceline.service.visits.ClosedVisits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs over an asset's track for a bounded while, renews the checkpoints that it passes, and publishes what differs. */
final class RunPiece {
    /** A ping counts once, and once more for each fence that the asset is in. */
    private static final int MAX_WORK = 20_000;

    /** These bound the piece's calls of the store, and the size of what it publishes. */
    private static final int MAX_CHUNKS = 1_000;

    private static final int MAX_VISITS = 400;
    private static final int MAX_ALERTS = 100;

    private final Subject asset;
    private final Correction.Judging judging;
    private final Correction.Progress progress;
    private final Stretch stretch;
    private final TrackRun run;
    private final ClosedVisits published;
    private final List<Transition> found;
    private final NavigableMap<Long, Ping> places = new TreeMap<>();
    private int work;
    private int chunks;
    private int visits;
    private int alerts;
    private long moreStrays;

    RunPiece(Subject asset, Correction.Judging judging) {
        this.asset = asset;
        this.judging = judging;
        progress = judging.progress();
        stretch = judging.stretch();
        run = new TrackRun(
                asset.judge(),
                asset.key().asset(),
                asset.fences(stretch, progress.mendsUntilStamp()),
                asset.reader(stretch),
                progress.place(),
                progress.serial(),
                asset.past().removals());
        published = asset.published()
                .ledger()
                .visits()
                .closedFrom(
                        asset.key(),
                        progress.frontier().earliestMillis(),
                        progress.frontier().open());
        found = new ArrayList<>(progress.carried());
        notePlace();
    }

    /** For a start at the oldest kept checkpoint, which a backdated edit may precede. */
    void catchUpWithEdits() {
        add(run.apply(PastRun::catchUpWithEdits));
    }

    Piece run() {
        Comparison.Reach reach = runOn();
        List<PublishedVisit> closed = closedUntil(reach == Comparison.Reach.PRESENT ? Long.MAX_VALUE : reachedMillis());
        if (reach == Comparison.Reach.PRESENT) {
            AssetState live = asset.state();
            long mendedClockMillis = stretch.isMend() && live.isTracked() ? live.clockMillisAt(asset.nowMillis()) : 0;
            add(run.apply((past, state) -> past.reachPresent(state, live, mendedClockMillis, closed)));
            countStrays(
                    run.state().strayPings()
                            - (live.strayPings() + moreStrays - asset.track().straysAtCheckpoint()),
                    false);
        }

        Comparison.Result result = new Comparison(run.pastRun(), progress.frontier(), asset.state(), evidence(closed))
                .until(run.state(), reach, found);
        AssetState state = result.amends().state();
        AssetTimeline timeline = reach == Comparison.Reach.PRESENT
                ? asset.timeline()
                        .from(state.latestTimeMillis(), List::of)
                        .labelledAs(run.timeline(), Occasion.of(state))
                : asset.timeline();
        return new Piece(
                state.withExtras(
                        state.extras().withCounts(state.skippedEnters(), Math.max(0, state.strayPings() + moreStrays))),
                timeline.inForce(),
                pastAfter(reach, result),
                Piece.eventsOf(asset.key(), result.amends(), run.timeline()));
    }

    private Comparison.Reach runOn() {
        for (TrackRun.Event event = run.next(); event != null; event = run.next()) {
            if (event instanceof TrackRun.Checkpoint checkpoint) {
                if (pass(checkpoint)) {
                    return Comparison.Reach.AGREEMENT;
                }
            } else if (event instanceof TrackRun.Removed removed) {
                add(removed.transitions());
                // What follows is another track, whose edits tell nothing of this one's visits.
                if (work > 0) {
                    return Comparison.Reach.PARTWAY;
                }
            } else if (event instanceof TrackRun.Judged judged) {
                add(judged.step().transitions());
                notePlace();
                work += 1 + run.state().memberships().size();
                if (isFull()) {
                    return Comparison.Reach.PARTWAY;
                }
            }
        }
        return Comparison.Reach.PRESENT;
    }

    /** A removal fires the timers after the last ping, which may open a visit. */
    private long reachedMillis() {
        return found.stream()
                .mapToLong(Transition::timeMillis)
                .reduce(run.state().latestTimeMillis(), Math::max);
    }

    private boolean isFull() {
        return work >= MAX_WORK
                || chunks >= MAX_CHUNKS
                || visits >= MAX_VISITS
                || alerts >= MAX_ALERTS
                || run.timeline().fences().olderDaysRead() > 1
                || published.readUntil(run.state().latestTimeMillis(), MAX_VISITS) >= MAX_VISITS;
    }

    /** Renews a checkpoint. Returns whether it shows that all after it has been published as the run would find it. */
    private boolean pass(TrackRun.Checkpoint checkpoint) {
        chunks++;
        TrackChunk chunk = checkpoint.chunk();
        AssetState stored = chunk.startState();
        AssetState state = run.state();
        Map<Occasion, Label> labels = run.place(Occasion.of(state)).inForce().earlierLabels();
        // A piece whose write failed may have renewed it with what has not been published.
        boolean agrees = chunk.knownSerial() <= asset.past().judgedSerial()
                && PastRun.agree(state, stored)
                && labels.equals(chunk.inForce().earlierLabels());
        long strayPings = chunk.isConverted() ? stored.strayPings() : checkpoint.strayPings();
        // Within the stretch it is always written, so that a worker which has fallen behind cannot write over it.
        boolean isInStretch = !stretch.reachesPresent()
                && chunk.afterMillis() >= stretch.fromMillis()
                && chunk.afterMillis() <= stretch.untilMillis();
        if (!agrees || isInStretch || strayPings != stored.strayPings()) {
            asset.track().replaceCheckpoint(chunk, PastRun.checkpointOf(state, strayPings), labels, progress.serial());
            countStrays(strayPings - stored.strayPings(), true);
        }
        return agrees
                && !stretch.reachesPresent()
                && !chunk.isOrigin()
                && chunk.afterMillis() > stretch.untilMillis() + asset.crossMarginMillis();
    }

    /** A removal has set the count back, so the run's is of no use after one. */
    private void countStrays(long more, boolean areBeforeCheckpoint) {
        if (asset.past().removals().isEmpty()) {
            moreStrays += more;
            asset.track().addStraysAtCheckpoint(areBeforeCheckpoint ? more : 0);
        }
    }

    private void add(List<Transition> transitions) {
        for (Transition transition : transitions) {
            found.add(transition);
            visits += transition.type() == EventType.EXIT ? 1 : 0;
            alerts += transition.type() == EventType.EXIT || transition.type() == EventType.ENTER ? 0 : 1;
        }
    }

    private void notePlace() {
        Ping last = run.state().lastPing();
        if (last != null) {
            places.put(last.timeMillis(), last);
        }
    }

    private List<PublishedVisit> closedUntil(long arrivalMillis) {
        published.readUntil(arrivalMillis, Integer.MAX_VALUE);
        return asset.published().upToDate(published, arrivalMillis);
    }

    private Evidence evidence(List<PublishedVisit> closed) {
        AssetTimeline timeline = run.timeline();
        Map<String, Boolean> areMended = new HashMap<>();
        return new Evidence(
                closed,
                asset.timeline()::consumersOf,
                asset.published()::alerts,
                timeline::consumersOf,
                (fenceId, timeMillis) ->
                        isKnown(fenceId, timeMillis) && !continuesUnknownVisit(fenceId, timeMillis, closed),
                fenceId -> areMended.computeIfAbsent(fenceId, timeline.fences()::isMended),
                timeMillis -> places.isEmpty()
                        ? null
                        : requireNonNullElse(places.floorEntry(timeMillis), places.firstEntry())
                                .getValue());
    }

    private boolean isKnown(String fenceId, long timeMillis) {
        return run.timeline().isKnownAt(fenceId, timeMillis)
                && (run.knowsTagsAt(timeMillis) || !selectsByTag(fenceId, timeMillis));
    }

    /** The run first finds the asset inside when the fence becomes known, which is no arrival if it was there already. */
    private boolean continuesUnknownVisit(String fenceId, long timeMillis, List<PublishedVisit> closed) {
        Long pingBeforeMillis = places.lowerKey(timeMillis);
        return pingBeforeMillis != null
                && !isKnown(fenceId, pingBeforeMillis)
                && closed.stream()
                        .map(PublishedVisit::visit)
                        .anyMatch(visit -> visit.fenceId().equals(fenceId)
                                && visit.arrivalMillis() <= pingBeforeMillis
                                && visit.departureMillis() > timeMillis);
    }

    private boolean selectsByTag(String fenceId, long timeMillis) {
        FenceEntry entry = run.timeline().entryAt(fenceId, timeMillis);
        return entry != null && entry.rules().assetTags() != null;
    }

    private Past pastAfter(Comparison.Reach reach, Comparison.Result result) {
        Correction next;
        if (reach == Comparison.Reach.PARTWAY) {
            var further = new Correction.Progress(
                    progress.serial(),
                    progress.mendsUntilStamp(),
                    run.place(occasionsOf(result)),
                    result.frontier(),
                    result.carried(),
                    progress.endsWithCut());
            next = new Correction.Judging(stretch, further, judging.next());
        } else {
            next = progress.endsWithCut()
                    ? new Correction.Cutting(stretch, judging.next())
                    : Correction.after(judging.next());
        }
        if (result.againFromMillis() != Visit.OPEN) {
            next = next.disturbedBy(stretch.againFrom(result.againFromMillis()));
        }
        Past past = asset.past().with(next);
        return reach == Comparison.Reach.PARTWAY
                ? past
                : past.afterRun(
                        progress.serial(),
                        next.unjudged().filter(Stretch::reachesPresent).isEmpty());
    }

    /** Those whose labels the next piece may ask for. */
    private List<Occasion> occasionsOf(Comparison.Result result) {
        List<Occasion> occasions = new ArrayList<>(Occasion.of(run.state()));
        result.frontier().open().forEach(visit -> occasions.add(new Occasion(visit.fenceId(), visit.arrivalMillis())));
        for (Transition carried : result.carried()) {
            occasions.add(new Occasion(carried.fenceId(), carried.aboutMillis()));
            Stream.ofNullable(carried.visit())
                    .forEach(visit -> occasions.add(new Occasion(visit.fenceId(), visit.arrivalMillis())));
        }
        return occasions;
    }
}
