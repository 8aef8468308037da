package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the two runs of a {@link Rerun} differ on one fence, and which published visits that affects. */
final class FenceDifference {
    final String fenceId;

    /** The closed visits that only the run with the late pings has, each with its exit. */
    final Map<Visit, Transition> gained = new LinkedHashMap<>();

    final List<Findings.Finding> gainedAlerts = new ArrayList<>();
    final List<Transition> lostAlerts = new ArrayList<>();

    /** The published visits that are closed, and overlap one that differs. */
    final List<Visit> replaced = new ArrayList<>();

    /** The open visit as published. */
    final @Nullable Visit liveVisit;

    /** The open visit from now on. */
    @Nullable
    Visit nextVisit;

    /** Whether the asset's membership becomes that of the run with the late pings. */
    boolean isAdopted;

    private final List<Visit> differing = new ArrayList<>();

    private FenceDifference(String fenceId, AssetState live) {
        this.fenceId = fenceId;
        liveVisit = visitOf(live.memberships().find(fenceId));
        nextVisit = liveVisit;
    }

    /** In fence-id order. */
    static Collection<FenceDifference> of(Rerun rerun, AssetState live, Published published) {
        Map<String, FenceDifference> byFence = new TreeMap<>();
        Function<String, FenceDifference> on =
                id -> byFence.computeIfAbsent(id, unused -> new FenceDifference(id, live));
        rerun.findings()
                .gained()
                .forEach(finding -> on.apply(finding.transition().fenceId()).gain(finding));
        rerun.findings()
                .lost()
                .forEach(transition -> on.apply(transition.fenceId()).lose(transition));
        if (rerun.hasReachedPresent()) {
            Stream.of(rerun.with(), rerun.without(), live)
                    .flatMap(state -> state.memberships().all().stream())
                    .map(Membership::fenceId)
                    .forEach(id -> byFence.computeIfAbsent(id, unused -> new FenceDifference(id, live)));
            byFence.values().forEach(each -> each.comparePresent(rerun));
        }
        byFence.values().forEach(each -> each.findReplaced(rerun, published));
        return byFence.values();
    }

    boolean overlapsLiveVisit(Visit visit) {
        return liveVisit != null && liveVisit.overlaps(visit);
    }

    /** The closed visit that the published open one has turned out to be. */
    @Nullable
    Visit heirOfLiveVisit() {
        List<Visit> overlapping =
                gained.keySet().stream().filter(this::overlapsLiveVisit).toList();
        return overlapping.stream()
                .filter(visit -> visit.hasSameIdAs(requireNonNull(liveVisit)))
                .findFirst()
                .or(() -> overlapping.stream().findFirst())
                .orElse(null);
    }

    private void gain(Findings.Finding finding) {
        Transition transition = finding.transition();
        if (transition.type() == EventType.EXIT) {
            gained.put(requireNonNull(transition.visit()), transition);
            differing.add(transition.visit());
        } else {
            gainedAlerts.add(finding);
        }
    }

    private void lose(Transition transition) {
        if (transition.type() == EventType.EXIT) {
            differing.add(requireNonNull(transition.visit()));
        } else {
            lostAlerts.add(transition);
        }
    }

    /** Where the runs agree, the asset's own state stands, though today's fences may judge its past otherwise. */
    private void comparePresent(Rerun rerun) {
        Membership with = rerun.with().memberships().find(fenceId);
        Membership without = rerun.without().memberships().find(fenceId);
        Visit withVisit = visitOf(with);
        Visit withoutVisit = visitOf(without);
        boolean opensDiffer = !Objects.equals(withVisit, withoutVisit);
        isAdopted = opensDiffer
                || differing.stream().anyMatch(this::overlapsLiveVisit)
                || (!Objects.equals(with, without) && Objects.equals(withVisit, liveVisit))
                || (rerun.without().isTracked() && !rerun.with().isTracked());
        nextVisit = isAdopted ? withVisit : liveVisit;
        if (opensDiffer && withoutVisit != null) {
            differing.add(withoutVisit);
        }
        if (isAdopted && withVisit != null && !withVisit.equals(liveVisit)) {
            differing.add(withVisit);
        }
    }

    private void findReplaced(Rerun rerun, Published published) {
        if (differing.isEmpty()) {
            return;
        }
        long fromMillis =
                differing.stream().mapToLong(Visit::arrivalMillis).min().orElseThrow();
        long untilMillis =
                differing.stream().mapToLong(Visit::departureMillis).max().orElseThrow();
        published.closedVisits(fenceId, fromMillis, untilMillis).stream()
                .filter(visit -> !rerun.predatesStart(visit)
                        && !rerun.isAgreedAndUnfinished(visit)
                        && differing.stream().anyMatch(visit::overlaps))
                .forEach(replaced::add);
    }

    private static @Nullable Visit visitOf(@Nullable Membership membership) {
        return membership == null ? null : membership.visit();
    }
}
