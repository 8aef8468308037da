package dev.fenceline.service.tracks;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.corrections.PastRun;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the engine over a stored track, to tell what it made of each ping. */
public final class TrackJudging {
    /** A ping of the track, with the state before it. */
    public record Judged(TrackPosition position, Ping ping, AssetState before, boolean isStray) {}

    private final PastRun run;
    private final @Nullable TrackCursor cursor;
    private final boolean isTracked;
    private final List<Judged> waiting = new ArrayList<>();
    private final Deque<Judged> settled = new ArrayDeque<>();
    private AssetState state;

    /** Starts at or before a time. */
    public TrackJudging(PastRun run, TrackReader track, AssetState live, long fromMillis) {
        Optional<TrackChunk> start = track.chunkBefore(fromMillis);
        this.run = run;
        this.isTracked = live.isTracked();
        cursor = start.map(chunk -> track.after(TrackPosition.before(chunk))).orElse(null);
        state = start.map(chunk -> run.start(chunk.startState(), live.extras().profile()))
                .orElse(AssetState.NEW);
    }

    /** Null at the end of the track. */
    public @Nullable Judged next() {
        while (settled.isEmpty() && cursor != null) {
            TrackCursor.Entry entry = cursor.next();
            if (entry == null) {
                // Expiry makes strays of the jumps that were still waiting.
                settle(!isTracked);
                break;
            }
            take(entry);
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

    private void take(TrackCursor.Entry entry) {
        AssetState before = state;
        Step step = run.ping(before, entry.ping());
        if (step.outcome() == Step.Outcome.REPEAT) {
            return;
        }
        state = step.state();
        boolean waits = !state.waitingPings().isEmpty();
        if (!waits) {
            settle(state.strayPings() > before.strayPings());
        }
        (waits ? waiting : settled).add(new Judged(entry.position(), entry.ping(), before, false));
    }

    private void settle(boolean areStrays) {
        waiting.forEach(each -> settled.add(new Judged(each.position, each.ping, each.before, areStrays)));
        waiting.clear();
    }
}
