package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.corrections.Published;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.visits.Ledger;
import dev.fenceline.service.visits.VisitChange;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger, brought up to date with the transitions that dispatch may not have recorded yet. */
record PublishedPast(Ledger ledger, AssetKey key, List<Transition> recent) implements Published {
    static PublishedPast of(Ledger ledger, WorkingAsset asset) {
        List<Transition> sinceReceipt = asset.receipt == null ? List.of() : asset.receipt.since();
        return new PublishedPast(
                ledger,
                asset.key,
                Stream.concat(sinceReceipt.stream(), asset.transitions.stream()).toList());
    }

    /** @param fenceId null for all fences */
    @Override
    public List<Visit> closedVisits(@Nullable String fenceId, long fromMillis, long untilMillis) {
        Set<Visit> visits = new HashSet<>(ledger.visits().closed(key, fenceId, fromMillis, untilMillis));
        for (Transition transition : recent) {
            VisitChange change = VisitChange.of(transition);
            visits.remove(change.before());
            if (change.after() != null && !change.after().isOpen()) {
                visits.add(change.after());
            }
        }
        return visits.stream()
                .filter(visit -> fenceId == null || fenceId.equals(visit.fenceId()))
                .filter(visit -> visit.arrivalMillis() <= untilMillis && visit.departureMillis() >= fromMillis)
                .sorted(Comparator.comparingLong(Visit::arrivalMillis)
                        .thenComparing(Visit::fenceId)
                        .thenComparingInt(Visit::rank))
                .toList();
    }

    @Override
    public List<Transition> alerts(String fenceId, EventType type, long fromMillis, long untilMillis) {
        Stream<Transition> unrecorded = recent.stream()
                .filter(each -> each.type() == type && each.fenceId().equals(fenceId))
                .filter(each -> each.timeMillis() >= fromMillis && each.timeMillis() <= untilMillis);
        return Stream.concat(ledger.alerts().within(key, fenceId, type, fromMillis, untilMillis).stream(), unrecorded)
                .distinct()
                .toList();
    }
}
