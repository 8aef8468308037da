package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.rules.StepInProgress;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers {@link Amends}. */
final class Plan {
    /** Removals come before additions, so that no id is added while another visit has it. */
    enum Order {
        REMOVALS,
        CHANGES,
        OPEN_VISITS,
        ADDITIONS,
        ALERTS
    }

    private record Planned(Amends.Change change, boolean isPublished) {}

    private final Map<Order, List<Planned>> planned = new EnumMap<>(Order.class);
    private final PastRun run;
    private final Predicate<String> isMended;
    private final LongFunction<@Nullable Ping> placeAt;
    private final @Nullable Ping lastPing;

    /** @param lastPing the asset's latest, which is what vouches for an open visit */
    Plan(PastRun run, Predicate<String> isMended, LongFunction<@Nullable Ping> placeAt, @Nullable Ping lastPing) {
        this.run = run;
        this.isMended = isMended;
        this.placeAt = placeAt;
        this.lastPing = lastPing;
    }

    Reason reasonFor(String fenceId) {
        return isMended.test(fenceId) ? Reason.FENCE_CHANGED : Reason.LATE_PINGS;
    }

    /** @param found a transition of the new visit, for its place */
    void correct(Order order, @Nullable PublishedVisit before, @Nullable Visit after, @Nullable Transition found) {
        Visit named = after != null ? after : requireNonNull(before).visit();
        Transition.Details details = Transition.Details.ofCorrection(before == null ? null : before.visit())
                .withLastPingMillis(lastPing == null ? null : lastPing.timeMillis());
        Transition correction = transition(
                EventType.CORRECTION,
                reasonFor(named.fenceId()),
                named.fenceId(),
                named.arrivalMillis(),
                after,
                found,
                details);
        add(order, correction, named.arrivalMillis(), before == null ? null : before.consumers(), true);
    }

    void enterLate(Visit visit, @Nullable Transition found) {
        Transition.Details details = found == null ? Transition.Details.NONE : found.details();
        long timeMillis = visit.arrivalMillis();
        add(
                Order.OPEN_VISITS,
                transition(
                        EventType.ENTER, visit.beganBy(), visit.fenceId(), timeMillis, visit, found, details.asLate()),
                timeMillis,
                null,
                found != null ? found.published() : rulesAt(visit).publishesEnter());
    }

    void exitLate(Transition found) {
        add(
                Order.OPEN_VISITS,
                found.withDetails(found.details().asLate()),
                found.aboutMillis(),
                null,
                found.published());
    }

    /** An open visit that never happened exits at its arrival, and is then removed. */
    void withdraw(PublishedVisit open) {
        long timeMillis = open.visit().arrivalMillis();
        Reason reason = reasonFor(open.visit().fenceId());
        Visit never = open.visit().closed(timeMillis, reason, timeMillis);
        add(
                Order.REMOVALS,
                transition(
                        EventType.EXIT,
                        reason,
                        never.fenceId(),
                        timeMillis,
                        never,
                        null,
                        Transition.Details.NONE.asLate()),
                timeMillis,
                open.consumers(),
                rulesAt(never).publishesExit(reason));
        correct(Order.REMOVALS, new PublishedVisit(never, open.consumers()), null, null);
    }

    /** One that is not published is still recorded, so that no later run takes it for new. */
    void alertLate(Transition found, boolean isPublished) {
        add(Order.ALERTS, found.withDetails(found.details().asLate()), found.timeMillis(), null, isPublished);
    }

    Amends finish(AssetState state) {
        List<Planned> all = planned.values().stream().flatMap(List::stream).toList();
        var numbering = new StepInProgress(
                run.assetId(), state, run.timeline(), run.judge().settings());
        all.forEach(each -> numbering.record(each.change.transition(), each.isPublished));
        Step step = numbering.finish(Step.Outcome.DONE);
        return new Amends(
                step.state(),
                IntStream.range(0, all.size())
                        .mapToObj(i -> new Amends.Change(
                                step.transitions().get(i),
                                all.get(i).change.aboutMillis(),
                                all.get(i).change.consumers()))
                        .toList());
    }

    private FenceRules rulesAt(Visit visit) {
        return run.timeline().fencesAt(visit.arrivalMillis()).rulesOf(visit.fenceId());
    }

    private void add(
            Order order,
            Transition transition,
            long aboutMillis,
            @Nullable List<String> consumers,
            boolean isPublished) {
        planned.computeIfAbsent(order, unused -> new ArrayList<>())
                .add(new Planned(new Amends.Change(transition, aboutMillis, consumers), isPublished));
    }

    /** Its place is one of its own time, so that it tells nobody where the asset has gone since. */
    private Transition transition(
            EventType type,
            Reason reason,
            String fenceId,
            long timeMillis,
            @Nullable Visit visit,
            @Nullable Transition found,
            Transition.Details details) {
        Ping place = found != null
                ? new Ping(found.lon(), found.lat(), timeMillis, 0)
                : requireNonNullElse(placeAt.apply(timeMillis), new Ping(Double.NaN, Double.NaN, timeMillis, 0));
        return new Transition(type, reason, fenceId, timeMillis, place.lon(), place.lat(), 0, visit, details);
    }
}
