package dev.fenceline.service.assets;

import dev.fenceline.engine.Transition;
import dev.fenceline.engine.corrections.Frontier;
import dev.fenceline.service.tracks.TrackRun;
import java.util.List;
import java.util.Optional;

/** How far the judging of an asset's disturbed past has got. */
public sealed interface Correction {
    /** The visits follow the track and the edits. */
    record Settled() implements Correction {}

    /** Late pings may still be coming. */
    record Waiting(Stretch stretch) implements Correction {}

    /** @param next what has been disturbed since it began */
    record Judging(Stretch stretch, Progress progress, Optional<Stretch> next) implements Correction {}

    /** Part of the stretch cannot be judged again, so visits that overlap there are cut. */
    record Cutting(Stretch stretch, Optional<Stretch> next) implements Correction {}

    /** All is published, and dispatch has yet to record it. */
    record Recording() implements Correction {}

    /**
     * @param serial it takes on the late pings before this one
     * @param mendsUntilStamp and the mends up to this one
     * @param carried what the run has found and could not yet decide on
     * @param endsWithCut whether {@link Cutting} follows
     */
    record Progress(
            long serial,
            long mendsUntilStamp,
            TrackRun.Place place,
            Frontier frontier,
            List<Transition> carried,
            boolean endsWithCut) {}

    /** What follows a stretch that is done. */
    static Correction after(Optional<Stretch> next) {
        return next.<Correction>map(Waiting::new).orElse(new Recording());
    }

    default Correction disturbedBy(Stretch more) {
        if (this instanceof Judging judging) {
            return new Judging(judging.stretch, judging.progress, joined(judging.next, more));
        }
        if (this instanceof Cutting cutting) {
            return new Cutting(cutting.stretch, joined(cutting.next, more));
        }
        return new Waiting(this instanceof Waiting waiting ? waiting.stretch.joined(more) : more);
    }

    default boolean isSettled() {
        return this instanceof Settled;
    }

    /** All that has yet to be judged, as one stretch. */
    default Optional<Stretch> unjudged() {
        if (this instanceof Judging judging) {
            return joined(judging.next, judging.stretch);
        }
        if (this instanceof Cutting cutting) {
            return cutting.next;
        }
        return this instanceof Waiting waiting ? Optional.of(waiting.stretch) : Optional.empty();
    }

    /** The visits may still rest on what the mends after this stamp replaced. */
    default long mendsAfterStamp() {
        return unjudged().map(Stretch::mendsAfterStamp).orElse(Long.MAX_VALUE);
    }

    private static Optional<Stretch> joined(Optional<Stretch> earlier, Stretch more) {
        return Optional.of(earlier.map(more::joined).orElse(more));
    }
}
