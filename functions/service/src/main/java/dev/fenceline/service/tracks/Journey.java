package dev.fenceline.service.tracks;

import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.geometry.Distances;
import dev.fenceline.engine.journeys.AssetFences;
import dev.fenceline.engine.journeys.BelievedTrack;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.HeldCatalogue;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A stored track as stops, trips and distances are worked out from it: the believed fixes, and the fences of their
 * times. Ask it one question, since it knows the fences only along the fixes that were read last.
 */
public final class Journey {
    /** More pings were needed than {@link #limitTo} allows. What was worked out before is right. */
    public static final class LimitReachedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private LimitReachedException() {}
    }

    private static final double NEAR_METERS = 500;

    /** A long leg widens what is near, for the fences that it may cross. */
    private static final double MAX_NEAR_METERS = 2_000;

    private final Judge judge;
    private final String assetId;
    private final TrackReader track;
    private final boolean isTracked;
    private final FencesAlongTrack fences;
    private long pingsRead;
    private long maxPingsRead = Long.MAX_VALUE;

    /** @param isTracked whether the asset has yet to expire */
    public Journey(Judge judge, String assetId, TrackReader track, boolean isTracked, HeldCatalogue catalogue) {
        this.judge = judge;
        this.assetId = assetId;
        this.track = track;
        this.isTracked = isTracked;
        fences = new FencesAlongTrack(catalogue, assetId);
    }

    /** Those that have been read already count, and so does each that is read again. */
    public void limitTo(long pings) {
        maxPingsRead = pings;
    }

    public BelievedTrack believed() {
        TrackJudging.Judged first = judgingFrom(0).next();
        return new BelievedTrack(first == null ? 0 : first.ping().timeMillis(), Reading::new);
    }

    public AssetFences fences() {
        return fences.forJourneys();
    }

    /**
     * The revisions that were in force near the asset within a time, and perhaps a few more. Between its fixes, and
     * after the last, the asset counts as being at its last known place.
     */
    public Collection<FenceEntry> revisionsNear(long sinceMillis, long untilMillis) {
        Set<FenceEntry> found = new TreeSet<>(Comparator.comparing(FenceEntry::id)
                .thenComparingLong(entry -> entry.revision().stamp()));
        Ping place = null;
        for (var fixes = new Reading(sinceMillis); fixes.hasNext(); ) {
            Ping fix = fixes.next();
            if (fix.timeMillis() >= untilMillis) {
                break;
            }
            if (place == null || fix.timeMillis() <= sinceMillis) {
                place = fix;
                continue;
            }
            double legMeters = Distances.meters(place, fix);
            if (legMeters > NEAR_METERS / 2) {
                double meters = Math.max(NEAR_METERS, Math.min(legMeters, MAX_NEAR_METERS));
                found.addAll(revisionsRound(place, meters, sinceMillis, fix.timeMillis() + 1));
                place = fix;
            }
        }
        if (place != null) {
            found.addAll(revisionsRound(place, NEAR_METERS, sinceMillis, untilMillis));
        }
        return found;
    }

    private List<FenceEntry> revisionsRound(Ping place, double meters, long sinceMillis, long untilMillis) {
        return fences.revisionsNear(
                new LonLat(place.lon(), place.lat()), meters, Math.max(sinceMillis, place.timeMillis()), untilMillis);
    }

    /** Strays depend on no fence, so the catalogue is not locked while the track is read. */
    private TrackJudging judgingFrom(long timeMillis) {
        return new TrackJudging(judge, assetId, new Catalogue(), track, isTracked, timeMillis);
    }

    private final class Reading implements Iterator<Ping> {
        private final TrackJudging pings;
        private long readUntilMillis = Long.MIN_VALUE;
        private @Nullable Ping upcoming;

        Reading(long fromMillis) {
            pings = judgingFrom(fromMillis);
            fences.startAgain();
        }

        @Override
        public boolean hasNext() {
            while (upcoming == null) {
                TrackJudging.Judged judged = pings.next();
                if (judged == null) {
                    return false;
                }
                if (++pingsRead > maxPingsRead) {
                    throw new LimitReachedException();
                }
                fences.holdFrom(readUntilMillis, judged.timeline().inForce());
                readUntilMillis = judged.ping().timeMillis();
                upcoming = judged.belief() == TrackJudging.Belief.BELIEVED ? judged.ping() : null;
            }
            return true;
        }

        @Override
        public Ping next() {
            Ping next = hasNext() ? upcoming : null;
            if (next == null) {
                throw new NoSuchElementException();
            }
            upcoming = null;
            return next;
        }
    }
}
