package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Step;
import dev.fenceline.service.assets.AwaitedReceipt;
import dev.fenceline.service.assets.Erasing;
import dev.fenceline.service.assets.Past;
import dev.fenceline.service.assets.Stretch;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.FencesOverTime;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.pipeline.correct.PublishedPast;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.tracks.TrackWriter;
import dev.fenceline.service.visits.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An asset's item while a batch works on it. The fields are those of {@link TrackedAsset}. */
final class WorkingAsset {
    final AssetKey key;
    final TrackWriter track;

    /** What has happened and is in no outbox yet. */
    final List<StoredEvent> events;

    AssetState state;
    long removalArrivalMillis;
    long latePings;
    long tooOldPings;
    long outboxStampMillis;
    TrackedAsset.Standing standing;
    TrackedAsset.@Nullable LastRefusal lastRefusal;

    @Nullable
    Erasing erasing;

    @Nullable
    AwaitedReceipt receipt;

    /** That of the last write. */
    long version;

    /** What has been counted since the last write. */
    Tally tally = new Tally();

    private final Ledger ledger;
    private InForce inForce;
    private Past past;
    private @Nullable Catalogue catalogue;
    private @Nullable AssetTimeline timeline;

    WorkingAsset(AssetKey key, long version, TrackedAsset stored, Ledger ledger) {
        this.key = key;
        this.version = version;
        this.ledger = ledger;
        track = new TrackWriter(ledger.tracks(), key, stored.track());
        events = new ArrayList<>(stored.unsent());
        state = stored.state();
        removalArrivalMillis = stored.removalArrivalMillis();
        latePings = stored.latePings();
        tooOldPings = stored.tooOldPings();
        inForce = stored.inForce();
        standing = stored.standing();
        lastRefusal = stored.lastRefusal();
        past = stored.past();
        erasing = stored.erasing();
        outboxStampMillis = stored.outboxStampMillis();
        receipt = stored.receipt();
    }

    /** Call for each write, since the catalogue may have changed while its lock was not held. */
    void use(Catalogue current) {
        catalogue = current;
        timeline = null;
    }

    Catalogue catalogue() {
        return requireNonNull(catalogue);
    }

    AssetTimeline timeline() {
        if (timeline == null) {
            timeline = new AssetTimeline(
                    new FencesOverTime(
                            catalogue(),
                            key.asset(),
                            inForce.metStamp(),
                            past.correction().mendsAfterStamp()),
                    inForce);
        }
        return timeline;
    }

    InForce inForce() {
        return inForce;
    }

    @SuppressWarnings("ReferenceEquality") // Only to save making the timeline again.
    void setInForce(InForce next) {
        timeline = next == inForce ? timeline : null;
        inForce = next;
    }

    Past past() {
        return past;
    }

    void setPast(Past next) {
        past = next;
        timeline = null;
    }

    void disturb(Stretch stretch) {
        setPast(past.with(past.correction().disturbedBy(stretch)));
    }

    void take(Step step) {
        tally.skippedEnters += Math.max(0, step.state().skippedEnters() - state.skippedEnters());
        if (state.isTracked() && !step.state().isTracked()) {
            latePings = 0;
            tooOldPings = 0;
        }
        state = step.state();
        if (!step.transitions().isEmpty()) {
            List<StoredEvent> labelled = new ArrayList<>(step.transitions().size());
            step.transitions().forEach(transition -> labelled.add(StoredEvent.of(key, transition, timeline())));
            add(labelled);
        }
    }

    /** Takes new events, as a timeline has labelled them. */
    void add(List<StoredEvent> labelled) {
        events.addAll(
                track.convertedUntilMillis() == 0
                        ? labelled
                        : new EarlierVisits(this, ledger.history()).addressed(labelled));
    }

    /** Whether it has work that goes in pieces, each of which waits for dispatch. */
    boolean hasPiecework() {
        return !past.correction().isSettled() || erasing != null;
    }

    PublishedPast published() {
        List<StoredEvent> sinceReceipt = receipt == null ? List.of() : receipt.since();
        return new PublishedPast(
                ledger,
                key,
                Stream.concat(sinceReceipt.stream(), events.stream()).toList());
    }

    /** False for the usual ping, which changes only the asset's place and its track. */
    @SuppressWarnings("ReferenceEquality") // Only to save comparing the parts.
    boolean mayHaveOutgrown(TrackedAsset stored) {
        return (state.memberships() != stored.state().memberships()
                        && !state.memberships().equals(stored.state().memberships()))
                || state.extras() != stored.state().extras()
                || inForce != stored.inForce()
                || !events.isEmpty()
                || hasPiecework();
    }

    /** The events that it still holds count as unsent. */
    TrackedAsset toStored(TrackedAsset.@Nullable Progress progress) {
        return new TrackedAsset(
                state,
                progress,
                removalArrivalMillis,
                latePings,
                tooOldPings,
                inForce,
                standing,
                lastRefusal,
                track.head(),
                past,
                erasing,
                outboxStampMillis,
                receipt,
                List.copyOf(events),
                false);
    }
}
