package dev.fenceline.engine;

import java.util.List;

/** The result of one call to a {@link Judge}. A step that changes nothing holds the very state that it was given. */
public record Step(AssetState state, List<Transition> transitions, Outcome outcome) {
    /** Cuts the step to what one write can hold. The other transitions wait in the state, and start the next step. */
    public Step cutTo(int maxTransitions) {
        if (transitions.size() <= maxTransitions) {
            return this;
        }
        List<Transition> unsent = List.copyOf(transitions.subList(maxTransitions, transitions.size()));
        return new Step(
                state.withExtras(state.extras().withUnsent(unsent)),
                List.copyOf(transitions.subList(0, maxTransitions)),
                Outcome.UNFINISHED);
    }

    public enum Outcome {
        DONE,
        /** The ping is older than the asset's latest, and no fence judged it. */
        LATE,
        /** The ping has been taken before, and changed nothing. */
        REPEAT,
        /** The judge's limit of transitions was reached. Store the state, then call again with it and the same arguments. */
        UNFINISHED,
        /** The asset's latest ping came again after a while, which shows only that the asset is still there. */
        HEARTBEAT
    }
}
