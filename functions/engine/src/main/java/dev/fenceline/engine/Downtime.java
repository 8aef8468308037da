package dev.fenceline.engine;

import java.util.List;

/** The times in which the service was not running, oldest first, on its own clock. */
public record Downtime(List<Outage> outages) {
    public static final Downtime NONE = new Downtime(List.of());

    /** How long after an outage its timers wait for the devices' backlogs. */
    public static final long CATCH_UP_MILLIS = 120_000;

    public record Outage(long fromMillis, long untilMillis) {}

    public Downtime {
        outages = List.copyOf(outages);
    }

    /** When a timer may fire. One that came due in an outage waits, and again if another outage cuts that short. */
    public long releaseMillis(long dueMillis) {
        long releaseMillis = dueMillis;
        for (Outage outage : outages) {
            if (outage.fromMillis <= releaseMillis && dueMillis <= outage.untilMillis) {
                releaseMillis = Math.max(releaseMillis, outage.untilMillis + CATCH_UP_MILLIS);
            }
        }
        return releaseMillis;
    }

    /** The time by which the service has run for so long since a start. */
    public long afterRunning(long startMillis, long runningMillis) {
        long endMillis = startMillis + runningMillis;
        for (Outage outage : outages) {
            if (outage.fromMillis < endMillis && outage.untilMillis > startMillis) {
                endMillis += outage.untilMillis - Math.max(outage.fromMillis, startMillis);
            }
        }
        return endMillis;
    }
}
