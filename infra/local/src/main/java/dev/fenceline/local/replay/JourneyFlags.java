package dev.fenceline.local.replay;

import static dev.fenceline.engine.journeys.StopsAndTrips.DEFAULT_STOP_SECONDS;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.journeys.StopSeconds;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code replay} that ask for journeys instead of events. */
final class JourneyFlags {
    @Option(names = "--trips", description = "Print each asset's stops and trips.")
    boolean trips;

    @Option(names = "--distances", description = "Print each asset's distance in each fence, and in all.")
    boolean distances;

    @Option(
            names = "--stop-seconds",
            paramLabel = "SECONDS",
            description = "The least time of a stop. Default: " + DEFAULT_STOP_SECONDS + ".")
    @Nullable
    Long stopSeconds;

    boolean areAsked() {
        return trips || distances;
    }

    /** Refuses flags that would have no effect. */
    void check(boolean visits, boolean hasPeriod) {
        if ((trips && distances) || (visits && areAsked())) {
            throw Problem.invalid(null, "Give only one of --visits, --trips and --distances.");
        }
        if (trips && hasPeriod) {
            throw Problem.invalid(null, "--by goes with --visits or --distances. Trips are listed whole.");
        }
        if (stopSeconds != null && !areAsked()) {
            throw Problem.invalid(null, "--stop-seconds goes with --trips or --distances.");
        }
        stopMillis();
    }

    long stopMillis() {
        return StopSeconds.toMillis("--stop-seconds", stopSeconds);
    }
}
