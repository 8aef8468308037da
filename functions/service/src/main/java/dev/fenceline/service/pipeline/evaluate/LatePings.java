package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.tracks.TrackChunk;
import dev.fenceline.service.tracks.TrackCursor;
import dev.fenceline.service.tracks.TrackPosition;
import dev.fenceline.service.tracks.TrackReader;
import dev.fenceline.service.tracks.Tracks;
import java.time.Duration;
import java.util.HashSet;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;

/** Asks the track about the late pings of one batch. One read answers for the neighbouring pings too. */
final class LatePings {
    /** A backlog may come newest first. */
    private static final long LOOK_BACK_MILLIS = Duration.ofMinutes(15).toMillis();

    private static final int PINGS_READ_AHEAD = 2_000;

    private record Fix(long timeMillis, double lon, double lat) {
        static Fix of(Ping ping) {
            return new Fix(ping.timeMillis(), ping.lon() + 0.0, ping.lat() + 0.0);
        }
    }

    private final WorkingAsset asset;
    private final Tracks tracks;
    private final LongSummaryStatistics batchTimes;

    /** All pings of the track from one time to another, both included. */
    private final Set<Fix> known = new HashSet<>();

    private long knownFromMillis = Long.MAX_VALUE;
    private long knownUntilMillis = Long.MIN_VALUE;

    /** The track is whole from this time on. */
    private long wholeFromMillis = Long.MAX_VALUE;

    private boolean isWholeFromNoEarlier;

    LatePings(WorkingAsset asset, Tracks tracks, LongSummaryStatistics batchTimes) {
        this.asset = asset;
        this.tracks = tracks;
        this.batchTimes = batchTimes;
    }

    boolean isRepeat(Ping ping, long nowMillis) {
        if (tracks.areKept() && (ping.timeMillis() < knownFromMillis || ping.timeMillis() > knownUntilMillis)) {
            readAround(ping.timeMillis(), nowMillis);
        }
        return known.contains(Fix.of(ping));
    }

    boolean isTooOld(Ping ping, long nowMillis) {
        long ageMillis = asset.state.latestTakenMillis() - ping.timeMillis();
        // The engine judges only so many pings of one instant.
        if (ageMillis == 0 || ageMillis > tracks.retentionMillis()) {
            return true;
        }
        if (ping.timeMillis() < wholeFromMillis && !isWholeFromNoEarlier) {
            Optional<TrackChunk> chunk = reader(nowMillis).chunkBefore(ping.timeMillis() + 1);
            wholeFromMillis = chunk.map(TrackChunk::afterMillis).orElse(Long.MAX_VALUE);
            isWholeFromNoEarlier = chunk.isPresent() && ping.timeMillis() < wholeFromMillis;
        }
        return ping.timeMillis() < wholeFromMillis;
    }

    /** For a ping that has just joined the track. */
    void remember(Ping ping) {
        if (tracks.areKept() && ping.timeMillis() <= knownUntilMillis) {
            known.add(Fix.of(ping));
        }
    }

    private void readAround(long timeMillis, long nowMillis) {
        known.clear();
        knownFromMillis = Math.max(batchTimes.getMin(), timeMillis - LOOK_BACK_MILLIS);
        knownUntilMillis = batchTimes.getMax();
        TrackCursor cursor = reader(nowMillis).after(TrackPosition.before(knownFromMillis));
        for (TrackCursor.Entry entry = cursor.next();
                entry != null && entry.ping().timeMillis() <= knownUntilMillis;
                entry = cursor.next()) {
            known.add(Fix.of(entry.ping()));
            if (known.size() >= PINGS_READ_AHEAD && entry.ping().timeMillis() >= timeMillis) {
                knownUntilMillis = entry.ping().timeMillis();
            }
        }
    }

    private TrackReader reader(long nowMillis) {
        return tracks.reader(asset.key, asset.track.flush(), nowMillis);
    }
}
