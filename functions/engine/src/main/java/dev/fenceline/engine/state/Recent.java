package dev.fenceline.engine.state;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Visit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of an asset's latest pings. An ordinary ping leaves {@link #NONE}.
 *
 * @param fingerprints of the pings at the latest time, other than the last ping itself
 * @param trail the pings before the last, while that is a poor fix: a cross may start from one of them
 * @param poorRun null unless the last fix was poor
 * @param waiting jumps that later fixes have yet to settle, oldest first
 * @param closedVisits those whose arrival a new visit could still share, so that each gets a rank of its own
 * @param heardUntilMillis the last heartbeat on the asset's clock, or 0
 */
public record Recent(
        List<Long> fingerprints,
        List<Ping> trail,
        @Nullable PoorRun poorRun,
        List<Ping> waiting,
        List<Visit> closedVisits,
        long heardUntilMillis) {
    public static final Recent NONE = new Recent(List.of(), List.of(), null, List.of(), List.of(), 0);

    /**
     * The poor fixes since the last good one.
     *
     * @param goodVersion the catalogue version at that good fix, or {@link #NO_GOOD_FIX}
     */
    public record PoorRun(long goodVersion, List<Ping> fixes) {
        public static final long NO_GOOD_FIX = -1;
    }

    /** A hash of a ping's place, by which a repeat is known even after the place itself is forgotten. */
    public static long fingerprint(Ping ping) {
        long lon = Double.doubleToLongBits(ping.lon() + 0.0) * 0x9E3779B97F4A7C15L;
        return (lon ^ (lon >>> 32)) * 0xBF58476D1CE4E5B9L + Double.doubleToLongBits(ping.lat() + 0.0);
    }

    @SuppressWarnings("ReferenceEquality") // Only to save comparing the parts.
    public boolean isEmpty() {
        return this == NONE || equals(NONE);
    }

    public Recent withFingerprints(List<Long> value) {
        return new Recent(value, trail, poorRun, waiting, closedVisits, heardUntilMillis);
    }

    public Recent withWaiting(List<Ping> value) {
        return new Recent(fingerprints, trail, poorRun, value, closedVisits, heardUntilMillis);
    }

    public Recent withClosedVisits(List<Visit> value) {
        return new Recent(fingerprints, trail, poorRun, waiting, value, heardUntilMillis);
    }

    public Recent withHeardUntilMillis(long value) {
        return new Recent(fingerprints, trail, poorRun, waiting, closedVisits, value);
    }
}
