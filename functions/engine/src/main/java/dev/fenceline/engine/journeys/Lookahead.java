package dev.fenceline.engine.journeys;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Ping;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fixes by their number in a reading. It reads them as they are asked for, and holds them until told to forget. */
final class Lookahead {
    record Fix(Ping ping, Spot spot) {
        long timeMillis() {
            return ping.timeMillis();
        }
    }

    private final Iterator<Ping> source;
    private final List<Fix> held = new ArrayList<>();
    private int firstHeld;
    private @Nullable Ping lastRead;
    private long horizonMillis = Long.MAX_VALUE;
    private boolean hasMetHorizon;

    Lookahead(Iterator<Ping> source) {
        this.source = source;
    }

    /** Null past the last fix, and from the horizon on. */
    @Nullable
    Fix find(int number) {
        while (number >= firstHeld + held.size() && source.hasNext()) {
            read();
        }
        Fix fix = number < firstHeld + held.size() ? held.get(number - firstHeld) : null;
        if (fix != null && fix.timeMillis() >= horizonMillis) {
            hasMetHorizon = true;
            return null;
        }
        return fix;
    }

    /** For a fix that is known to exist. */
    Fix get(int number) {
        return requireNonNull(find(number));
    }

    /** Shifts the list only once half of it can go, so that the cost for each fix is constant. */
    void forgetBefore(int number) {
        if (number - firstHeld > held.size() / 2) {
            held.subList(0, number - firstHeld).clear();
            firstHeld = number;
        }
    }

    /** Hides the fixes from this time on. */
    void setHorizon(long timeMillis) {
        horizonMillis = timeMillis;
    }

    boolean hasMetHorizon() {
        return hasMetHorizon;
    }

    /** A heartbeat counts as one more fix at its ping's place, unless the next fix shows that the asset had moved on. */
    private void read() {
        Ping next = source.next();
        if (lastRead != null) {
            long heardMillis = lastRead.details().heardUntilMillis();
            if (heardMillis > lastRead.timeMillis() && heardMillis < next.timeMillis()) {
                held.add(new Fix(lastRead.withTimeMillis(heardMillis), Spot.of(lastRead)));
            }
        }
        held.add(new Fix(next, Spot.of(next)));
        lastRead = next;
    }
}
