package dev.fenceline.service.api.explain;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.TriggerOn;
import java.math.BigDecimal;
import java.util.List;

/**
 * What one fence would make of one ping, with the figures behind it.
 *
 * @param depthIsCapped whether the ping is farther from the boundary than {@code depthMeters} says
 * @param enterMarginMeters the one used by the part nearest the ping
 * @param changes also those of timers that are due
 */
public record Explanation(
        String fenceId,
        String fenceName,
        Verdict verdict,
        boolean wasInside,
        double depthMeters,
        boolean depthIsCapped,
        double enterMarginMeters,
        double askedEnterMarginMeters,
        double exitMarginMeters,
        BigDecimal debounceSeconds,
        TriggerOn triggerOn,
        List<Change> changes) {

    public enum Verdict {
        LATE,
        INACTIVE,
        OTHER_ASSETS,
        ENTERS,
        EXITS,
        CROSSES,
        PENDING,
        STAYS_OUTSIDE,
        SHORT_OF_ENTER_MARGIN,
        STAYS_INSIDE,
        WITHIN_EXIT_MARGIN,
        POOR_ACCURACY,
        TOO_MANY_FENCES
    }

    record Change(EventType eventType, Reason reason, boolean published) {}
}
