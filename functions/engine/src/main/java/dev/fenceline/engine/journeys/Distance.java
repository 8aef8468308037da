package dev.fenceline.engine.journeys;

/**
 * A sum of legs, or of pieces of them.
 *
 * @param inferredMeters of the legs that took over 15 minutes, which {@code meters} leaves out
 */
public record Distance(double meters, double inferredMeters) {
    static final Distance NONE = new Distance(0, 0);

    static Distance of(Stretch.Leg leg) {
        return leg.isInferred() ? new Distance(0, leg.meters()) : new Distance(leg.meters(), 0);
    }

    Distance plus(Distance other) {
        return new Distance(meters + other.meters, inferredMeters + other.inferredMeters);
    }

    Distance times(double share) {
        return new Distance(meters * share, inferredMeters * share);
    }
}
