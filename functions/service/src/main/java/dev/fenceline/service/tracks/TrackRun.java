package dev.fenceline.service.tracks;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.engine.rules.Hindsight;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.catalogue.FencesOverTime;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.timeline.Notes;
import dev.fenceline.service.timeline.Occasion;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the engine once over a stored track, each ping under the edits of its time. */
public final class TrackRun {
    /** Enough for {@link Hindsight}, with room for repeats. */
    private static final int PINGS_READ_AHEAD = 2 * Hindsight.PINGS_AHEAD;

    /**
     * Where a run stands. It can be stored between any two pings.
     *
     * @param chunkIndex the first index of the last chunk whose checkpoint it has passed
     */
    public record Place(TrackPosition position, long chunkIndex, AssetState state, InForce inForce) {
        public void write(Packer out) {
            position.write(out);
            out.count(chunkIndex);
            out.block(state.toBytes());
            inForce.write(out);
        }

        public static Place read(Unpacker in) {
            return new Place(TrackPosition.read(in), in.count(), AssetState.fromBytes(in.block()), InForce.read(in));
        }
    }

    public sealed interface Event {}

    /** A ping, with the state before it. One that a later fix makes a stray is known as such at once. */
    public record Judged(TrackPosition position, Ping ping, AssetState before, Step step, boolean isStrayInHindsight)
            implements Event {}

    /** The run has come to the checkpoint of a chunk, with so many strays since the one before. */
    public record Checkpoint(TrackChunk chunk, long strayPings) implements Event {}

    public record Removed(List<Transition> transitions) implements Event {}

    private final Judge judge;
    private final String assetId;
    private final TrackHead head;
    private final TrackCursor cursor;
    private final Deque<Removal> removals;
    private final Deque<TrackCursor.Entry> upcoming = new ArrayDeque<>();

    /** The chunks that have been read and not yet reached, and of them those whose notes have not been taken. */
    private final Deque<TrackChunk> unreached = new ArrayDeque<>();

    private final Deque<TrackChunk> unnoted = new ArrayDeque<>();
    private final Deque<Notes.NoFix> noFixes = new ArrayDeque<>();
    private TrackPosition position;
    private long chunkIndex;
    private AssetState state;
    private AssetTimeline timeline;
    private PastRun run;
    private boolean hasReadAll;
    private boolean hasTakenUnfiled;
    private long tagsUnknownUntilMillis = Long.MIN_VALUE;

    /**
     * @param lastSerial later late pings are left out
     * @param removals those that the track may hold, oldest first
     */
    public TrackRun(
            Judge judge,
            String assetId,
            FencesOverTime fences,
            TrackReader track,
            Place from,
            long lastSerial,
            List<Removal> removals) {
        this.judge = judge;
        this.assetId = assetId;
        head = track.head();
        position = from.position;
        chunkIndex = from.chunkIndex;
        state = from.state;
        timeline = new AssetTimeline(fences, from.inForce);
        run = new PastRun(judge, assetId, timeline);
        this.removals = removals.stream()
                .filter(removal -> !removal.precedes(from.position) && removal.beforeIndex() > from.chunkIndex)
                .collect(Collectors.toCollection(ArrayDeque::new));
        cursor = track.after(position, lastSerial, this::load);
    }

    /** The place of a chunk's checkpoint. */
    public static Place startOf(TrackChunk chunk, TrackReader track, Judge judge, FencesOverTime fences) {
        InForce inForce = inForceAt(chunk, track.head());
        AssetState state = new PastRun(judge, "", new AssetTimeline(fences, inForce)).start(chunk.startState());
        return new Place(TrackPosition.before(chunk), chunk.firstIndex(), state, inForce);
    }

    /** Null at the end of the track. */
    public @Nullable Event next() {
        readAhead();
        TrackCursor.Entry entry = upcoming.peek();
        takeNoFixesBefore(entry == null ? Long.MAX_VALUE : entry.ping().timeMillis());
        TrackChunk chunk = unreached.peek();
        Removal removal = removals.peek();
        boolean isRemovalFirst = removal != null && (chunk == null || removal.beforeIndex() <= chunk.firstIndex());
        if (isRemovalFirst && (entry == null || requireNonNull(removal).precedes(entry.position()))) {
            Step step = run.remove(state, removals.remove().clockMillis());
            state = step.state();
            return new Removed(step.transitions());
        }
        if (chunk != null
                && !isRemovalFirst
                && (entry == null || TrackPosition.before(chunk).compareTo(entry.position()) < 0)) {
            return reach(unreached.remove());
        }
        return entry == null ? null : take(upcoming.remove());
    }

