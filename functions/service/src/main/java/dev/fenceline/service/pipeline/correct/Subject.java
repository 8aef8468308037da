package dev.fenceline.service.pipeline.correct;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.rules.CrossRule;
import dev.fenceline.service.assets.Past;
import dev.fenceline.service.assets.Stretch;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.FencesOverTime;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.tracks.TrackHead;
import dev.fenceline.service.tracks.TrackReader;
import dev.fenceline.service.tracks.TrackWriter;

/**
 * An asset as a piece of a correction finds it.
 *
 * @param timeline that of its own state
 * @param track the piece renews checkpoints through it
 */
public record Subject(
        AssetKey key,
        AssetState state,
        AssetTimeline timeline,
        Past past,
        TrackWriter track,
        PublishedPast published,
        Catalogue catalogue,
        Judge judge,
        long nowMillis) {
    /** What was kept when the first cause of a stretch came is kept for it. */
    TrackReader reader(Stretch stretch) {
        TrackHead head = track.flush();
        TrackHead.Erased erased = past.removals().isEmpty()
                ? head.erased()
                : past.removals().get(0).erasedBefore();
        return published.ledger().tracks().reader(key, head, erased, stretch.firstArrivalMillis());
    }

    FencesOverTime fences(Stretch stretch, long mendsUntilStamp) {
        return new FencesOverTime(catalogue, key.asset(), mendsUntilStamp, stretch.mendsAfterStamp());
    }

    /** A cross stands for a passage, which may lie this long before or after the pings that split it anew. */
    long crossMarginMillis() {
        return catalogue.fences().index().mayDetectCrosses() ? CrossRule.MAX_GAP_MILLIS : 0;
    }
}
