package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.codec.AssetRecord;
import dev.fenceline.service.codec.Outbox;
import dev.fenceline.service.codec.StoredEvent;
import dev.fenceline.service.codec.TrackedAsset;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Settings;
import dev.fenceline.service.port.StreamPosition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one asset from its stored state through its records of a batch, one write at a time. It does no I/O. */
final class AssetRun {
    /** A step adds at most this many and a write ends once it has them, which keeps an outbox under 100 KB. */
    static final int TRANSITIONS_PER_WRITE = 25;

    /** A timer that is earlier by less than this is not worth moving the asset in the index for. */
    private static final long WAKE_TOLERANCE_MILLIS = 2_000;

    /** More than a request can take between noting its arrival and reaching the stream. */
    private static final long MAX_OVERTAKING_MILLIS = 60_000;

    private static final Duration MIN_TOMBSTONE_LIFE = Duration.ofDays(30);

    record Input(int batchIndex, StreamPosition position, AssetRecord record) {}

    private final AssetKey key;
    private final List<Input> inputs;
    private final Judge judge;
    private final Settings settings;

    private long version;
    private long wakeAtMillis;
    private AssetState state;
    private long pingArrivalMillis;
    private long removalArrivalMillis;
    private long latePings;
    private @Nullable StreamPosition position;

    private int inputIndex;
    private int pingIndex;
    private boolean isReplay;
    private boolean changed;
    private boolean ticked;
    private Tally tally = new Tally();

    AssetRun(AssetKey key, List<Input> inputs, AssetStore.@Nullable Item item, Judge judge, Settings settings) {
        this.key = key;
        this.inputs = inputs;
        this.judge = judge;
        this.settings = settings;
        TrackedAsset stored = item == null ? TrackedAsset.NEW : TrackedAsset.fromBytes(item.state());
        version = item == null ? 0 : item.version();
        wakeAtMillis = item == null ? AssetStore.NEVER : item.wakeAtMillis();
        state = stored.state();
        pingArrivalMillis = stored.pingArrivalMillis();
        removalArrivalMillis = stored.removalArrivalMillis();
        latePings = stored.latePings();
        position = stored.position();
        begin();
    }

    AssetKey key() {
        return key;
    }

    boolean isFinished() {
        return inputIndex == inputs.size();
    }

    /** What the last call of {@link #nextWrite} counted. */
    Tally tally() {
        return tally;
    }

    /** Goes on as far as one write can hold. Returns null if nothing changed. Unless the write succeeds, the run must be dropped. */
    AssetStore.@Nullable Write nextWrite(Catalogue catalogue) {
        changed = false;
        ticked = false;
        tally = new Tally();
        List<Transition> transitions = new ArrayList<>();
        long causeArrivalMillis = 0;
        while (!isFinished() && transitions.size() < TRANSITIONS_PER_WRITE) {
            Input input = inputs.get(inputIndex);
            causeArrivalMillis = transitions.isEmpty() ? input.record.arrivalMillis() : causeArrivalMillis;
            Step step = step(input, catalogue.fences());
            transitions.addAll(step.transitions());
            absorb(input, step);
        }
        long wake = nextWakeMillis(catalogue.fences());
        if (!changed && wake == wakeAtMillis) {
            return null;
        }
        wakeAtMillis = wake;
        version++;
        Outbox outbox = transitions.isEmpty()
                ? null
                : new Outbox(
                        key,
                        version,
                        causeArrivalMillis,
                        transitions.stream()
                                .map(each -> new StoredEvent(
                                        key, each, catalogue.routing(each.fenceId()), AssetProfile.NONE))
                                .toList(),
                        List.of(),
                        false);
        tally.events = outbox == null ? 0 : outbox.published().size();
        byte[] stored = new TrackedAsset(state, pingArrivalMillis, removalArrivalMillis, latePings, position).toBytes();
        return new AssetStore.Write(
                new AssetStore.Item(key, version, stored, wake, evictAtMillis()),
                outbox == null ? null : outbox.toBytes());
    }

    private enum Kind {
        PINGS,
        TICK,
        REMOVAL
    }

