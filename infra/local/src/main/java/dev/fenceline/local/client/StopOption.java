package dev.fenceline.local.client;

import dev.fenceline.engine.journeys.StopsAndTrips;
import dev.fenceline.service.api.journeys.StopSeconds;
import picocli.CommandLine.Option;

/** What counts as a stop. */
final class StopOption {
    @Option(
            names = "--stop-seconds",
            paramLabel = "SECONDS",
            description = "The least time of a stop. Default: " + StopsAndTrips.DEFAULT_STOP_SECONDS + ".")
    long seconds = StopsAndTrips.DEFAULT_STOP_SECONDS;

    String addedTo(String target) {
        return ServiceClient.with(target, "stop_seconds", StopSeconds.toMillis("--stop-seconds", seconds) / 1000);
    }
}
