package dev.fenceline.service.tracks;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.corrections.Rerun;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An asset's past that has yet to be judged again.
 *
 * @param judgedSerial the visits reflect the track's disturbances up to this one
 * @param marks what happened between pings, and must happen again in a rerun
 * @param waiting the stretch that no job has taken on yet
 */
public record Unsettled(
        long judgedSerial,
        List<Mark> marks,
        @Nullable Stretch waiting,
        @Nullable Job job) {
    /**
     * Timers that ran ahead of a ping, or a removal.
     *
     * @param timeMillis for timers, the time of the ping after them; for a removal, that of the ping before
     * @param beforeIndex the index of the ping after
     */
    public record Mark(long serial, long timeMillis, long beforeIndex, long clockMillis, boolean isRemoval) {}

    /** The times of some disturbances, and when the first and the last of them arrived. */
    public record Stretch(long fromMillis, long untilMillis, long firstArrivalMillis, long lastArrivalMillis) {
        public Stretch joined(Stretch other) {
            return new Stretch(
                    Math.min(fromMillis, other.fromMillis),
                    Math.max(untilMillis, other.untilMillis),
                    Math.min(firstArrivalMillis, other.firstArrivalMillis),
                    Math.max(lastArrivalMillis, other.lastArrivalMillis));
        }
    }

    /**
     * Judges a stretch again, a piece at a time: first the rerun, then the pages, then the cut.
     *
     * @param throughSerial it takes on the disturbances up to this one
     * @param rerun the stored form of the rerun, which has got as far as {@code position}; null once it has finished
     * @param pages how many pages of findings the rerun has put off
     * @param cutsOverlaps whether a part of the stretch cannot be judged again
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Job(
            long throughSerial,
            Stretch stretch,
            byte @Nullable [] rerun,
            TrackPosition position,
            int pages,
            int pagesDone,
            boolean cutsOverlaps) {
        public Job at(@Nullable Rerun next, TrackPosition reached, int morePages) {
            return new Job(
                    throughSerial,
                    stretch,
                    next == null ? null : Binary.encode(next::write),
                    reached,
                    pages + morePages,
                    pagesDone,
                    cutsOverlaps);
        }

        public Rerun openRerun() {
            return Binary.decode("a rerun", requireNonNull(rerun), Rerun::read);
        }

        public Job afterPage() {
            return new Job(throughSerial, stretch, rerun, position, pages, pagesDone + 1, cutsOverlaps);
        }

        public Job afterCut() {
            return new Job(throughSerial, stretch, rerun, position, pages, pagesDone, false);
        }

        public boolean isDone() {
            return rerun == null && pagesDone == pages && !cutsOverlaps;
        }
    }

    public Unsettled withMark(Mark mark) {
        return new Unsettled(
                judgedSerial, Stream.concat(marks.stream(), Stream.of(mark)).toList(), waiting, job);
    }

    public Unsettled withStretch(Stretch stretch) {
        return new Unsettled(judgedSerial, marks, waiting == null ? stretch : waiting.joined(stretch), job);
    }

    /** A job that is done leaves only its serial. */
    public Unsettled withJob(Job next) {
        if (!next.isDone()) {
            return new Unsettled(judgedSerial, marks, waiting, next);
        }
        return new Unsettled(
                next.throughSerial,
                marks.stream()
                        .filter(mark -> mark.isRemoval || mark.serial > next.throughSerial)
                        .toList(),
                waiting,
                null);
    }

    public Unsettled withoutWaiting() {
        return new Unsettled(judgedSerial, marks, null, job);
    }

    public boolean spansRemoval() {
        return marks.stream().anyMatch(Mark::isRemoval);
    }

    public void write(Packer out) {
        out.count(judgedSerial);
        out.list(marks, (to, mark) -> {
            to.count(mark.serial);
            to.signed(mark.timeMillis);
            to.count(mark.beforeIndex);
            to.signed(mark.clockMillis);
            to.flag(mark.isRemoval);
        });
        out.optional(waiting, Unsettled::writeStretch);
        out.optional(job, (to, value) -> {
            to.count(value.throughSerial);
            writeStretch(to, value.stretch);
            to.optional(value.rerun, Packer::block);
            value.position.write(to);
            to.count(value.pages);
            to.count(value.pagesDone);
            to.flag(value.cutsOverlaps);
        });
    }

    public static Unsettled read(Unpacker in) {
        return new Unsettled(
                in.count(),
                in.list(from -> new Mark(from.count(), from.signed(), from.count(), from.signed(), from.flag())),
                in.optional(Unsettled::readStretch),
                in.optional(from -> new Job(
                        from.count(),
                        readStretch(from),
                        from.optional(Unpacker::block),
                        TrackPosition.read(from),
                        from.smallCount(),
                        from.smallCount(),
                        from.flag())));
    }

    private static void writeStretch(Packer out, Stretch stretch) {
        out.signed(stretch.fromMillis);
        out.signed(stretch.untilMillis);
        out.count(stretch.firstArrivalMillis);
        out.count(stretch.lastArrivalMillis);
    }

    private static Stretch readStretch(Unpacker in) {
        return new Stretch(in.signed(), in.signed(), in.count(), in.count());
    }
}
