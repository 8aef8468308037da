package dev.fenceline.engine.journeys;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a track's stops and trips. They alternate, and leave no gap from its first fix to its last. */
public final class StopsAndTrips {
    public static final long DEFAULT_STOP_SECONDS = 300;
    public static final long MIN_STOP_SECONDS = 30;
    public static final long MAX_STOP_SECONDS = 86_400;

    private final Stretches stretches;
    private final long stopMillis;

    /** The first stretch that no part has yet. */
    private @Nullable Stretch upcoming;

    private StopsAndTrips(Stretches stretches, long stopMillis) {
        this.stretches = stretches;
        this.stopMillis = stopMillis;
        upcoming = stretches.next();
    }

    /**
     * The parts that overlap a time, whole and in order, and the same whatever that time is. The stream is lazy, and holds
     * only the fixes of the last few minutes that it read.
     *
     * <p>It reads those parts, and looks back as far as the arrival at the last stop that began by {@code sinceMillis}.
     * It looks back farther while the asset's trips keep within about 400 m.
     *
     * @param untilMillis not included
     * @param stopMillis the least time of a stop
     */
    public static Stream<TrackPart> overlapping(
            BelievedTrack track, long sinceMillis, long untilMillis, long stopMillis) {
        if (stopMillis <= 0) {
            throw new IllegalArgumentException("a stop must take some time");
        }
        StopsAndTrips near = track.fromShortlyBefore(
                sinceMillis,
                stopMillis,
                stretches -> new StopsAndTrips(stretches, stopMillis).atStopBefore(sinceMillis));
        StopsAndTrips parts = near != null ? near : new StopsAndTrips(track.whole(stopMillis), stopMillis);
        return Stream.iterate(parts.nextBefore(untilMillis), Objects::nonNull, part -> parts.nextBefore(untilMillis))
                .<TrackPart>map(Objects::requireNonNull)
                .filter(part -> part.endMillis() > sinceMillis || part.startMillis() >= sinceMillis);
    }

    /** A reading from within a track lacks the start of its first trip, so it is of use only from a stop on. */
    private @Nullable StopsAndTrips atStopBefore(long timeMillis) {
        for (; upcoming != null && upcoming.from().timeMillis() < timeMillis; upcoming = stretches.next()) {
            if (isStop(upcoming)) {
                return this;
            }
        }
        return null;
    }

    private @Nullable TrackPart nextBefore(long untilMillis) {
        Stretch first = upcoming;
        if (first == null || first.from().timeMillis() >= untilMillis) {
            return null;
        }
        long startMillis = first.from().timeMillis();
        if (first instanceof Stretch.Rest rest && isStop(rest)) {
            upcoming = stretches.next();
            return new TrackPart.Stop(startMillis, rest.to().timeMillis(), rest.place());
        }
        long endMillis = startMillis;
        Distance distance = Distance.NONE;
        for (; upcoming != null && !isStop(upcoming); upcoming = stretches.next()) {
            endMillis = upcoming.to().timeMillis();
            if (upcoming instanceof Stretch.Leg leg) {
                distance = distance.plus(Distance.of(leg));
            }
        }
        return new TrackPart.Trip(startMillis, endMillis, distance);
    }

    private boolean isStop(Stretch stretch) {
        return stretch instanceof Stretch.Rest
                && stretch.to().timeMillis() - stretch.from().timeMillis() >= stopMillis;
    }
}
