package dev.fenceline.service.pipeline.correct;

import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.corrections.Evidence;
import dev.fenceline.engine.corrections.PublishedVisit;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.visits.ClosedVisits;
import dev.fenceline.service.visits.Ledger;
import dev.fenceline.service.visits.VisitChange;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What subscribers have been told of one asset: the ledger, brought up to date with what dispatch may not have recorded.
 *
 * @param recent in order
 */
public record PublishedPast(Ledger ledger, AssetKey key, List<StoredEvent> recent) {
    /** The closed visits that overlap or touch a time, or the first of them if they are very many. */
    public List<PublishedVisit> closedVisits(long fromMillis, long untilMillis, int maxVisits) {
        ClosedVisits stored = ledger.visits().closedFrom(key, fromMillis, List.of());
        stored.readUntil(untilMillis, maxVisits);
        return upToDate(stored, untilMillis).stream()
                .filter(each -> each.visit().departureMillis() >= fromMillis)
                .toList();
    }

    /** Those that have been read and those that are recent, up to an arrival and in order of it. */
    List<PublishedVisit> upToDate(ClosedVisits stored, long untilMillis) {
        Map<Visit, PublishedVisit> visits = new HashMap<>();
        stored.found().forEach(each -> visits.put(each.visit(), each));
        for (StoredEvent event : recent) {
            VisitChange change = VisitChange.of(event.transition());
            visits.remove(change.before());
            Visit after = change.after();
            if (after != null && !after.isOpen()) {
                visits.put(after, new PublishedVisit(after, event.visitConsumers()));
            }
        }
        return visits.values().stream()
                .filter(each -> each.visit().arrivalMillis() <= untilMillis)
                .sorted(Comparator.comparing(
                        PublishedVisit::visit,
                        Comparator.comparingLong(Visit::arrivalMillis)
                                .thenComparing(Visit::fenceId)
                                .thenComparingInt(Visit::rank)))
                .toList();
    }

    public List<Transition> alerts(List<Evidence.AlertQuery> queries) {
        Stream<Transition> unrecorded = recent.stream()
                .map(StoredEvent::transition)
                .filter(each -> queries.stream().anyMatch(query -> query.selects(each)));
        return Stream.concat(ledger.alerts().within(key, queries).stream(), unrecorded)
                .distinct()
                .toList();
    }
}