    /** Takes the run's state one step on, between two pings. */
    public List<Transition> apply(BiFunction<PastRun, AssetState, Step> change) {
        readAhead();
        Step step = change.apply(run, state);
        state = step.state();
        return step.transitions();
    }

    public AssetState state() {
        return state;
    }

    public PastRun pastRun() {
        return run;
    }

    public AssetTimeline timeline() {
        return timeline;
    }

    /** @param occasions those before it whose labels a later run will ask for */
    public Place place(List<Occasion> occasions) {
        return new Place(
                position,
                chunkIndex,
                state,
                timeline.from(state.latestTimeMillis(), () -> occasions).inForce());
    }

    /** For a long run that asks for no earlier label, and would get slower with each edit that it has passed. */
    void forgetPassedEdits() {
        setTimeline(timeline.from(state.latestTimeMillis(), List::of));
    }

    /** False where the asset's tags are not known, because an earlier release noted no change of them. */
    public boolean knowsTagsAt(long timeMillis) {
        return timeMillis > tagsUnknownUntilMillis;
    }

    private Judged take(TrackCursor.Entry entry) {
        position = entry.position();
        AssetState before = state;
        boolean isStray = Hindsight.isStray(run.judge(), before, entry.ping(), this::upcomingPings);
        Step step = isStray
                ? new Step(Hindsight.afterStray(before, entry.ping()), List.of(), Step.Outcome.DONE)
                : run.ping(before, entry.ping());
        state = step.state();
        return new Judged(position, entry.ping(), before, step, isStray);
    }

    private Checkpoint reach(TrackChunk chunk) {
        long strayPings = state.strayPings();
        state = state.withExtras(state.extras().withCounts(0, 0));
        chunkIndex = chunk.firstIndex();
        if (chunk.isOrigin()) {
            setTimeline(timeline.with(inForceAt(chunk, head)));
        }
        return new Checkpoint(chunk, strayPings);
    }

    private void readAhead() {
        while (!hasReadAll && upcoming.size() <= PINGS_READ_AHEAD) {
            TrackCursor.Entry entry = cursor.next();
            hasReadAll = entry == null;
            if (entry != null) {
                upcoming.add(entry);
            }
        }
        // A note tells its own instants, so taking it early does no harm, unless it is of a later track.
        while (!unnoted.isEmpty()
                && !(unnoted.element().isOrigin() && unnoted.element().firstIndex() > chunkIndex)) {
            takeNotes(unnoted.remove().notes());
        }
        if (!hasTakenUnfiled && unnoted.isEmpty() && removals.isEmpty() && cursor.isPastAllChunks()) {
            hasTakenUnfiled = true;
            takeNotes(head.unfiled());
        }
    }

    private void load(TrackChunk chunk) {
        if (chunk.firstIndex() >= chunkIndex) {
            unnoted.add(chunk);
        }
        if (chunk.firstIndex() > chunkIndex) {
            unreached.add(chunk);
        }
        InForce converted = head.convertedProfile();
        if (chunk.isConverted() && converted != null && converted.profileVersion() > chunk.openedAtMillis()) {
            chunk.unpack()
                    .forEach(ping -> tagsUnknownUntilMillis = Math.max(tagsUnknownUntilMillis, ping.timeMillis()));
        }
    }

    private void takeNotes(Notes notes) {
        if (!notes.isEmpty()) {
            setTimeline(timeline.with(timeline.inForce().plus(notes)));
            notes.noFixes().stream()
                    .filter(each -> each.afterMillis() >= position.timeMillis())
                    .forEach(noFixes::add);
        }
    }

    private void takeNoFixesBefore(long timeMillis) {
        while (!noFixes.isEmpty() && noFixes.element().afterMillis() < timeMillis) {
            state = state.keptAliveUntil(noFixes.remove().clockMillis());
        }
    }

    private void setTimeline(AssetTimeline next) {
        timeline = next;
        run = new PastRun(judge, assetId, next);
    }

    private static InForce inForceAt(TrackChunk chunk, TrackHead head) {
        InForce stored = chunk.inForce();
        InForce converted = head.convertedProfile();
        return chunk.isConverted() && converted != null
                ? new InForce(
                        stored.stamp(),
                        converted.profile(),
                        converted.profileVersion(),
                        stored.ahead(),
                        stored.earlierLabels())
                : stored;
    }

    private Iterator<Ping> upcomingPings() {
        return upcoming.stream().map(TrackCursor.Entry::ping).iterator();
    }
}
