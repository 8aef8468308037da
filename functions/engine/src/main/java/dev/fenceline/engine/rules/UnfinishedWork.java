package dev.fenceline.engine.rules;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Extras;
import java.util.List;

/** Starts a step with what the step before it left undone. */
final class UnfinishedWork {
    private UnfinishedWork() {}

    static void finish(StepInProgress step) {
        if (!step.extras.isUnfinished()) {
            return;
        }
        Extras left = step.extras;
        step.extras = left.withUnsent(List.of());
        for (Transition transition : left.unsent()) {
            if (isEnterOfVanishedFence(step, transition, left.unsent())) {
                step.remove(transition.fenceId());
            } else {
                step.keep(transition);
            }
        }
    }

    /** Nobody has heard of that visit, and all that could follow is its exit. */
    private static boolean isEnterOfVanishedFence(StepInProgress step, Transition transition, List<Transition> unsent) {
        return transition.type() == EventType.ENTER
                && transition.published()
                && step.applying(transition.fenceId()) == null
                && unsent.stream()
                                .filter(other -> other.fenceId().equals(transition.fenceId()))
                                .count()
                        == 1;
    }
}
