package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.assets.Correction;
import dev.fenceline.service.assets.Stretch;
import dev.fenceline.service.catalogue.Mend;
import dev.fenceline.service.catalogue.Stamps;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.timeline.Notes;
import dev.fenceline.service.timeline.Occasion;
import dev.fenceline.service.tracks.TrackChunk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each edit its instant on an asset's track when the asset meets it, and notes that in the track. */
final class Instants {
    private final WorkingAsset asset;
    private final boolean areTracksKept;

    Instants(WorkingAsset asset, boolean areTracksKept) {
        this.asset = asset;
        this.areTracksKept = areTracksKept;
    }

    /** Meets the fence edits that had been saved when a record arrived. Call before the record is taken. */
    void meetFenceEdits(long arrivalMillis) {
        long formerStamp = asset.inForce().metStamp();
        long stamp = formerStamp >= asset.catalogue().stamp() ? formerStamp : stampAt(arrivalMillis);
        if (stamp <= formerStamp) {
            return;
        }
        AssetTimeline former = asset.timeline();
        long notBeforeMillis = notBeforeMillis(arrivalMillis);
        long firstSecondMillis =
                isByClock() ? Stamps.secondMillisOf(asset.catalogue().firstStampAfter(formerStamp)) : 0;
        // Where the clock tells every instant, the note joins the one before.
        note(Notes.of(
                new Notes.FenceEdits(stamp, notBeforeMillis > firstSecondMillis ? notBeforeMillis : 0, isByClock())));
        asset.state = asset.state.withEditsUnseenFrom(Math.max(notBeforeMillis, firstSecondMillis));
        List<Mend> mends = areTracksKept ? asset.catalogue().mends(formerStamp, stamp) : List.of();
        for (Mend mend : mends) {
            // A run that is under way does not see the mend, and may yet take the asset near it.
            if (asset.past().correction() instanceof Correction.Judging
                    || mend.concerns(asset.key.asset(), asset.track.area().inDegrees())) {
                asset.disturb(Stretch.ofMend(fromMillis(mend), mend.stamp() - 1, arrivalMillis));
            }
        }
        if (!mends.isEmpty()) {
            asset.setInForce(asset.timeline()
                    .labelledAs(former, Occasion.of(asset.state))
                    .inForce());
        }
    }

    /** @param profile null if it has been deleted */
    void meetProfile(long version, @Nullable AssetProfile profile, long arrivalMillis) {
        AssetProfile next = requireNonNullElse(profile, AssetProfile.NONE);
        asset.standing = asset.standing.withProfile(version, profile != null);
        if (asset.inForce().isBeforeAnyPing()) {
            asset.setInForce(InForce.beforeAnyPing(next, version));
        } else {
            long instantMillis =
                    Math.max(notBeforeMillis(arrivalMillis), isByClock() ? arrivalMillis / 1000 * 1000 : 0);
            note(Notes.of(new Notes.ProfileEdit(version, instantMillis, next)));
            asset.state = asset.state.withEditsUnseenFrom(instantMillis);
        }
        Extras extras = asset.state.extras();
        long judgedUntilMillis = extras.sinceLastPing().judgedUntilMillis(asset.state.latestTimeMillis());
        asset.state = asset.state.withExtras(
                extras.withProfile(asset.timeline().profileAt(judgedUntilMillis, extras.profile()), null));
    }

    void beforePing(Ping ping, long arrivalMillis) {
        InForce inForce = asset.inForce();
        if (inForce.isBeforeAnyPing()) {
            asset.setInForce(InForce.at(stampAt(arrivalMillis), inForce.profile(), inForce.profileVersion()));
        } else if (!areTracksKept
                && !inForce.ahead().isEmpty()
                && ping.timeMillis() > asset.state.latestTakenMillis()) {
            asset.setInForce(inForce.allDueBy(ping.timeMillis()));
        }
        if (!asset.standing.isLive() && TrackChunk.isLive(ping.timeMillis(), arrivalMillis)) {
            asset.standing = asset.standing.withLiveSince(asset.inForce().metStamp());
        }
    }

    /** Lets go of the instants that the asset's pings have passed. */
    void afterPing() {
        asset.setInForce(asset.timeline()
                .from(asset.state.latestTimeMillis(), () -> Occasion.of(asset.state))
                .inForce());
    }

    /** With no track, nothing can be put right later, so an edit holds as soon as it is seen. */
    private long stampAt(long arrivalMillis) {
        return areTracksKept
                ? asset.catalogue().stampAt(arrivalMillis)
                : asset.catalogue().stamp();
    }

    private boolean isByClock() {
        return areTracksKept && asset.standing.isLive();
    }

    private long notBeforeMillis(long arrivalMillis) {
        return Math.max(
                asset.state.earliestInstantMillis(), areTracksKept ? 0 : asset.state.clockMillisAt(arrivalMillis));
    }

    /** An edit from before the asset went live can have any instant. */
    private long fromMillis(Mend mend) {
        long undoneStamp = mend.undoneFromStamp();
        boolean isByClock = undoneStamp == Long.MAX_VALUE || undoneStamp > asset.standing.liveSinceStamp();
        return Math.min(mend.fromMillis(), isByClock ? Stamps.secondMillisOf(undoneStamp) : 0);
    }

    private void note(Notes notes) {
        asset.setInForce(asset.inForce().plus(notes).bounded());
        asset.track.note(notes);
    }
}
