package dev.fenceline.local.embedded.sqlite;

import static java.util.Comparator.comparingLong;

import dev.fenceline.engine.Downtime;
import dev.fenceline.engine.Downtime.Outage;
import dev.fenceline.service.port.ServiceClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Knows when the server could not take pings, from a sign of life that it writes every few seconds. A stop is a gap in
 * those signs, and so is a frozen process, a sleeping machine or a database that takes no writes.
 */
public final class Uptime {
    public static final long BEAT_MILLIS = 2_000;

    /** A longer gap between two signs of one run is an outage. */
    static final long STALL_MILLIS = 10_000;

    static final int MAX_OUTAGES = 64;

    private static final long NEVER = Long.MAX_VALUE;

    /** @param aliveAtMillis {@link #NEVER} if no server has run yet */
    private record Known(Downtime past, long aliveAtMillis, boolean isRunning) {
        Downtime asOf(long nowMillis) {
            boolean isDown = nowMillis - aliveAtMillis > (isRunning ? STALL_MILLIS : 0);
            return isDown ? with(past, new Outage(aliveAtMillis, nowMillis)) : past;
        }
    }

    private final Database database;
    private final ServiceClock clock;
    private volatile Known known;

    Uptime(Database database, ServiceClock clock) {
        this.database = database;
        this.clock = clock;
        List<Outage> stored = new ArrayList<>(database.read(sql -> sql.list(
                "SELECT from_at, until_at FROM outages ORDER BY until_at",
                row -> new Outage(row.getLong(1), row.getLong(2)))));
        long aliveAtMillis =
                stored.isEmpty() ? NEVER : stored.remove(stored.size() - 1).fromMillis();
        known = new Known(new Downtime(stored), aliveAtMillis, false);
    }

    /** Includes an outage that no sign of life has ended yet, so no timer can slip in just after a stall. */
    public Downtime downtime() {
        return known.asOf(clock.nowMillis());
    }

    /** Writes a sign of life. Only the server calls it. */
    public synchronized void beat() {
        long nowMillis = clock.nowMillis();
        Known before = known;
        Downtime past = before.asOf(nowMillis);
        database.write(sql -> {
            if (before.isRunning && past.equals(before.past)) {
                return sql.update("UPDATE outages SET from_at = ? WHERE until_at = ?", nowMillis, NEVER);
            }
            sql.update("DELETE FROM outages");
            for (Outage outage : past.outages()) {
                sql.update("INSERT INTO outages VALUES (?, ?)", outage.fromMillis(), outage.untilMillis());
            }
            return sql.update("INSERT INTO outages VALUES (?, ?)", nowMillis, NEVER);
        });
        known = new Known(past, nowMillis, true);
    }

    private static Downtime with(Downtime past, Outage latest) {
        List<Outage> outages = new ArrayList<>(past.outages());
        // Those that a clock which was set back now puts in the future.
        outages.removeIf(outage -> outage.untilMillis() > latest.fromMillis());
        outages.add(latest);
        if (outages.size() > MAX_OUTAGES) {
            shorten(outages);
        }
        return new Downtime(outages);
    }

    /** Joins two with no time to catch up between them, as in a loop of crashes, or else forgets the oldest. */
    private static void shorten(List<Outage> outages) {
        int closest = Collections.min(
                IntStream.range(1, outages.size()).boxed().toList(), comparingLong(i -> millisBefore(outages, i)));
        if (millisBefore(outages, closest) < Downtime.CATCH_UP_MILLIS) {
            long untilMillis = outages.remove(closest).untilMillis();
            outages.set(closest - 1, new Outage(outages.get(closest - 1).fromMillis(), untilMillis));
        } else {
            outages.remove(0);
        }
    }

    private static long millisBefore(List<Outage> outages, int index) {
        return outages.get(index).fromMillis() - outages.get(index - 1).untilMillis();
    }
}
