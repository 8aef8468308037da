package dev.fenceline.engine.corrections;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Transition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Transitions that mend the past, in an order in which a subscriber's copy can take them, and the asset's state after.
 *
 * @param changes with the asset's next sequence numbers
 */
public record Amends(AssetState state, List<Change> changes) {
    /**
     * @param aboutMillis the time whose names and data it carries
     * @param consumers those of the visit that it takes away, if they are known; otherwise those at the visit's arrival
     */
    public record Change(
            Transition transition,
            long aboutMillis,
            @Nullable List<String> consumers) {}
}
