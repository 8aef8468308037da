package dev.fenceline.service.tracks;

import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.journeys.AssetFences;
import dev.fenceline.engine.journeys.BelievedTrack;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.HeldCatalogue;
import java.util.Iterator;
import java.util.NoSuchElementException;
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
