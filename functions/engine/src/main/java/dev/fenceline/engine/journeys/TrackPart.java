package dev.fenceline.engine.journeys;

import dev.fenceline.engine.LonLat;

/** A stop or a trip. Each begins at the fix where the one before it ends. */
public sealed interface TrackPart {
    long startMillis();

    long endMillis();

    /** @param place the mean of its fixes over time, without those that strayed */
    record Stop(long startMillis, long endMillis, LonLat place) implements TrackPart {}

    /** It takes no time if all of its fixes have one time. */
    record Trip(long startMillis, long endMillis, Distance distance) implements TrackPart {}
}
