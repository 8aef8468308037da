package dev.fenceline.service.share;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.state.Pace;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.tracks.TrackJudging;
import dev.fenceline.service.tracks.TrackReader;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads one asset's track for a link. Visits alone would miss a stay outside the fence's active time, and one that
 * dispatch has yet to record, and the link would then follow the driver onward.
 */
record TrackWatch(Judge judge, AssetKey key, TrackedAsset asset, TrackReader track) {
    /** Bounds the time of one look. */
    private static final int MAX_FIXES = 100_000;

    private static final long PACE_MILLIS = 20 * 60_000;

    /**
     * @param timeMillis that of the fix which ended the link, or else the last at which the asset was plainly outside
     * @param fixes how many were read
     */
    record Finding(ShareStatus status, long timeMillis, int fixes) {
        boolean isCutShort() {
            return fixes == MAX_FIXES;
        }
    }

    /** Judges the fixes from a time on against the destination alone. */
    Finding from(long fromMillis, Destination destination) {
        Judge ofBelievedFixes = judge.withMaxSpeedKph(0).forThePast();
        var fences = new FenceSet(0);
        AssetState state = AssetState.NEW;
        long outsideMillis = fromMillis;
        int fixes = 0;
        int revision = 0;
        for (TrackJudging.Judged each : (Iterable<TrackJudging.Judged>) believedFrom(fromMillis)
                .takeWhile(next -> savedTimeOf(next.ping().timeMillis()) < destination.endMillis())
                .limit(MAX_FIXES)::iterator) {
            Ping fix = each.ping();
            fixes++;
            FenceEntry entry = destination.at(savedTimeOf(fix.timeMillis()));
            if (entry.revision().number() != revision) {
                revision = entry.revision().number();
                fences.put(new Fence(
                        entry.id(), entry.toFence().shape(), entry.rules().forAllAssets()));
            }
            // Silence may have confirmed an enter that this fix ends.
            state = ofBelievedFixes.advance("", state, fix.timeMillis(), fences).state();
            Profile profile = each.timeline()
                    .profileAt(fix.timeMillis(), each.before().extras().profile());
            if (state.fencesStayedIn().isEmpty()) {
                if (!entry.rules().appliesTo(key.asset(), profile.tags())
                        || wasUntagged(each.timeline().inForce(), outsideMillis, fix.timeMillis(), destination)) {
                    return new Finding(ShareStatus.ENDED, fix.timeMillis(), fixes);
                }
                state = ofBelievedFixes.ping("", state, fix, fences).state();
            }
            if (!state.fencesStayedIn().isEmpty()) {
                return new Finding(ShareStatus.ARRIVED, fix.timeMillis(), fixes);
            }
            outsideMillis = state.isPending(entry.id()) ? outsideMillis : fix.timeMillis();
        }
        boolean hasEnded = fixes < MAX_FIXES
                && wasUntagged(asset.inForce(), outsideMillis, destination.endMillis() - 1, destination);
        return new Finding(hasEnded ? ShareStatus.ENDED : ShareStatus.ON_THE_WAY, outsideMillis, fixes);
    }

    /** Whether a change of the profile within a time took the asset out of the fence's choice, if only between two fixes. */
    private boolean wasUntagged(InForce inForce, long fromMillis, long untilMillis, Destination destination) {
        return inForce.ahead().profiles().stream()
                .filter(edit -> edit.instantMillis() >= fromMillis && edit.instantMillis() <= untilMillis)
                .anyMatch(edit -> !destination
                        .at(savedTimeOf(edit.instantMillis()))
                        .rules()
                        .appliesTo(key.asset(), Set.copyOf(edit.profile().tags())));
    }

    /** The time by which to pick a revision for a time of the track. Made-up times tell nothing, so they get the last. */
    long savedTimeOf(long trackMillis) {
        return asset.standing().isLive() ? trackMillis : Destination.NEVER - 1;
    }

    /** For an asset whose state holds no pace. */
    Optional<Pace> recentPace() {
        Pace pace = null;
        for (TrackJudging.Judged each : (Iterable<TrackJudging.Judged>)
                believedFrom(asset.state().latestTimeMillis() - PACE_MILLIS).limit(MAX_FIXES)::iterator) {
            pace = Pace.afterOrStarting(pace, each.ping());
        }
        return Optional.ofNullable(pace);
    }

    private Stream<TrackJudging.Judged> believedFrom(long fromMillis) {
        // Strays depend on no fence.
        var pings = new TrackJudging(
                judge, key.asset(), new Catalogue(), track, asset.state().isTracked(), fromMillis);
        return Stream.generate(() -> Optional.ofNullable(pings.next()))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .filter(each -> !each.isStray() && each.ping().timeMillis() >= fromMillis)
                .takeWhile(each -> each.ping().timeMillis() <= asset.state().latestTimeMillis());
    }
}
