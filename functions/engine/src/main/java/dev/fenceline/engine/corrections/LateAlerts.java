package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.rules.CrossRule;
import dev.fenceline.engine.state.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks, of a run's dwells, crosses and speedings, those that are not on record in any form. */
final class LateAlerts {
    /** An alert, and the times at which one on record may stand for it. */
    private record Candidate(Transition alert, Evidence.AlertQuery standIns) {}

    private final Collection<FenceVisits> fences;
    private final AssetState reached;
    private final Comparison.Reach reach;
    private final Evidence evidence;
    private final List<Transition> undecided = new ArrayList<>();
    private List<Transition> recorded = List.of();

    LateAlerts(Collection<FenceVisits> fences, AssetState reached, Comparison.Reach reach, Evidence evidence) {
        this.fences = fences;
        this.reached = reached;
        this.reach = reach;
        this.evidence = evidence;
    }

    /** Returns the alerts on which only the next stretch can decide. */
    List<Transition> plan(Plan plan) {
        List<Candidate> candidates = new ArrayList<>();
        List<Evidence.AlertQuery> queries = new ArrayList<>();
        for (FenceVisits fence : fences) {
            fence.alerts.forEach(alert -> candidates.add(new Candidate(alert, standIns(fence, alert))));
            openVisitsDwells(fence).ifPresent(queries::add);
        }
        candidates.forEach(candidate -> queries.add(candidate.standIns));
        recorded = queries.isEmpty() ? List.of() : evidence.alerts().apply(merged(queries));
        Set<Transition> coveredCrosses = coveredCrosses(candidates);
        candidates.sort(Comparator.comparingLong(candidate -> candidate.alert.timeMillis()));
        for (Candidate candidate : candidates) {
            Transition alert = candidate.alert;
            boolean isCovered =
                    alert.type() == EventType.CROSS ? coveredCrosses.contains(alert) : isRecorded(candidate.standIns);
            if (undecided.contains(alert)) {
                continue;
            }
            if (!isCovered) {
                plan.alertLate(alert, !evidence.isMended().test(alert.fenceId()));
            } else if (alert.type() == EventType.DWELL && !isRecorded(dwellsWithin(visitOf(fenceOf(alert), alert)))) {
                // The visit whose dwell stands for it is about to be replaced.
                plan.alertLate(alert, false);
            }
        }
        return undecided;
    }

    /** The run's membership. Whether its visit has dwelled is also a matter of what was published. */
    @Nullable
    Membership withDwellAsPublished(FenceVisits fence) {
        Membership membership = fence.reached;
        Visit visit = FenceVisits.visitOf(membership);
        if (membership == null || visit == null || membership.dwelled()) {
            return membership;
        }
        Visit before = FenceVisits.visitOf(fence.live);
        boolean hadDwelled = before != null
                && before.hasSameIdAs(visit)
                && requireNonNull(fence.live).dwelled();
        return membership.withDwelled(
                hadDwelled || openVisitsDwells(fence).filter(this::isRecorded).isPresent());
    }

    private Optional<Evidence.AlertQuery> openVisitsDwells(FenceVisits fence) {
        Visit visit = FenceVisits.visitOf(fence.reached);
        boolean isNew =
                reach == Comparison.Reach.PRESENT && visit != null && !visit.equals(FenceVisits.visitOf(fence.live));
        return isNew ? Optional.of(dwellsWithin(requireNonNull(visit))) : Optional.empty();
    }

    private Evidence.AlertQuery standIns(FenceVisits fence, Transition alert) {
        long timeMillis = alert.timeMillis();
        if (alert.type() == EventType.CROSS) {
            long untilMillis = timeMillis + CrossRule.MAX_GAP_MILLIS;
            waitIf(alert, reach == Comparison.Reach.PARTWAY && untilMillis >= reached.latestTimeMillis());
            return new Evidence.AlertQuery(fence.fenceId, EventType.CROSS, sinceMillis(alert), untilMillis);
        }
        if (alert.type() == EventType.SPEEDING) {
            long fromMillis = Math.min(sinceMillis(alert) + 1, timeMillis);
            return new Evidence.AlertQuery(
                    fence.fenceId, EventType.SPEEDING, fromMillis, Math.max(timeMillis, endOfRunMillis(fence, alert)));
        }
        // A dwell is left out if a visit that its own replaces had one.
        Visit visit = visitOf(fence, alert);
        waitIf(alert, reach != Comparison.Reach.PRESENT && visit.isOpen());
        Stream<Visit> replaced = Stream.concat(
                fence.wrong.stream().map(PublishedVisit::visit), Stream.ofNullable(FenceVisits.visitOf(fence.live)));
        return replaced.filter(visit::overlaps)
                .map(LateAlerts::dwellsWithin)
                .reduce(dwellsWithin(visit), LateAlerts::joined);
    }

