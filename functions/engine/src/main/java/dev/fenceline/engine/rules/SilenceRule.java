package dev.fenceline.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;

/** Publishes {@code offline} and {@code online}. They report what the service heard, so they run on its clock. */
final class SilenceRule {
    private SilenceRule() {}

    static boolean isIdle(AssetState state, long arrivalMillis, RuleSettings settings) {
        return !state.isOffline() && dueMillis(state, settings) > arrivalMillis;
    }

    static long dueMillis(AssetState state, RuleSettings settings) {
        long silenceMillis = settings.offlineAfterMillis(state.extras().profile());
        return silenceMillis == 0 || !state.isTracked() || state.isOffline()
                ? Timer.NEVER
                : settings.downtime().afterRunning(state.heardAtMillis(), silenceMillis);
    }

    static void reportIfDue(StepInProgress step, long nowMillis) {
        long dueMillis = dueMillis(step.state(), step.settings);
        if (dueMillis <= nowMillis) {
            Ping place = requireNonNull(step.lastPing).withTimeMillis(dueMillis);
            step.record(
                    EventType.OFFLINE,
                    Reason.MOVED,
                    Transition.NO_FENCE,
                    place,
                    null,
                    Transition.Details.ofTimer(step.latestTimeMillis),
                    true);
            step.extras = step.extras.withContact(step.extras.heardAtMillis(), true);
        }
    }

    /** For a ping that is heard, but does not become the asset's last. */
    static void hear(StepInProgress step, Ping ping, long arrivalMillis) {
        Ping lastPlace = step.lastPing;
        comeOnline(step, lastPlace == null ? ping : lastPlace.withDetails(ping.details()), arrivalMillis);
        if (arrivalMillis > step.state().heardAtMillis()) {
            step.extras = step.extras.withContact(arrivalMillis, false);
        }
    }

    static void comeOnline(StepInProgress step, Ping ping, long arrivalMillis) {
        if (step.extras.offline()) {
            step.record(
                    EventType.ONLINE,
                    Reason.MOVED,
                    Transition.NO_FENCE,
                    ping.withTimeMillis(arrivalMillis),
                    null,
                    Transition.Details.ofPing(ping),
                    true);
            step.extras = step.extras.withContact(step.extras.heardAtMillis(), false);
        }
    }
}