    private static Kind kindOf(AssetRecord record) {
        return record.content() instanceof AssetRecord.Pings
                ? Kind.PINGS
                : record.content() instanceof AssetRecord.Removal ? Kind.REMOVAL : Kind.TICK;
    }

    private void begin() {
        isReplay = !isFinished()
                && position != null
                && (position.equals(inputs.get(inputIndex).position)
                        || inputs.get(inputIndex).position.isBefore(position));
    }

    private Step step(Input input, FenceSet fences) {
        AssetRecord record = input.record;
        var skipped = new Step(state, List.of(), Step.Outcome.REPEAT);
        return switch (kindOf(record)) {
            case PINGS ->
                pingIndex < record.pings().size()
                        ? judge.ping(key.asset(), state, record.pings().get(pingIndex), fences)
                        : skipped;
            // A tick that later records have overtaken would run their timers ahead of a ping that is half written.
            case TICK ->
                position != null && input.position.isBefore(position)
                        ? skipped
                        : judge.advance(key.asset(), state, assetClockMillis(record), fences);
            case REMOVAL ->
                isStaleRemoval(record) ? skipped : judge.remove(key.asset(), state, assetClockMillis(record), fences);
        };
    }

    /** A repeat, or one that was parked and has been put back after the asset went on reporting. */
    private boolean isStaleRemoval(AssetRecord record) {
        return record.arrivalMillis() <= removalArrivalMillis
                || record.arrivalMillis() < pingArrivalMillis - MAX_OVERTAKING_MILLIS;
    }

    @SuppressWarnings("ReferenceEquality") // The engine returns the same instance for no change.
    private void absorb(Input input, Step step) {
        AssetRecord record = input.record;
        changed |= step.state() != state;
        tally.skippedEnters += Math.max(0, step.state().skippedEnters() - state.skippedEnters());
        latePings = state.isTracked() && !step.state().isTracked() ? 0 : latePings;
        state = step.state();
        position = isReplay ? position : input.position;
        if (step.outcome() == Step.Outcome.UNFINISHED) {
            return;
        }
        boolean done = step.outcome() == Step.Outcome.DONE;
        switch (kindOf(record)) {
            case PINGS -> {
                pingArrivalMillis = done ? record.arrivalMillis() : pingArrivalMillis;
                tally.pings += done || !isReplay ? 1 : 0;
                if (step.outcome() == Step.Outcome.LATE && !isReplay) {
                    latePings++;
                    tally.latePings++;
                    changed = true;
                }
            }
            case TICK -> ticked |= done;
            case REMOVAL -> {
                removalArrivalMillis = done ? record.arrivalMillis() : removalArrivalMillis;
                changed |= done;
            }
        }
        if (++pingIndex >= record.pings().size()) {
            pingIndex = 0;
            inputIndex++;
            begin();
        }
    }

    /** The asset's own clock: its latest ping's time, plus the time since that ping arrived. */
    private long assetClockMillis(AssetRecord record) {
        return state.isTracked()
                ? state.latestTimeMillis() + Math.max(0, record.arrivalMillis() - pingArrivalMillis)
                : record.arrivalMillis();
    }

    /** May stay early: moving it costs two more writes, so that waits for a tick or for an earlier timer. */
    private long nextWakeMillis(FenceSet fences) {
        if (!state.isTracked()) {
            return AssetStore.NEVER;
        }
        long exactMillis =
                pingArrivalMillis + Math.max(0, judge.nextDueMillis(state, fences) - state.latestTimeMillis());
        return ticked || (changed && exactMillis < wakeAtMillis - WAKE_TOLERANCE_MILLIS) ? exactMillis : wakeAtMillis;
    }

    /** A tombstone outlives the history, so that a resent ping cannot enter again. */
    private long evictAtMillis() {
        // An asset whose first ping is half written has stays, though no position yet.
        if (state.isTracked() || !isFinished()) {
            return AssetStore.NEVER;
        }
        return inputs.get(inputs.size() - 1).record.arrivalMillis()
                + Math.max(settings.historyRetention().toMillis(), MIN_TOMBSTONE_LIFE.toMillis());
    }
}
