package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.RowWrite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one asset from its stored item through its records of a batch, one write at a time. */
final class AssetRun {
    /** An item's write, and the rows of its track that must be written first. */
    record Planned(AssetStore.Write write, List<RowWrite> trackWrites) {}

    private final Evaluation evaluation;
    private final WorkingAsset asset;
    private final Inputs inputs;
    private final PingTaker pings;
    private TrackedAsset stored;
    private long wakeAtMillis;
    private boolean isSmall;
    private boolean wasTicked;
    private boolean isErased;

    AssetRun(AssetKey key, List<Inputs.Input> records, AssetStore.@Nullable Item item, Evaluation evaluation) {
        this.evaluation = evaluation;
        stored = item == null ? TrackedAsset.NEW : TrackedAsset.of(item);
        isSmall = item != null
                && (item.content() instanceof TrackedAsset.Unencoded
                        || item.content().sizeBytes() <= TrackedAsset.Unencoded.MAX_STORED_BYTES);
        wakeAtMillis = item == null ? AssetStore.NEVER : item.wakeAtMillis();
        asset = new WorkingAsset(
                item == null ? key : item.key(),
                item == null ? 0 : item.version(),
                stored,
                evaluation.ledger().tracks());
        inputs = new Inputs(records, stored.progress());
        pings = new PingTaker(asset, inputs, evaluation.ledger().tracks());
    }

    AssetKey key() {
        return asset.key;
    }

    boolean isFinished() {
        return inputs.isFinished() && !asset.state.extras().isUnfinished();
    }

    /** Where in the batch the records start that the last write left undone. */
    int firstUndoneIndex() {
        return inputs.current().batchIndex();
    }

    /** What the last call of {@link #nextWrite} counted. */
    Tally tally() {
        return asset.tally;
    }

    /** Goes on as far as one write can hold. Returns null if nothing changed. Unless the write succeeds, the run must be dropped. */
    @Nullable
    Planned nextWrite(Catalogue catalogue) {
        FenceSet fences = catalogue.fences();
        asset.tally = new Tally();
        wasTicked = false;
        isErased = false;
        if (stored.predatesVisits()) {
            asset.transitions.addAll(Outboxes.openVisitsOf(asset.state));
        }
        if (asset.state.extras().isUnfinished()) {
            asset.take(evaluation.judge().resume(asset.key.asset(), asset.state, fences));
        }
        long causeArrivalMillis = nowMillis();
        while (!inputs.isFinished() && !isWriteFull()) {
            causeArrivalMillis = asset.transitions.isEmpty() ? nowMillis() : causeArrivalMillis;
            take(inputs.current().record(), fences);
            inputs.moveOn();
        }
        return write(catalogue, causeArrivalMillis);
    }

    /** A profile labels all transitions of a write, and an erasure covers all writes before its own, so both end one. */
    private boolean isWriteFull() {
        if (asset.transitions.isEmpty()) {
            return isErased;
        }
        boolean isRemoved = asset.profileVersion == 0 && !asset.profile.equals(AssetProfile.NONE);
        return isErased
                || isRemoved
                || asset.transitions.size() >= Outboxes.MAX_TRANSITIONS
                || inputs.current().record().content() instanceof AssetRecord.ProfileChange;
    }

    private void take(AssetRecord record, FenceSet fences) {
        AssetRecord.Content content = record.content();
        if (!record.pings().isEmpty()) {
            pings.take(evaluation.judgeOf(asset), fences);
        } else if (inputs.isReplay()) {
            return;
        } else if (content instanceof AssetRecord.Tick) {
            tick(record.arrivalMillis(), fences);
        } else if (content instanceof AssetRecord.Removal removal) {
            remove(record, removal, fences);
        } else if (record.arrivalMillis() < asset.removalArrivalMillis && record.redriven()) {
            return;
        } else if (content instanceof AssetRecord.ProfileChange change && change.version() > asset.profileVersion) {
            asset.profile = change.profile();
            asset.profileVersion = change.version();
            asset.state = asset.state.withProfile(change.profile().forRules());
        } else if (content instanceof AssetRecord.Refusal refusal
                && (asset.lastRefusal == null || asset.lastRefusal.atMillis() <= record.arrivalMillis())) {
            asset.lastRefusal = new TrackedAsset.LastRefusal(record.arrivalMillis(), refusal.code(), refusal.reason());
        }
        forgetRemovedProfile();
    }

