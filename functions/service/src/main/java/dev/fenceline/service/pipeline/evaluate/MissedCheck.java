package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.corrections.PublishedVisit;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.pipeline.correct.PublishedPast;
import dev.fenceline.service.visits.Visits;
import java.util.List;

/** Drops a {@code missed} that the ledger disproves. The engine knows only of the visits that it saw being expected. */
final class MissedCheck {
    private MissedCheck() {}

    static void apply(WorkingAsset asset, long nowMillis) {
        if (!asset.events.isEmpty()) {
            List<StoredEvent> disproved = asset.events.stream()
                    .filter(event -> event.transition().type() == EventType.MISSED
                            && isDisproved(event.transition(), asset.published(), nowMillis))
                    .toList();
            asset.events.removeAll(disproved);
        }
    }

    private static boolean isDisproved(Transition missed, PublishedPast past, long nowMillis) {
        // An item that was evicted may have published this already.
        if (nowMillis - missed.timeMillis() > WakeTimes.MIN_TOMBSTONE_LIFE.toMillis()) {
            return true;
        }
        long opensMillis = requireNonNull(missed.details().sinceMillis());
        var activeTime = new Visits.Filter(null, missed.fenceId(), opensMillis, missed.timeMillis());
        return past.closedVisits(opensMillis, missed.timeMillis(), Integer.MAX_VALUE).stream()
                .map(PublishedVisit::visit)
                .anyMatch(activeTime::selects);
    }
}
