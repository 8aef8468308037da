package dev.fenceline.engine.state;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Visit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an asset's state holds about one fence.
 *
 * @param inside false while an enter is pending
 * @param visit the open visit; null while an enter is pending, and outside the fence's active time
 * @param scheduleFromMillis the fence's openings and closings before this have been applied
 * @param pending the debounced change to the other side, if one has started
 * @param lastCounted the last ping that counted for this fence, if poor fixes that did not have followed it
 * @param speed null until the visit has had a ping under a speed limit's watch
 */
public record Membership(
        String fenceId,
        boolean inside,
        @Nullable Visit visit,
        long scheduleFromMillis,
        boolean dwelled,
        @Nullable Pending pending,
        @Nullable Ping lastCounted,
        @Nullable Speed speed) {
    /**
     * @param heldPings the pings from the start on, and perhaps the one before, if a schedule or a speed limit must see them afterwards
     * @param lastPingMillis the ping before the start, if an edit or a long silence lies between the two
     */
    public record Pending(
            Ping start,
            Reason reason,
            List<Ping> heldPings,
            @Nullable Long lastPingMillis) {}

    /**
     * @param from the last ping of the visit that got a speed, or else its first
     * @param last the latest good fix that is neither a spike nor the suspect, if one is known
     * @param suspect a ping over the limit that the next may show to be a spike, with the speed that was found for it
     */
    public record Speed(
            Ping from,
            boolean overLimit,
            @Nullable Ping last,
            @Nullable Suspect suspect) {}

    /** @param visit the ping's, which may have closed since */
    public record Suspect(Ping ping, double kph, Visit visit) {}

    public static Membership entering(String fenceId, Pending pending) {
        return new Membership(fenceId, false, null, pending.start.timeMillis(), false, pending, null, null);
    }

    /** A stay from a time on, in a new visit or, given null, outside active time. */
    public static Membership staying(
            String fenceId, @Nullable Visit visit, long fromMillis, @Nullable Ping lastCounted) {
        return new Membership(fenceId, true, visit, fromMillis, false, null, lastCounted, null);
    }

    /** Whether it is an open visit, with no change pending and no speed being watched. */
    public boolean isPlain() {
        return visit != null && pending == null && speed == null;
    }

    public Membership withScheduleFromMillis(long value) {
        return new Membership(fenceId, inside, visit, value, dwelled, pending, lastCounted, speed);
    }

    public Membership withDwelled(boolean value) {
        return new Membership(fenceId, inside, visit, scheduleFromMillis, value, pending, lastCounted, speed);
    }

    public Membership withPending(@Nullable Pending value) {
        return new Membership(fenceId, inside, visit, scheduleFromMillis, dwelled, value, lastCounted, speed);
    }

    public Membership withLastCounted(@Nullable Ping value) {
        return new Membership(fenceId, inside, visit, scheduleFromMillis, dwelled, pending, value, speed);
    }

    public Membership withSpeed(@Nullable Speed value) {
        return new Membership(fenceId, inside, visit, scheduleFromMillis, dwelled, pending, lastCounted, value);
    }

    /** @param value equal to the id that it has */
    public Membership withFenceId(String value) {
        Visit same = visit == null
                ? null
                : new Visit(
                        value,
                        visit.arrivalMillis(),
                        visit.rank(),
                        visit.beganBy(),
                        visit.departureMillis(),
                        visit.endedBy(),
                        visit.lastPingMillis());
        return new Membership(value, inside, same, scheduleFromMillis, dwelled, pending, lastCounted, speed);
    }
}
