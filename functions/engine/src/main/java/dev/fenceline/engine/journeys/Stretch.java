package dev.fenceline.engine.journeys;

import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.geometry.Distances;

/** A piece of a track, from one fix to a later one. */
sealed interface Stretch {
    Ping from();

    Ping to();

    /** The straight way between two consecutive fixes, outside any rest. */
    record Leg(Ping from, Ping to) implements Stretch {
        private static final long INFERRED_OVER_MILLIS = 15 * 60_000;

        double meters() {
            return Distances.meters(from, to);
        }

        boolean isInferred() {
            return to.timeMillis() - from.timeMillis() > INFERRED_OVER_MILLIS;
        }
    }

    /** A stay at one place, which adds no distance. */
    record Rest(Ping from, Ping to, LonLat place) implements Stretch {}
}
