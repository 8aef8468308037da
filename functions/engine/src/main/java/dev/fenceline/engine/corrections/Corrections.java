package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.Overrun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a {@link Rerun} found into transitions that take a subscriber from the published visits to the true ones. */
public final class Corrections {
    /** @param putOff what to add once the rerun has finished, by {@link Rerun#ofPutOff} */
    public record Relief(Step step, Findings putOff) {}

    private Corrections() {}

    /** Publishes all that a finished rerun found, and gives the asset the state that the late pings lead to. */
    public static Step finish(PastRun run, Rerun rerun, AssetState live, Published published) {
        AssetState with = rerun.with();
        if (with.isTracked() && !rerun.hasReachedPresent()) {
            rerun.findings().endSpeedingRuns(with.latestTimeMillis());
        }
        var plan = new Plan(rerun.hasReachedPresent() ? with.lastPing() : live.lastPing());
        Memberships memberships = live.memberships();
        boolean isAnyAdopted = false;
        for (FenceDifference fence : FenceDifference.of(rerun, live, published)) {
            var alerts = new LateAlerts(fence, published);
            alerts.revealed().forEach(finding -> plan.alertLate(finding.transition()));
            planOpenVisit(plan, fence, rerun.findings(), run.fences().index().rulesOf(fence.fenceId));
            planClosedVisits(plan, fence);
            if (fence.isAdopted) {
                memberships = adopt(memberships, fence, with.memberships().find(fence.fenceId), alerts);
                isAnyAdopted = true;
            }
        }
        boolean takesPings = rerun.hasReachedPresent() && (isAnyAdopted || !Rerun.knowSamePings(with, rerun.without()));
        AssetState next = takesPings ? withPingsOf(with, live, memberships) : live;
        if (rerun.hasReachedPresent()) {
            next = withOverrunOf(with, next);
        }
        long strayPings = Math.max(
                0, live.strayPings() + with.strayPings() - rerun.without().strayPings());
        return plan.publish(run, next.withExtras(next.extras().withCounts(live.skippedEnters(), strayPings)));
    }

    /**
     * Relieves an unfinished rerun of its findings, so that its size stays bounded. Closed visits that are wrong are
     * removed now. What replaces them is put off, as it may overlap an open visit that only the rerun's end can judge.
     */
    public static Relief relieve(PastRun run, Rerun rerun, AssetState live, Published published) {
        rerun.findings().endSpeedingRuns(rerun.with().latestTimeMillis());
        var plan = new Plan(live.lastPing());
        var putOff = new Findings();
        Set<Transition> heirs = new HashSet<>();
        for (FenceDifference fence : FenceDifference.of(rerun, live, published)) {
            new LateAlerts(fence, published).revealed().forEach(putOff::gain);
            fence.replaced.forEach(visit -> plan.correct(Plan.Turn.REMOVALS, visit, null, null));
            Visit heir = fence.heirOfLiveVisit();
            if (heir != null) {
                heirs.add(requireNonNull(fence.gained.remove(heir)));
            }
            fence.gained.values().forEach(exit -> putOff.gain(new Findings.Finding(exit, Visit.OPEN)));
        }
        rerun.findings().retainGained(finding -> heirs.contains(finding.transition()));
        return new Relief(plan.publish(run, live), putOff);
    }

    /**
     * For a stretch that cannot be judged again: cuts each visit that a later one overlaps back to its last ping.
     *
     * @param closed the asset's closed visits that overlap the stretch
     */
    public static Step cutOverlaps(PastRun run, AssetState live, List<Visit> closed) {
        Comparator<Visit> byEvidence = Comparator.comparingLong(
                        (Visit visit) -> visit.isOpen() ? Visit.OPEN : visit.lastPingMillis())
                .thenComparingInt(Visit::rank)
                .thenComparingLong(Visit::arrivalMillis);
        // An enter that is still debouncing will be dated at its first ping.
        Stream<Visit> entering = live.memberships().all().stream()
                .filter(each -> !each.inside())
                .map(each -> Visit.opened(
                        each.fenceId(), requireNonNull(each.pending()).start().timeMillis(), 0, Reason.MOVED));
        Map<String, List<Visit>> byFence = Stream.of(closed.stream(), live.openVisits().stream(), entering)
                .flatMap(visits -> visits)
                .collect(Collectors.groupingBy(Visit::fenceId));
        var plan = new Plan(live.lastPing());
        for (Visit visit : closed) {
            boolean isOverlapped = visit.lastPingMillis() < visit.departureMillis()
                    && requireNonNull(byFence.get(visit.fenceId())).stream()
                            .anyMatch(other -> other.overlaps(visit) && byEvidence.compare(other, visit) > 0);
            if (isOverlapped && visit.lastPingMillis() < visit.arrivalMillis()) {
                plan.correct(Plan.Turn.REMOVALS, visit, null, null);
            } else if (isOverlapped) {
                plan.correct(
                        Plan.Turn.CHANGES,
                        visit,
                        visit.closed(visit.lastPingMillis(), requireNonNull(visit.endedBy()), visit.lastPingMillis()),
                        null);
            }
        }
        return plan.publish(run, live);
    }

