package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Step;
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
    record Planned(AssetStore.Write write, List<RowWrite> trackWrites) {
        boolean needsCommit() {
            return write.outbox() != null || !trackWrites.isEmpty();
        }

        int sizeBytes() {
            byte[] outbox = write.outbox();
            return write.item().content().sizeBytes() + (outbox == null ? 0 : outbox.length);
        }
    }

    private final Evaluation evaluation;
    private final WorkingAsset asset;
    private final Inputs inputs;
    private final Instants instants;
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
                item == null ? key : item.key(), item == null ? 0 : item.version(), stored, evaluation.ledger());
        inputs = new Inputs(records, stored.progress());
        instants = new Instants(asset, evaluation.ledger().tracks().areKept());
        pings = new PingTaker(asset, inputs, instants, evaluation.ledger().tracks());
    }

    AssetKey key() {
        return asset.key;
    }

    boolean isFinished() {
        return inputs.isFinished() && asset.events.isEmpty();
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
        asset.use(catalogue);
        asset.tally = new Tally();
        wasTicked = false;
        isErased = false;
        if (stored.predatesVisits()) {
            asset.take(new Step(asset.state, Outboxes.openVisitsOf(asset.state), Step.Outcome.DONE));
        }
        if (asset.state.extras().isUnfinished()) {
            asset.take(evaluation.judge().resume(asset.key.asset(), asset.state, asset.timeline()));
        }
        long causeArrivalMillis = nowMillis();
        // An erasure covers all writes before its own, so it ends one.
        while (!inputs.isFinished() && !isErased && asset.events.size() < Outboxes.MAX_TRANSITIONS) {
            causeArrivalMillis = asset.events.isEmpty() ? nowMillis() : causeArrivalMillis;
            take(inputs.current().record());
            inputs.moveOn();
        }
        return write(causeArrivalMillis);
    }

    private void take(AssetRecord record) {
        AssetRecord.Content content = record.content();
        long arrivalMillis = record.arrivalMillis();
        if (inputs.isReplay() && record.pings().isEmpty()) {
            return;
        }
        instants.meetFenceEdits(arrivalMillis);
        if (!record.pings().isEmpty()) {
            pings.take(evaluation.judgeOf(asset));
        } else if (content instanceof AssetRecord.Tick) {
            tick(arrivalMillis);
        } else if (content instanceof AssetRecord.Removal removal) {
            remove(record, removal);
        } else if (content instanceof AssetRecord.ProfileChange change
                && change.version() > asset.standing.profileVersion()) {
            instants.meetProfile(change.version(), change.profile(), arrivalMillis);
        } else if (arrivalMillis < asset.removalArrivalMillis && record.redriven()) {
            return;
        } else if (content instanceof AssetRecord.NoFix) {
            pings.takeNoFix(evaluation.judgeOf(asset), arrivalMillis);
        } else if (content instanceof AssetRecord.Refusal refusal
                && (asset.lastRefusal == null || asset.lastRefusal.atMillis() <= arrivalMillis)) {
            asset.lastRefusal = new TrackedAsset.LastRefusal(arrivalMillis, refusal.code(), refusal.reason());
        }
    }

    private void tick(long nowMillis) {
        wasTicked = true;
        Piecework.doPiece(asset, nowMillis, evaluation);
        if (!Piecework.holdsTimers(asset, nowMillis)) {
            asset.take(evaluation.judgeOf(asset).tick(asset.key.asset(), asset.state, nowMillis, asset.timeline()));
        }
        // The rows of a track are evicted in time, which an item is not.
        if (!asset.state.isTracked() || asset.track.evictAtMillis() <= nowMillis) {
            asset.track.sealOpen();
        }
    }

    private void remove(AssetRecord record, AssetRecord.Removal removal) {
        // A request that was put back may have been carried out before.
        if (record.redriven() && record.arrivalMillis() == asset.removalArrivalMillis) {
            return;
        }
        Removals.apply(asset, record, removal, evaluation.judge(), instants);
        pings.forgetTrack();
        isErased = removal.erasesHistory();
    }

    private @Nullable Planned write(long causeArrivalMillis) {
        long nowMillis = nowMillis();
        MissedCheck.apply(asset, nowMillis);
        RepeatedAlerts.drop(asset, stored.state());
        List<StoredEvent> events =
                Outboxes.takeFirst(asset.events, evaluation.ledger().clock());
        long exactWakeMillis = WakeTimes.exactMillis(asset, evaluation.judgeOf(asset), nowMillis);
        long nextWakeMillis = WakeTimes.toStore(wakeAtMillis, exactWakeMillis, wasTicked);
        if (events.isEmpty()
                && asset.track.pingCount() == stored.track().pingCount()
                && nextWakeMillis == wakeAtMillis
                && asset.toStored(stored.progress()).equals(stored)) {
            return null;
        }
        asset.version++;
        for (StoredEvent event : events) {
            asset.tally.events += event.transition().published() ? 1 : 0;
        }
        var stamp = Outbox.Stamp.after(asset.outboxStampMillis, nowMillis);
        boolean wantsReceipt = Piecework.noteWrite(asset, events, stamp.millis());
        List<Outbox.Presence> presence =
                Outboxes.presence(stored.toldState(), TrackedAsset.told(asset.state, asset.events), events, isErased);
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
                isSmall ? new TrackedAsset.Unencoded(stored) : new TrackedAsset.Measured(stored, stored.toBytes()),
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
