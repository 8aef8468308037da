package dev.fenceline.engine.rules;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Ping;

/** What a fix's uncertainty lets it prove. */
final class Accuracy {
    private static final double POOR_ACCURACY_METERS = 100;

    /** No two places are farther apart, so a larger accuracy says no more. */
    private static final double HALF_GLOBE_METERS = 20_004_000;

    private Accuracy() {}

    static boolean isPoor(Ping fix) {
        return fix.accuracyMeters() > POOR_ACCURACY_METERS;
    }

    /** A poor fix counts for a fence only if its whole circle lies on one side of the line. */
    static boolean counts(Ping fix, Fence fence) {
        if (!isPoor(fix)) {
            return true;
        }
        double meters = Math.min(fix.accuracyMeters(), HALF_GLOBE_METERS);
        return Math.abs(fence.shape().depthMeters(fix.lon(), fix.lat(), meters)) >= meters;
    }

    /** Whether a fix beyond the exit margin is also farther out than its own uncertainty. */
    static boolean provesExit(Ping fix, Fence fence) {
        return !(fix.accuracyMeters() > fence.rules().exitMarginMeters())
                || fence.shape().isOutsideBy(fix.lon(), fix.lat(), fix.accuracyMeters());
    }
}
