package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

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
import org.jspecify.annotations.Nullable;

/** Transitions that mend the past, in the order in which a subscriber's copy can take them. */
final class Plan {
    private record Planned(Transition transition, boolean published) {}

    /** Removals come before additions, so that no id is added while another visit has it. */
    enum Turn {
        REMOVALS,
        CHANGES,
        OPEN_VISITS,
        ADDITIONS,
        ALERTS
    }

    private final Map<Turn, List<Planned>> turns = new EnumMap<>(Turn.class);
    private final @Nullable Ping lastPing;

    /** @param lastPing the asset's latest, if it has one */
    Plan(@Nullable Ping lastPing) {
        this.lastPing = lastPing;
    }

    /** @param evidence a transition of the new visit, for its place; without one, the asset's last place is given */
    void correct(Turn turn, @Nullable Visit before, @Nullable Visit after, @Nullable Transition evidence) {
        Visit named = requireNonNull(after != null ? after : before);
        Transition.Details details = Transition.Details.ofCorrection(before);
        add(
                turn,
                transition(
                        EventType.CORRECTION,
                        Reason.LATE_PINGS,
                        named,
                        named.arrivalMillis(),
                        after,
                        evidence,
                        lastPing == null ? details : details.withLastPingMillis(lastPing.timeMillis())),
                true);
    }

    void enterLate(Visit visit, @Nullable Transition enter, FenceRules rules) {
        Transition.Details details = enter == null ? Transition.Details.NONE : enter.details();
        add(
                Turn.OPEN_VISITS,
                transition(
                        EventType.ENTER, visit.beganBy(), visit, visit.arrivalMillis(), visit, enter, details.asLate()),
                rules.publishesEnter());
    }

    void exitLate(Turn turn, Visit visit, @Nullable Transition exit, FenceRules rules) {
        Transition.Details details = exit == null ? Transition.Details.NONE : exit.details();
        Reason reason = requireNonNull(visit.endedBy());
        add(
                turn,
                transition(EventType.EXIT, reason, visit, visit.departureMillis(), visit, exit, details.asLate()),
                rules.publishesExit(reason));
    }

    void alertLate(Transition alert) {
        add(Turn.ALERTS, alert.withDetails(alert.details().asLate()), true);
    }

    /** Gives the transitions the asset's next sequence numbers. */
    Step publish(PastRun run, AssetState state) {
        var step = new StepInProgress(
                run.assetId(), state, run.fences().index(), run.judge().settings());
        turns.values().forEach(turn -> turn.forEach(planned -> step.record(planned.transition, planned.published)));
        return step.finish(Step.Outcome.DONE);
    }

    private void add(Turn turn, Transition transition, boolean published) {
        turns.computeIfAbsent(turn, unused -> new ArrayList<>()).add(new Planned(transition, published));
    }

    private Transition transition(
            EventType type,
            Reason reason,
            Visit named,
            long timeMillis,
            @Nullable Visit visit,
            @Nullable Transition evidence,
            Transition.Details details) {
        double lon = evidence != null ? evidence.lon() : lastPing != null ? lastPing.lon() : Double.NaN;
        double lat = evidence != null ? evidence.lat() : lastPing != null ? lastPing.lat() : Double.NaN;
        return new Transition(type, reason, named.fenceId(), timeMillis, lon, lat, 0, visit, details);
    }
}