    /** Only an enter or an exit says that the asset has come or gone. */
    private static void planOpenVisit(Plan plan, FenceDifference fence, Findings findings, FenceRules rules) {
        Visit before = fence.liveVisit;
        Visit after = fence.nextVisit;
        Visit heir = fence.heirOfLiveVisit();
        if (Objects.equals(before, after)) {
            fence.gained.keySet().removeIf(fence::overlapsLiveVisit);
        } else if (before == null) {
            plan.enterLate(requireNonNull(after), findings.enterOf(fence.fenceId), rules);
        } else if (after != null) {
            plan.correct(Plan.Turn.OPEN_VISITS, before, after, findings.enterOf(fence.fenceId));
        } else if (heir == null) {
            Visit never = before.closed(before.arrivalMillis(), Reason.LATE_PINGS, before.arrivalMillis());
            plan.exitLate(Plan.Turn.REMOVALS, never, null, rules);
            plan.correct(Plan.Turn.REMOVALS, never, null, null);
        } else {
            Transition exit = fence.gained.remove(heir);
            if (!heir.reopened().equals(before)) {
                plan.correct(Plan.Turn.OPEN_VISITS, before, heir.reopened(), exit);
            }
            plan.exitLate(Plan.Turn.OPEN_VISITS, heir, exit, rules);
        }
    }

    /** A new visit and one that it replaces make one correction. */
    private static void planClosedVisits(Plan plan, FenceDifference fence) {
        List<Visit> replaced = new ArrayList<>(fence.replaced);
        Map<Visit, Transition> added = new LinkedHashMap<>(fence.gained);
        for (BiPredicate<Visit, Visit> pairs :
                List.<BiPredicate<Visit, Visit>>of(Visit::hasSameIdAs, Visit::overlaps)) {
            for (Visit after : List.copyOf(added.keySet())) {
                Optional<Visit> before = replaced.stream()
                        .filter(visit -> pairs.test(visit, after))
                        .findFirst();
                if (before.isPresent() && !fence.overlapsLiveVisit(after)) {
                    replaced.remove(before.get());
                    Transition exit = added.remove(after);
                    if (!after.equals(before.get())) {
                        plan.correct(Plan.Turn.CHANGES, before.get(), after, exit);
                    }
                }
            }
        }
        replaced.forEach(visit -> plan.correct(Plan.Turn.REMOVALS, visit, null, null));
        added.forEach((visit, exit) -> plan.correct(Plan.Turn.ADDITIONS, null, visit, exit));
    }

    /** Whether the visit has dwelled is a matter of what was published, which the run does not know. */
    private static Memberships adopt(
            Memberships live, FenceDifference fence, @Nullable Membership corrected, LateAlerts alerts) {
        if (corrected == null) {
            return live.without(fence.fenceId);
        }
        Visit visit = corrected.visit();
        Membership before = live.find(fence.fenceId);
        boolean keepsDwell = before != null
                && before.dwelled()
                && visit != null
                && fence.overlapsLiveVisit(visit)
                && (corrected.dwelled() || visit.hasSameIdAs(requireNonNull(fence.liveVisit)));
        return live.with(corrected.withDwelled(visit != null && (keepsDwell || alerts.hasDwelled(visit))));
    }

    /** The next rerun must know which timers this one fired, since the published visits now rest on them. */
    private static AssetState withOverrunOf(AssetState corrected, AssetState live) {
        Overrun overrun = corrected.extras().overrun();
        long reachedMillis =
                Math.max(overrun.scheduleUntilMillis(), live.extras().overrun().scheduleUntilMillis());
        return live.withExtras(live.extras()
                .withOverrun(new Overrun(overrun.changedUntilMillis(), reachedMillis, overrun.sinceLastPingMillis())));
    }

    /**
     * A later ping that is now the last had arrived by the time the asset was last heard. The arrival never moves back,
     * or a schedule would seem to have been set since.
     */
    private static AssetState withPingsOf(AssetState corrected, AssetState live, Memberships memberships) {
        Extras extras = live.extras()
                .withRecent(corrected.extras().recent())
                .withContact(live.heardAtMillis(), live.isOffline());
        return new AssetState(
                corrected.lastPing(),
                corrected.latestTimeMillis(),
                Math.min(live.serviceMillisAt(corrected.latestTimeMillis()), live.heardAtMillis()),
                corrected.isSteady(),
                live.sequence(),
                live.fencesVersion(),
                corrected.isTracked() ? memberships : Memberships.NONE,
                extras);
    }
}