    /** The run over the limit has ended by the next one's start, or with its visit. */
    private long endOfRunMillis(FenceVisits fence, Transition speeding) {
        LongStream nextRuns = fence.alerts.stream()
                .filter(each -> each.type() == EventType.SPEEDING && each.timeMillis() > speeding.timeMillis())
                .mapToLong(LateAlerts::sinceMillis);
        LongStream departures =
                fence.found.stream().mapToLong(Visit::departureMillis).filter(each -> each >= speeding.timeMillis());
        OptionalLong ended = LongStream.concat(nextRuns, departures).min();
        Membership.Speed speed = fence.reached == null ? null : fence.reached.speed();
        waitIf(speeding, reach != Comparison.Reach.PRESENT && ended.isEmpty() && speed != null && speed.overLimit());
        return ended.orElse(reached.latestTimeMillis());
    }

    /** A cross on record stands for one passage on its path: the one with its own time, or else the last. */
    private Set<Transition> coveredCrosses(List<Candidate> candidates) {
        List<Transition> left = candidates.stream()
                .map(Candidate::alert)
                .filter(alert -> alert.type() == EventType.CROSS)
                .collect(Collectors.toCollection(ArrayList::new));
        Set<Transition> covered = new HashSet<>(left);
        List<Transition> unmatched = new ArrayList<>();
        for (Transition known : recorded) {
            if (known.type() == EventType.CROSS
                    && !left.removeIf(each ->
                            each.fenceId().equals(known.fenceId()) && each.timeMillis() == known.timeMillis())) {
                unmatched.add(known);
            }
        }
        for (Transition known : unmatched) {
            left.stream()
                    .filter(each -> each.fenceId().equals(known.fenceId())
                            && sinceMillis(each) < known.timeMillis()
                            && sinceMillis(known) < each.timeMillis())
                    .max(Comparator.comparingLong(Transition::timeMillis))
                    .ifPresent(left::remove);
        }
        left.forEach(covered::remove);
        return covered;
    }

    private void waitIf(Transition alert, boolean isUndecided) {
        if (isUndecided) {
            undecided.add(alert);
        }
    }

    private boolean isRecorded(Evidence.AlertQuery query) {
        return recorded.stream().anyMatch(query::selects);
    }

    private FenceVisits fenceOf(Transition alert) {
        return fences.stream()
                .filter(fence -> fence.fenceId.equals(alert.fenceId()))
                .findAny()
                .orElseThrow();
    }

    /** The visit of a dwell, closed if the run has closed it. */
    private static Visit visitOf(FenceVisits fence, Transition dwell) {
        Visit opened = requireNonNull(dwell.visit());
        return fence.found.stream().filter(opened::hasSameIdAs).findAny().orElse(opened);
    }

    private static Evidence.AlertQuery dwellsWithin(Visit visit) {
        return new Evidence.AlertQuery(
                visit.fenceId(), EventType.DWELL, visit.arrivalMillis() + 1, visit.departureMillis());
    }

    /** One query for each fence and type. */
    private static List<Evidence.AlertQuery> merged(List<Evidence.AlertQuery> queries) {
        Map<List<Object>, Evidence.AlertQuery> merged = new LinkedHashMap<>();
        queries.forEach(query -> merged.merge(List.of(query.fenceId(), query.type()), query, LateAlerts::joined));
        return List.copyOf(merged.values());
    }

    private static Evidence.AlertQuery joined(Evidence.AlertQuery one, Evidence.AlertQuery other) {
        return new Evidence.AlertQuery(
                one.fenceId(),
                one.type(),
                Math.min(one.fromMillis(), other.fromMillis()),
                Math.max(one.untilMillis(), other.untilMillis()));
    }

    private static long sinceMillis(Transition alert) {
        return requireNonNullElse(alert.details().sinceMillis(), alert.timeMillis());
    }
}
