package dev.fenceline.service.api.explain;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.explain.Explanation.Change;
import dev.fenceline.service.api.explain.Explanation.Verdict;
import dev.fenceline.service.catalogue.Catalogue;
import java.util.List;

/** A ping that the engine judges as the evaluator would have it, and whose result is thrown away. */
record Trial(Judge judge, String assetId, AssetState before, Ping ping) {
    /** Beyond the largest margin. */
    private static final double REACH_METERS = 2.0 * FenceRules.MAX_MARGIN_METERS;

    Explanation explain(Catalogue catalogue, String fenceId) {
        Fence fence = catalogue.fence(fenceId);
        FenceRules rules = fence.rules();
        Step step = judge.ping(assetId, before, ping, catalogue.fences());
        List<Change> changes = step.transitions().stream()
                .filter(transition -> transition.fenceId().equals(fence.id()))
                .map(transition -> new Change(transition.type(), transition.reason(), transition.published()))
                .toList();
        double depthMeters = fence.shape().depthMeters(ping.lon(), ping.lat(), REACH_METERS);
        double enterMeters =
                fence.shape().enterMarginMetersAt(new LonLat(ping.lon(), ping.lat()), rules.enterMarginMeters());
        boolean inside = isIn(step.state(), fence);

        Verdict verdict;
        if (step.outcome() == Step.Outcome.LATE) {
            verdict = Verdict.LATE;
        } else if (!catalogue.isActive(fenceId)) {
            verdict = Verdict.INACTIVE;
        } else if (!rules.appliesTo(assetId)) {
            verdict = Verdict.OTHER_ASSETS;
        } else if (step.state().isPending(fence.id())) {
            verdict = Verdict.PENDING;
        } else if (has(changes, inside ? EventType.ENTER : EventType.EXIT)) {
            verdict = inside ? Verdict.ENTERS : Verdict.EXITS;
        } else if (has(changes, EventType.CROSS)) {
            verdict = Verdict.CROSSES;
        } else if (inside) {
            verdict = whyStillIn(depthMeters, rules.exitMarginMeters());
        } else {
            verdict = whyStillOut(depthMeters, enterMeters, step.state().skippedEnters() > before.skippedEnters());
        }
        return new Explanation(
                fence.id(),
                catalogue.routing(fenceId).name(),
                verdict,
                isIn(before, fence),
                depthMeters,
                Math.abs(depthMeters) >= REACH_METERS,
                enterMeters,
                rules.enterMarginMeters(),
                rules.exitMarginMeters(),
                Times.seconds(rules.debounceMillis()),
                rules.triggerOn(),
                changes);
    }

    /** Past the margin, only accuracy can have held an exit back. */
    private static Verdict whyStillIn(double depthMeters, double exitMeters) {
        if (depthMeters >= 0) {
            return Verdict.STAYS_INSIDE;
        }
        return depthMeters >= -exitMeters ? Verdict.WITHIN_EXIT_MARGIN : Verdict.POOR_ACCURACY;
    }

    private static Verdict whyStillOut(double depthMeters, double enterMeters, boolean skippedAnEnter) {
        if (depthMeters < 0) {
            return Verdict.STAYS_OUTSIDE;
        }
        if (depthMeters < enterMeters) {
            return Verdict.SHORT_OF_ENTER_MARGIN;
        }
        return skippedAnEnter ? Verdict.TOO_MANY_FENCES : Verdict.POOR_ACCURACY;
    }

    private static boolean isIn(AssetState state, Fence fence) {
        return state.stays().stream().anyMatch(stay -> stay.fenceId().equals(fence.id()));
    }

    private static boolean has(List<Change> changes, EventType type) {
        return changes.stream().anyMatch(change -> change.eventType() == type);
    }
}
