package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Membership;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One fence's visits within a stretch: those that subscribers have, and those that the run found. */
final class FenceVisits {
    final String fenceId;

    /** The asset's own, as published. */
    final @Nullable Membership live;

    /** The run's, at the end of the stretch. */
    final @Nullable Membership reached;

    /** The run's dwells, crosses and speedings, in order. */
    final List<Transition> alerts = new ArrayList<>();

    /** All of the run's closed visits. */
    final List<Visit> found = new ArrayList<>();

    /** The published closed visits that the run did not find. */
    final List<PublishedVisit> wrong = new ArrayList<>();

    /** The closed visits that only the run has, each with its exit. */
    private final Map<Visit, Transition> missing = new LinkedHashMap<>();

    private final List<PublishedVisit> leftAlone = new ArrayList<>();
    private final Evidence evidence;
    private final Predicate<Visit> isOurs;
    private @Nullable Transition lastEnter;

    /** @param isOurs whether the stretch is to judge a visit */
    FenceVisits(
            String fenceId,
            @Nullable Membership live,
            @Nullable Membership reached,
            Evidence evidence,
            Predicate<Visit> isOurs) {
        this.fenceId = fenceId;
        this.live = live;
        this.reached = reached;
        this.evidence = evidence;
        this.isOurs = isOurs;
    }

    static @Nullable Visit visitOf(@Nullable Membership membership) {
        return membership == null ? null : membership.visit();
    }

    void leaveAlone(PublishedVisit published) {
        leftAlone.add(published);
    }

    void addPublished(PublishedVisit closed) {
        wrong.add(closed);
    }

    /** Call after all that is published has been added. */
    void addFound(Transition transition) {
        if (transition.type() == EventType.ENTER) {
            lastEnter = transition;
        } else if (transition.type() != EventType.EXIT) {
            alerts.add(transition);
        } else {
            Visit visit = requireNonNull(transition.visit());
            found.add(visit);
            boolean isPublished = wrong.removeIf(each -> each.visit().hasSameIdAs(visit)
                    && each.needsNoCorrectionTo(visit, evidence.consumers().apply(visit)));
            if (!isPublished && !contradictsLeftAlone(visit)) {
                missing.put(visit, transition);
            }
        }
    }

    Optional<Transition> enterOfOpenVisit() {
        return Optional.ofNullable(lastEnter).filter(enter -> Objects.equals(enter.visit(), visitOf(reached)));
    }

    boolean mayReplaceOpenVisit() {
        Visit before = visitOf(live);
        Visit after = visitOf(reached);
        return (before == null || isOurs.test(before))
                && (after == null || (isOurs.test(after) && !contradictsLeftAlone(after)));
    }

    /** Takes out the exits of the missing visits that cannot be added while the asset's own membership stands. */
    List<Transition> takeBlocked() {
        Visit open = visitOf(live);
        Membership.Pending pending = live == null ? null : live.pending();
        List<Transition> blocked = new ArrayList<>();
        for (Visit visit : List.copyOf(missing.keySet())) {
            if (overlapsLiveVisit(visit)
                    || (pending != null
                            && visit.departureMillis() > pending.start().timeMillis())) {
                blocked.add(missing.remove(visit));
            }
        }
        return open == null || isOurs.test(open) ? blocked : List.of();
    }

    /** Only an enter or an exit says that the asset has come or gone. A visit never passes to other consumers. */
    void planOpenVisit(Plan plan) {
        Visit open = visitOf(live);
        Visit after = visitOf(reached);
        Transition enter = enterOfOpenVisit().orElse(null);
        if (open != null) {
            var before = new PublishedVisit(open, evidence.liveConsumers().apply(open));
            if (after != null && isFor(before, after)) {
                if (!open.equals(after)) {
                    plan.correct(Plan.Order.OPEN_VISITS, before, after, enter);
                }
                return;
            }
            closedFormOf(before).ifPresentOrElse(exit -> planExit(plan, before, exit), () -> plan.withdraw(before));
        }
        if (after != null) {
            plan.enterLate(after, enter);
        }
    }

    /** Call before the rest is planned. A visit that is left alone gives up its inferred end to one that the run adds. */
    void planCuts(Plan plan, boolean replacesOpenVisit) {
        List<Visit> added = Stream.concat(
                        missing.keySet().stream(), Stream.ofNullable(replacesOpenVisit ? visitOf(reached) : null))
                .toList();
        leftAlone.stream()
                .filter(each -> added.stream().anyMatch(each.visit()::overlaps))
                .forEach(each -> Overlaps.cutBack(plan, each));
    }

    /** A missing visit and a wrong one that it replaces make one correction. */
    void planClosedVisits(Plan plan) {
        List<PublishedVisit> left = new ArrayList<>(wrong);
        for (BiPredicate<Visit, Visit> pairs :
                List.<BiPredicate<Visit, Visit>>of(Visit::hasSameIdAs, Visit::overlaps)) {
            for (Visit after : List.copyOf(missing.keySet())) {
                left.stream()
                        .filter(before ->
                                pairs.test(before.visit(), after) && isFor(before, after) && !overlapsLiveVisit(after))
                        .findFirst()
                        .ifPresent(before -> {
                            left.remove(before);
                            plan.correct(Plan.Order.CHANGES, before, after, missing.remove(after));
                        });
            }
        }
        left.forEach(before -> plan.correct(Plan.Order.REMOVALS, before, null, null));
        missing.forEach((after, exit) -> plan.correct(Plan.Order.ADDITIONS, null, after, exit));
    }

    private void planExit(Plan plan, PublishedVisit before, Transition exit) {
        Visit closed = requireNonNull(exit.visit());
        missing.remove(closed);
        if (!closed.reopened().equals(before.visit())) {
            plan.correct(Plan.Order.OPEN_VISITS, before, closed.reopened(), exit);
        }
        plan.exitLate(exit);
    }

    /** The exit of the missing visit that the published open one has turned out to be. */
    private Optional<Transition> closedFormOf(PublishedVisit open) {
        return missing.keySet().stream()
                .filter(visit -> visit.overlaps(open.visit()) && isFor(open, visit))
                .min(Comparator.comparing(visit -> !visit.hasSameIdAs(open.visit())))
                .map(missing::get);
    }

    private boolean isFor(PublishedVisit published, Visit visit) {
        return published.isFor(evidence.consumers().apply(visit));
    }

    private boolean overlapsLiveVisit(Visit visit) {
        Visit open = visitOf(live);
        return open != null && open.overlaps(visit);
    }

    /** An end that was only inferred gives way: see {@link Overlaps}. */
    private boolean contradictsLeftAlone(Visit visit) {
        return leftAlone.stream()
                .map(PublishedVisit::visit)
                .anyMatch(other -> other.hasSameIdAs(visit)
                        || (other.overlaps(visit) && other.isVouchedAfter(visit.arrivalMillis())));
    }
}
