package dev.fenceline.service.tracks;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.FencesOverTime;
import dev.fenceline.service.timeline.AssetTimeline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what the engine made of each ping of a stored track. */
public final class TrackJudging {
    public enum Belief {
        BELIEVED,
        STRAY,
        /** A jump at the end of the track, which the next pings will settle. */
        WAITING
    }

    /**
     * A ping of the track, with the state before it.
     *
     * @param timeline holds at least from the ping before up to this one
     */
    public record Judged(TrackPosition position, Ping ping, AssetState before, AssetTimeline timeline, Belief belief) {
        public boolean isStray() {
            return belief == Belief.STRAY;
        }
    }

    private final @Nullable TrackRun run;
    private final boolean isTracked;
    private final List<Judged> waiting = new ArrayList<>();
    private final Deque<Judged> settled = new ArrayDeque<>();

    /**
     * Starts at or before a time.
     *
     * @param catalogue an empty one will do to tell strays, which depend on no fence
     * @param isTracked whether the asset has yet to expire
     */
    public TrackJudging(
            Judge judge, String assetId, Catalogue catalogue, TrackReader track, boolean isTracked, long fromMillis) {
        var fences = new FencesOverTime(catalogue, assetId, Long.MAX_VALUE, Long.MAX_VALUE);
        this.isTracked = isTracked;
        run = track.chunkBefore(fromMillis)
                .map(chunk -> new TrackRun(
                        judge,
                        assetId,
                        fences,
                        track,
                        TrackRun.startOf(chunk, track, judge, fences),
                        track.head().serial(),
                        List.of()))
                .orElse(null);
    }

    /** Null at the end of the track. */
    public @Nullable Judged next() {
        while (settled.isEmpty() && run != null) {
            TrackRun.Event event = run.next();
            if (event == null) {
                // Expiry makes strays of the jumps that were still waiting.
                settle(isTracked ? Belief.WAITING : Belief.STRAY);
                break;
            }
            if (event instanceof TrackRun.Judged judged && judged.step().outcome() != Step.Outcome.REPEAT) {
                take(judged, run.timeline());
            } else if (event instanceof TrackRun.Checkpoint) {
                run.forgetPassedEdits();
            }
        }
        return settled.poll();
    }

    /** Goes on to the first ping of a time. */
    public Optional<Judged> firstAt(long timeMillis) {
        Judged judged = next();
        while (judged != null && judged.ping.timeMillis() < timeMillis) {
            judged = next();
        }
        return Optional.ofNullable(judged).filter(found -> found.ping.timeMillis() == timeMillis);
    }

    private void take(TrackRun.Judged judged, AssetTimeline timeline) {
        AssetState after = judged.step().state();
        boolean waits = !after.waitingPings().isEmpty();
        if (!waits) {
            settle(after.strayPings() > judged.before().strayPings() ? Belief.STRAY : Belief.BELIEVED);
        }
        (waits ? waiting : settled)
                .add(new Judged(
                        judged.position(),
                        judged.ping(),
                        judged.before(),
                        timeline,
                        judged.isStrayInHindsight() ? Belief.STRAY : Belief.BELIEVED));
    }

    private void settle(Belief belief) {
        waiting.forEach(each -> settled.add(new Judged(
                each.position, each.ping, each.before, each.timeline, each.isStray() ? Belief.STRAY : belief)));
        waiting.clear();
    }
}
