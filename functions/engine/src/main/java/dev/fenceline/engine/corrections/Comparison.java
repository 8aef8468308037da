package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares one stretch of a run with what subscribers have, and gives the difference as {@link Amends}. */
public final class Comparison {
    /** Bounds the size of a correction's progress. */
    private static final int MAX_CARRIED_VISITS = 200;

    /** How far the run has got. */
    public enum Reach {
        /** It will go on. */
        PARTWAY,
        /** It agrees with a checkpoint, so all that follows has been published as it should be. */
        AGREEMENT,
        /** It has come to the end of the track, and the asset takes its state. */
        PRESENT
    }

    /**
     * @param frontier where the next stretch starts
     * @param carried transitions to give to the next stretch, before its own
     * @param againFromMillis from when another run must find visits that this one could not add, or {@link Visit#OPEN}
     */
    public record Result(Amends amends, Frontier frontier, List<Transition> carried, long againFromMillis) {}

    private final PastRun run;
    private final Frontier start;
    private final AssetState live;
    private final Evidence evidence;

    /** @param live the asset's own state, which holds the open visits that subscribers have */
    public Comparison(PastRun run, Frontier start, AssetState live, Evidence evidence) {
        this.run = run;
        this.start = start;
        this.live = live;
        this.evidence = evidence;
    }

    /**
     * @param reached the run's state at the end of the stretch
     * @param found the run's transitions, in order
     */
    public Result until(AssetState reached, Reach reach, List<Transition> found) {
        Frontier end = reach == Reach.PRESENT ? Frontier.END : Frontier.of(reached);
        var plan = new Plan(
                run, evidence.isMended(), evidence.placeAt(), (reach == Reach.PRESENT ? reached : live).lastPing());
        Collection<FenceVisits> fences = byFence(reached, end, found);
        var alerts = new LateAlerts(fences, reached, reach, evidence);
        List<Transition> carried = new ArrayList<>(alerts.plan(plan));
        List<Transition> blocked = new ArrayList<>();
        Memberships memberships = live.memberships();
        for (FenceVisits fence : fences) {
            boolean replacesOpenVisit = reach == Reach.PRESENT && fence.mayReplaceOpenVisit();
            fence.planCuts(plan, replacesOpenVisit);
            if (replacesOpenVisit) {
                fence.planOpenVisit(plan);
                Membership next = alerts.withDwellAsPublished(fence);
                memberships = next == null ? memberships.without(fence.fenceId) : memberships.with(next);
            } else {
                blocked.addAll(fence.takeBlocked());
            }
            fence.planClosedVisits(plan);
            fence.enterOfOpenVisit().ifPresent(carried::add);
        }
        int carriedVisits = reach == Reach.PARTWAY ? Math.min(blocked.size(), MAX_CARRIED_VISITS) : 0;
        carried.addAll(0, blocked.subList(0, carriedVisits));
        long againFromMillis = blocked.stream()
                .skip(reach == Reach.PRESENT ? blocked.size() : carriedVisits)
                .mapToLong(exit -> requireNonNull(exit.visit()).arrivalMillis())
                .reduce(Visit.OPEN, Math::min);
        AssetState next = reach == Reach.PRESENT ? PastRun.adopt(reached, live, memberships) : live;
        return new Result(plan.finish(next), end.holdingBack(unjudged(reached)), carried, againFromMillis);
    }

    /** The asset may close a wrong visit before the run ends, and the run must then still judge it. */
    private List<Membership> unjudged(AssetState reached) {
        return live.memberships().all().stream()
                .filter(each -> {
                    Visit visit = each.visit();
                    return visit == null
                            ? each.pending() != null && each.pending().start().timeMillis() < reached.latestTimeMillis()
                            : visit.arrivalMillis() <= reached.latestTimeMillis() && isOurs(visit);
                })
                .toList();
    }

    private boolean isOurs(Visit visit) {
        return start.hasAhead(visit) && isKnown(visit.fenceId(), visit.arrivalMillis());
    }

    private boolean isKnown(String fenceId, long timeMillis) {
        return evidence.isKnown().test(fenceId, Math.max(timeMillis, start.timeMillis()));
    }

    /** In fence-id order. */
    private Collection<FenceVisits> byFence(AssetState reached, Frontier end, List<Transition> found) {
        Map<String, FenceVisits> fences = new TreeMap<>();
        Function<String, FenceVisits> begin = id -> new FenceVisits(
                id, live.memberships().find(id), reached.memberships().find(id), evidence, this::isOurs);
        Function<String, FenceVisits> of = fenceId -> fences.computeIfAbsent(fenceId, begin);
        Stream.of(live, reached)
                .flatMap(state -> state.memberships().all().stream())
                .forEach(each -> fences.computeIfAbsent(each.fenceId(), begin));
        for (PublishedVisit published : evidence.closed()) {
            Visit visit = published.visit();
            if (!isOurs(visit)) {
                of.apply(visit.fenceId()).leaveAlone(published);
            } else if (!end.hasAhead(visit)) {
                of.apply(visit.fenceId()).addPublished(published);
            }
        }
        for (Transition transition : found) {
            Visit visit = transition.visit();
            if (isKnown(transition.fenceId(), visit != null ? visit.arrivalMillis() : transition.timeMillis())) {
                of.apply(transition.fenceId()).addFound(transition);
            }
        }
        return fences.values();
    }
}
