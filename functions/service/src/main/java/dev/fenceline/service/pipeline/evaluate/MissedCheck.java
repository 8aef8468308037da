package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.service.visits.Ledger;
import dev.fenceline.service.visits.Visits;

/** Drops a {@code missed} that the ledger disproves. The engine knows only of the visits that it saw being expected. */
final class MissedCheck {
    private MissedCheck() {}

    static void apply(WorkingAsset asset, Ledger ledger, long nowMillis) {
        if (!asset.transitions.isEmpty()
                && asset.transitions.stream().anyMatch(transition -> transition.type() == EventType.MISSED)) {
            PublishedPast past = PublishedPast.of(ledger, asset);
            asset.transitions.removeIf(
                    transition -> transition.type() == EventType.MISSED && isDisproved(transition, past, nowMillis));
        }
    }

    private static boolean isDisproved(Transition missed, PublishedPast past, long nowMillis) {
        // An item that was evicted may have published this already.
        if (nowMillis - missed.timeMillis() > WakeTimes.MIN_TOMBSTONE_LIFE.toMillis()) {
            return true;
        }
        long opensMillis = requireNonNull(missed.details().sinceMillis());
        var activeTime = new Visits.Filter(null, missed.fenceId(), opensMillis, missed.timeMillis());
        return past.closedVisits(missed.fenceId(), opensMillis, missed.timeMillis()).stream()
                .anyMatch(activeTime::selects);
    }
}
