package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.assets.AwaitedReceipt;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.tracks.TrackWriter;
import dev.fenceline.service.tracks.Tracks;
import dev.fenceline.service.tracks.Unsettled;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An asset's item while a batch works on it. The fields are those of {@link TrackedAsset}. */
final class WorkingAsset {
    final AssetKey key;
    final TrackWriter track;

    /** What has happened since the last write. */
    final List<Transition> transitions = new ArrayList<>();

    AssetState state;
    long removalArrivalMillis;
    long latePings;
    long tooOldPings;
    AssetProfile profile;
    long profileVersion;
    long outboxStampMillis;
    TrackedAsset.@Nullable LastRefusal lastRefusal;

    @Nullable
    Unsettled unsettled;

    TrackedAsset.@Nullable Erasing erasing;

    @Nullable
    AwaitedReceipt receipt;

    /** That of the last write. */
    long version;

    /** What has been counted since the last write. */
    Tally tally = new Tally();

    WorkingAsset(AssetKey key, long version, TrackedAsset stored, Tracks tracks) {
        this.key = key;
        this.version = version;
        track = new TrackWriter(tracks, key, stored.track());
        state = stored.state();
        removalArrivalMillis = stored.removalArrivalMillis();
        latePings = stored.latePings();
        tooOldPings = stored.tooOldPings();
        profile = stored.profile();
        profileVersion = stored.profileVersion();
        lastRefusal = stored.lastRefusal();
        unsettled = stored.unsettled();
        erasing = stored.erasing();
        outboxStampMillis = stored.outboxStampMillis();
        receipt = stored.receipt();
    }

    void take(Step step) {
        tally.skippedEnters += Math.max(0, step.state().skippedEnters() - state.skippedEnters());
        if (state.isTracked() && !step.state().isTracked()) {
            latePings = 0;
            tooOldPings = 0;
        }
        state = step.state();
        if (!step.transitions().isEmpty()) {
            transitions.addAll(step.transitions());
        }
    }

    /** The disturbances of the past that the state reflects. */
    long judgedSerial() {
        return unsettled == null ? track.serial() : unsettled.judgedSerial();
    }

    /** Call before the disturbance gets its serial. */
    Unsettled unsettle(long fromMillis, long untilMillis, long arrivalMillis) {
        Unsettled before = unsettled != null ? unsettled : new Unsettled(track.serial(), List.of(), null, null);
        unsettled = before.withStretch(new Unsettled.Stretch(fromMillis, untilMillis, arrivalMillis, arrivalMillis));
        return unsettled;
    }

    /** Whether it has work that goes in pieces, each of which waits for dispatch. */
    boolean hasChores() {
        return unsettled != null || erasing != null;
    }

    /** False for the usual ping, which changes only the asset's place and its track. */
    @SuppressWarnings("ReferenceEquality") // Only to save comparing the parts.
    boolean mayHaveOutgrown(TrackedAsset stored) {
        return state.memberships() != stored.state().memberships()
                || state.extras() != stored.state().extras()
                || hasChores();
    }

    TrackedAsset toStored(TrackedAsset.@Nullable Progress progress) {
        return new TrackedAsset(
                state,
                progress,
                removalArrivalMillis,
                latePings,
                tooOldPings,
                profile,
                profileVersion,
                lastRefusal,
                track.head(),
                unsettled,
                erasing,
                outboxStampMillis,
                receipt,
                false);
    }
}
