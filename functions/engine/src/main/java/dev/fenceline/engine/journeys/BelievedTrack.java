package dev.fenceline.engine.journeys;

import dev.fenceline.engine.Ping;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One asset's believed fixes: no stray, no repeat, and no jump that still waits.
 *
 * @param startMillis no fix is earlier
 * @param fixesFrom reads the fixes in order to the track's end, as they are asked for. It begins with the first at or
 *     after a time, or with any earlier one.
 */
public record BelievedTrack(long startMillis, LongFunction<Iterator<Ping>> fixesFrom) {
    private static final long FIRST_LOOK_BACK_MILLIS = 3_600_000;
    private static final int LOOK_BACK_GROWTH = 2;

    Stretches whole(long stopMillis) {
        return new Stretches(fixesFrom.apply(startMillis), stopMillis);
    }

    /**
     * Tries readings that begin ever longer before a time, and that are sure from before it on. Each is given up
     * where the one before it began, so that those that fail read no fix twice.
     *
     * @param use gives null if the reading begins too late for it
     * @return null if only the whole track will do
     */
    <T> @Nullable T fromShortlyBefore(long timeMillis, long stopMillis, Function<Stretches, @Nullable T> use) {
        if (timeMillis <= startMillis) {
            return null;
        }
        long triedFromMillis = timeMillis;
        for (long back = FIRST_LOOK_BACK_MILLIS;
                back > 0 && timeMillis - back > startMillis;
                back *= LOOK_BACK_GROWTH) {
            var stretches = new Stretches(fixesFrom.apply(timeMillis - back), stopMillis);
            T result = stretches.skipUntilSure(triedFromMillis) ? use.apply(stretches) : null;
            if (result != null) {
                return result;
            }
            triedFromMillis = timeMillis - back;
        }
        return null;
    }
}
