package dev.fenceline.engine.corrections;

import dev.fenceline.engine.Visit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A visit as subscribers have it.
 *
 * @param consumers null if they were not recorded, and nor was a silence before the visit's end
 */
public record PublishedVisit(Visit visit, @Nullable List<String> consumers) {
    boolean isFor(List<String> others) {
        return consumers == null || Set.copyOf(consumers).equals(Set.copyOf(others));
    }

    boolean needsNoCorrectionTo(Visit found, List<String> foundConsumers) {
        if (consumers != null) {
            return visit.equals(found) && isFor(foundConsumers);
        }
        return visit.hasSameIdAs(found)
                && visit.departureMillis() == found.departureMillis()
                && (!visit.isInferred() || visit.lastPingMillis() == found.lastPingMillis());
    }
}
