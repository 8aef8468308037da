package dev.fenceline.engine;

import dev.fenceline.engine.state.Pace;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * An asset that will soon be at a fence.
 *
 * @param distanceMeters in a straight line to the drawn boundary
 */
public record Approach(long etaSeconds, double distanceMeters) {
    /** An older fix does not say when a live asset will arrive. */
    public static final long MAX_FIX_AGE_MILLIS = 10 * 60_000;

    /** No two places are farther apart. */
    private static final double HALF_GLOBE_METERS = 20_004_000;

    /**
     * What a fix shows, if it is outside the shape, is getting nearer, and is due there within a time.
     *
     * @param before the asset's pace without this fix
     */
    public static Optional<Approach> shownBy(Ping fix, Pace before, Shape shape, double withinSeconds) {
        OptionalDouble secondsPerMeter = before.after(fix).secondsToCover(1);
        if (secondsPerMeter.isEmpty() || !before.isAwayFromMark(fix)) {
            return Optional.empty();
        }
        // Looking no farther than is needed keeps a distant fence cheap.
        double reachMeters = withinSeconds / secondsPerMeter.getAsDouble();
        double meters = metersOutside(shape, fix, reachMeters + 1);
        return meters > 0 && meters <= reachMeters && meters < metersOutside(shape, before.mark(), meters + 1)
                ? Optional.of(new Approach(Math.round(meters * secondsPerMeter.getAsDouble()), meters))
                : Optional.empty();
    }

    /** The distance to a shape's drawn boundary, or 0 from inside. */
    public static double metersOutside(Shape shape, Ping fix) {
        return metersOutside(shape, fix, HALF_GLOBE_METERS);
    }

    /** As {@link #metersOutside(Shape, Ping)}, but quicker, since it looks only so far. */
    public static double metersOutside(Shape shape, Ping fix, double atMostMeters) {
        return Math.max(0, -shape.depthMeters(fix.lon(), fix.lat(), atMostMeters));
    }
}
