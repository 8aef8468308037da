package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.Recent;
import java.util.List;
import java.util.function.Predicate;

/** Applies the rules once more to what a state has already taken. Where they have acted before, that changes nothing. */
public final class SecondLook {
    private SecondLook() {}

    /** At the edits that have no instant, as a timer of this time would. */
    public static void atEdits(StepInProgress step, long timeMillis) {
        EditRule.applyAtTimer(step, timeMillis);
    }

    /**
     * At the last ping, and the timers that it made due.
     *
     * @param before the pings before it, oldest first
     * @param versionBefore the catalogue version at the last of those
     * @param mayBeCrossed a state does not show its crosses, so this must rule out those that it has had
     */
    public static void atLastPing(
            StepInProgress step, List<Ping> before, long versionBefore, Predicate<String> mayBeCrossed) {
        var trail =
                new Recent(List.of(), before.subList(0, Math.max(0, before.size() - 1)), null, List.of(), List.of(), 0);
        var earlier =
                new EarlierPings(before.isEmpty() ? null : before.get(before.size() - 1), trail, versionBefore, null);
        Ping last = requireNonNull(step.lastPing);
        var rules = new PingRules(step, last, earlier, step.fences.near(last.lon(), last.lat()));
        Memberships held = step.memberships;
        rules.exits();
        rules.crosses(fenceId -> held.find(fenceId) == null && mayBeCrossed.test(fenceId));
        rules.enters();
        new TimerRules(step).fireUntil(step.latestTimeMillis);
    }
}