    private void tick(long nowMillis, FenceSet fences) {
        wasTicked = true;
        Chores.doPiece(asset, nowMillis, evaluation, new PastRun(evaluation.judge(), asset.key.asset(), fences));
        asset.take(evaluation.judgeOf(asset).tick(asset.key.asset(), asset.state, nowMillis, fences));
        // The rows of a track are evicted in time, which an item is not.
        if (!asset.state.isTracked() || asset.track.evictAtMillis() <= nowMillis) {
            asset.track.sealOpen();
        }
    }

    private void remove(AssetRecord record, AssetRecord.Removal removal, FenceSet fences) {
        // A request that was put back may have been carried out before.
        if (record.redriven() && record.arrivalMillis() == asset.removalArrivalMillis) {
            return;
        }
        Removals.apply(asset, record, removal.erasesHistory(), evaluation.judge(), fences);
        pings.forgetTrack();
        isErased = removal.erasesHistory();
    }

    /** A removed asset's exits still carry its name and data. */
    private void forgetRemovedProfile() {
        if (asset.profileVersion == 0
                && asset.transitions.isEmpty()
                && !asset.state.extras().isUnfinished()) {
            asset.profile = AssetProfile.NONE;
        }
    }

    private @Nullable Planned write(Catalogue catalogue, long causeArrivalMillis) {
        long nowMillis = nowMillis();
        MissedCheck.apply(asset, evaluation.ledger(), nowMillis);
        List<StoredEvent> events = Outboxes.firstEvents(asset, catalogue);
        Step written = new Step(asset.state, List.copyOf(asset.transitions), Step.Outcome.DONE).cutTo(events.size());
        asset.state = written.state();
        asset.transitions.clear();
        forgetRemovedProfile();
        long exactWakeMillis = WakeTimes.exactMillis(asset, evaluation.judgeOf(asset), catalogue.fences(), nowMillis);
        long nextWakeMillis = WakeTimes.toStore(wakeAtMillis, exactWakeMillis, wasTicked);
        if (events.isEmpty()
                && asset.track.pingCount() == stored.track().pingCount()
                && nextWakeMillis == wakeAtMillis
                && asset.toStored(stored.progress()).equals(stored)) {
            return null;
        }
        asset.version++;
        asset.tally.events =
                events.stream().filter(event -> event.transition().published()).count();
        var stamp = Outbox.Stamp.after(asset.outboxStampMillis, nowMillis);
        boolean wantsReceipt = Chores.noteWrite(asset, written, stamp.millis());
        List<Outbox.Presence> presence = Outboxes.presence(stored.state(), asset.state, events, isErased);
        Outbox outbox = events.isEmpty() && presence.isEmpty() && !wantsReceipt
                ? null
                : new Outbox(asset.key, asset.version, stamp, causeArrivalMillis, events, presence, wantsReceipt);
        if (outbox != null) {
            asset.outboxStampMillis = stamp.millis();
        }
        isSmall &= !asset.mayHaveOutgrown(stored);
        stored = asset.toStored(inputs.progress());
        wakeAtMillis = nextWakeMillis;
        var item = new AssetStore.Item(
                asset.key,
                asset.version,
                isSmall ? new TrackedAsset.Unencoded(stored) : new AssetStore.Encoded(stored.toBytes()),
                wakeAtMillis,
                WakeTimes.evictAtMillis(asset, wakeAtMillis, nowMillis, evaluation.settings()));
        return new Planned(
                new AssetStore.Write(item, outbox == null ? null : outbox.toBytes()), asset.track.takeWrites());
    }

    /** The evaluator tells the time by its records, so that a lagging stream fires no timer early. */
    private long nowMillis() {
        return inputs.current().record().arrivalMillis();
    }
}
