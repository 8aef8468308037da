package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Bookmark;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.Recent;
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
        if (left.bookmark() != null) {
            goOnFrom(step, left.bookmark());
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

    /** Judging a ping again for a fence that it has already entered or left changes nothing. Only crosses would repeat. */
    private static void goOnFrom(StepInProgress step, Bookmark bookmark) {
        if (bookmark.editsMillis() != Bookmark.NO_EDITS) {
            EditRule.applyAtTimer(step, bookmark.editsMillis());
        }
        Bookmark.Stage stage = bookmark.stage();
        if (stage == Bookmark.Stage.TIMERS) {
            return;
        }
        if (stage != Bookmark.Stage.TIMERS_AFTER_PING) {
            List<Ping> pings = bookmark.earlierPings();
            var trail = new Recent(
                    List.of(), pings.subList(0, Math.max(0, pings.size() - 1)), null, List.of(), List.of(), 0);
            var earlier = new EarlierPings(
                    pings.isEmpty() ? null : pings.get(pings.size() - 1), trail, bookmark.earlierVersion(), null);
            var rules = new PingRules(step, requireNonNull(step.lastPing), earlier);
            Memberships held = step.memberships;
            if (stage == Bookmark.Stage.EXITS) {
                rules.exits();
            }
            if (stage != Bookmark.Stage.ENTERS) {
                String fromFenceId = stage == Bookmark.Stage.CROSSES ? bookmark.fenceId() : "";
                rules.crosses(id -> id.compareTo(fromFenceId) >= 0
                        && held.find(id) == null
                        && !bookmark.justLeft().contains(id));
            }
            rules.enters();
        }
        new TimerRules(step).fireUntil(step.latestTimeMillis);
    }
}
