package dev.fenceline.service.api.journeys;

import static dev.fenceline.engine.journeys.StopsAndTrips.DEFAULT_STOP_SECONDS;
import static dev.fenceline.engine.journeys.StopsAndTrips.MAX_STOP_SECONDS;
import static dev.fenceline.engine.journeys.StopsAndTrips.MIN_STOP_SECONDS;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import org.jspecify.annotations.Nullable;

/** The least time of a stop, as a request or a command gives it. */
public final class StopSeconds {
    private StopSeconds() {}

    /** The default if no time is given. */
    public static long toMillis(String field, @Nullable Number given) {
        double seconds = given == null ? DEFAULT_STOP_SECONDS : given.doubleValue();
        if (!(seconds >= MIN_STOP_SECONDS && seconds <= MAX_STOP_SECONDS)) {
            throw new Problem(
                    ValueProblem.OUT_OF_RANGE,
                    field,
                    field + " must be from " + MIN_STOP_SECONDS + " to " + MAX_STOP_SECONDS + ".");
        }
        return Math.round(1000 * seconds);
    }
}
