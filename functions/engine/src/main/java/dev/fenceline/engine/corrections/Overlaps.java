package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Visit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** For a stretch that cannot be judged again: cuts each visit that a later one overlaps back to its last ping. */
public final class Overlaps {
    private static final Comparator<Visit> BY_EVIDENCE = Comparator.comparingLong(
                    (Visit visit) -> visit.isOpen() ? Visit.OPEN : visit.lastPingMillis())
            .thenComparingInt(Visit::rank)
            .thenComparingLong(Visit::arrivalMillis);

    private Overlaps() {}

    /** @param closed the asset's closed visits that overlap the stretch */
    public static Amends cut(PastRun run, AssetState live, List<PublishedVisit> closed) {
        // An enter that is still debouncing will be dated at its first ping.
        Stream<Visit> entering = live.memberships().all().stream()
                .filter(each -> !each.inside())
                .map(each -> Visit.opened(
                        each.fenceId(), requireNonNull(each.pending()).start().timeMillis(), 0, Reason.MOVED));
        Map<String, List<Visit>> byFence = Stream.of(
                        closed.stream().map(PublishedVisit::visit), live.openVisits().stream(), entering)
                .flatMap(visits -> visits)
                .collect(Collectors.groupingBy(Visit::fenceId));
        var plan = new Plan(run, fenceId -> false, timeMillis -> live.lastPing(), live.lastPing());
        for (PublishedVisit published : closed) {
            Visit visit = published.visit();
            boolean isOverlapped = visit.lastPingMillis() < visit.departureMillis()
                    && requireNonNull(byFence.get(visit.fenceId())).stream()
                            .anyMatch(other -> other.overlaps(visit) && BY_EVIDENCE.compare(other, visit) > 0);
            if (isOverlapped) {
                cutBack(plan, published);
            }
        }
        return plan.finish(live);
    }

    static void cutBack(Plan plan, PublishedVisit published) {
        Visit visit = published.visit();
        long lastPingMillis = visit.lastPingMillis();
        if (lastPingMillis < visit.arrivalMillis()) {
            plan.correct(Plan.Order.REMOVALS, published, null, null);
        } else {
            Visit cut = visit.closed(lastPingMillis, requireNonNull(visit.endedBy()), lastPingMillis);
            plan.correct(Plan.Order.CHANGES, published, cut, null);
        }
    }
}
