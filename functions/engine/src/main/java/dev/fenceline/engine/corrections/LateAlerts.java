package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.rules.CrossRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the dwells, crosses and speedings that only the late pings reveal, and that were not published before. */
final class LateAlerts {
    private final FenceDifference fence;
    private final Published published;

    LateAlerts(FenceDifference fence, Published published) {
        this.fence = fence;
        this.published = published;
    }

    List<Findings.Finding> revealed() {
        List<Findings.Finding> revealed = new ArrayList<>(newCrosses());
        for (Findings.Finding finding : fence.gainedAlerts) {
            EventType type = finding.transition().type();
            if ((type == EventType.DWELL && isNewDwell(finding.transition()))
                    || (type == EventType.SPEEDING && isNewRun(finding))) {
                revealed.add(finding);
            }
        }
        revealed.sort(Comparator.comparingLong(finding -> finding.transition().timeMillis()));
        return revealed;
    }

    /** Whether an open visit needs no dwell any more, because it or a visit that it replaces has had one. */
    boolean hasDwelled(Visit open) {
        return fence.gainedAlerts.stream()
                        .anyMatch(finding -> open.equals(finding.transition().visit()))
                || !published
                        .alerts(fence.fenceId, EventType.DWELL, open.arrivalMillis(), Visit.OPEN)
                        .isEmpty();
    }

    private boolean isNewDwell(Transition dwell) {
        Visit opened = requireNonNull(dwell.visit());
        Visit visit = fence.gained.keySet().stream()
                .filter(opened::hasSameIdAs)
                .findFirst()
                .orElse(opened.equals(fence.nextVisit) ? opened : opened.closed(dwell.timeMillis(), Reason.MOVED, 0));
        List<Visit> related = Stream.concat(
                        Stream.of(visit),
                        Stream.concat(fence.replaced.stream(), Stream.ofNullable(fence.liveVisit))
                                .filter(visit::overlaps))
                .toList();
        long fromMillis = related.stream().mapToLong(Visit::arrivalMillis).min().orElseThrow();
        long untilMillis =
                related.stream().mapToLong(Visit::departureMillis).max().orElseThrow();
        return known(EventType.DWELL, fromMillis + 1, untilMillis).isEmpty();
    }

    private boolean isNewRun(Findings.Finding speeding) {
        Transition first = speeding.transition();
        long fromMillis = Math.min(sinceMillis(first) + 1, first.timeMillis());
        return known(EventType.SPEEDING, fromMillis, Math.max(first.timeMillis(), speeding.untilMillis()))
                .isEmpty();
    }

    /** A known cross stands for one passage on its path: the one with its own time, or else the first. */
    private List<Findings.Finding> newCrosses() {
        List<Findings.Finding> crosses = fence.gainedAlerts.stream()
                .filter(finding -> finding.transition().type() == EventType.CROSS)
                .collect(Collectors.toCollection(ArrayList::new));
        if (crosses.isEmpty()) {
            return crosses;
        }
        long untilMillis = crosses.get(crosses.size() - 1).transition().timeMillis() + CrossRule.MAX_GAP_MILLIS;
        for (Transition known :
                known(EventType.CROSS, sinceMillis(crosses.get(0).transition()), untilMillis)) {
            crosses.stream()
                    .filter(each -> each.transition().timeMillis() == known.timeMillis())
                    .findFirst()
                    .or(() -> crosses.stream()
                            .filter(each -> sinceMillis(each.transition()) < known.timeMillis()
                                    && sinceMillis(known) < each.transition().timeMillis())
                            .findFirst())
                    .ifPresent(crosses::remove);
        }
        return crosses;
    }

    /** What was published, and what today's rules would have published without the late pings. */
    private Collection<Transition> known(EventType type, long fromMillis, long untilMillis) {
        Map<Long, Transition> byTime = new TreeMap<>();
        Stream.concat(
                        fence.lostAlerts.stream(),
                        published.alerts(fence.fenceId, type, fromMillis, untilMillis).stream())
                .filter(alert ->
                        alert.type() == type && alert.timeMillis() >= fromMillis && alert.timeMillis() <= untilMillis)
                .forEach(alert -> byTime.put(alert.timeMillis(), alert));
        return byTime.values();
    }

    private static long sinceMillis(Transition alert) {
        return requireNonNullElse(alert.details().sinceMillis(), alert.timeMillis());
    }
}
