package dev.fenceline.engine;

import dev.fenceline.engine.rules.RuleSettings;
import dev.fenceline.engine.rules.SecondLook;
import dev.fenceline.engine.rules.StepInProgress;
import dev.fenceline.engine.state.Bookmark;
import java.util.List;

/**
 * Format version 1 cut a step by noting where it had stopped, where a state now holds the transitions that are left.
 * Working those out takes the fences, so such a state is converted when it first meets them, before any rule sees it.
 */
final class VersionOneStep {
    private VersionOneStep() {}

    static AssetState converted(String assetId, AssetState state, Timeline fences, RuleSettings settings) {
        Bookmark mark = state.extras().bookmark();
        if (mark == null) {
            return state;
        }
        var step =
                new StepInProgress(assetId, state.withExtras(state.extras().withUnsent(List.of())), fences, settings);
        if (mark.editsMillis() != Bookmark.NO_EDITS) {
            SecondLook.atEdits(step, mark.editsMillis());
        }
        if (mark.stage() != Bookmark.Stage.TIMERS) {
            SecondLook.atLastPing(
                    step, mark.earlierPings(), mark.earlierVersion(), fenceId -> mayBeCrossed(mark, fenceId));
        }
        Step rest = step.finish(Step.Outcome.DONE);
        return rest.state().withExtras(rest.state().extras().withUnsent(rest.transitions()));
    }

    private static boolean mayBeCrossed(Bookmark mark, String fenceId) {
        return !mark.justLeft().contains(fenceId)
                && (mark.stage() == Bookmark.Stage.EXITS
                        || (mark.stage() == Bookmark.Stage.CROSSES && fenceId.compareTo(mark.fenceId()) >= 0));
    }
}
