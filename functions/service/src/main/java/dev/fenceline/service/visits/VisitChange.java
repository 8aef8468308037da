package dev.fenceline.service.visits;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import org.jspecify.annotations.Nullable;

/** What a transition does to the visits: it takes one away, adds one, or both. */
public record VisitChange(@Nullable Visit before, @Nullable Visit after) {
    public static VisitChange of(Transition transition) {
        Visit visit = transition.visit();
        return switch (transition.type()) {
            case ENTER -> new VisitChange(null, visit);
            case EXIT -> new VisitChange(requireNonNull(visit).reopened(), visit);
            case CORRECTION -> new VisitChange(transition.details().replaced(), visit);
            case DWELL, CROSS, SPEEDING, MISSED, OFFLINE, ONLINE, APPROACH -> new VisitChange(null, null);
        };
    }
}
