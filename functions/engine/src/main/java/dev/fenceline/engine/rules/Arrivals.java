package dev.fenceline.engine.rules;

import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.state.Recent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a new ping from a late one, a repeat and a heartbeat. A ping is <em>taken</em> once it is judged or waits. */
final class Arrivals {
    private static final long HEARTBEAT_AFTER_MILLIS = 60_000;

    private Arrivals() {}

    static boolean isPlainlyNewest(Ping last, Ping ping) {
        return ping.timeMillis() > last.timeMillis() && ping.details().heardUntilMillis() == 0;
    }

    /** {@code DONE} stands for a new ping. */
    static Step.Outcome sort(StepInProgress step, Ping ping, long arrivalMillis) {
        long latestMillis = latestTakenMillis(step);
        if (ping.timeMillis() != latestMillis) {
            return ping.timeMillis() > latestMillis ? Step.Outcome.DONE : Step.Outcome.LATE;
        }
        if (isLatest(step, ping)) {
            return arrivalMillis - step.state().heardAtMillis() > HEARTBEAT_AFTER_MILLIS
                    ? Step.Outcome.HEARTBEAT
                    : Step.Outcome.REPEAT;
        }
        List<Long> taken = fingerprints(step);
        if (taken.contains(Recent.fingerprint(ping))) {
            return Step.Outcome.REPEAT;
        }
        return taken.size() < Judge.MAX_PINGS_PER_INSTANT ? Step.Outcome.DONE : Step.Outcome.LATE;
    }

    static boolean isLatest(StepInProgress step, Ping ping) {
        Ping latest = latestTaken(step);
        return latest != null && ping.isRepeatOf(latest);
    }

    /** Call before the ping is judged or waits. */
    static void noteTaken(StepInProgress step, Ping ping) {
        if (ping.timeMillis() == latestTakenMillis(step)) {
            step.setRecent(step.recent().withFingerprints(fingerprints(step)));
        } else if (!step.recent().fingerprints().isEmpty()) {
            step.setRecent(step.recent().withFingerprints(List.of()));
        }
    }

    /** Postpones expiry, and nothing else. */
    static void keepAlive(StepInProgress step, long clockMillis) {
        if (clockMillis > step.recent().heardUntilMillis()) {
            step.setRecent(step.recent().withHeardUntilMillis(clockMillis));
        }
    }

    /** The latest ping has come again, and so vouches for its place until this time. */
    static void noteHeartbeat(StepInProgress step, long clockMillis) {
        Ping latest = latestTaken(step);
        if (latest == null || clockMillis <= latest.details().heardUntilMillis()) {
            return;
        }
        List<Ping> waiting = step.recent().waiting();
        if (waiting.isEmpty()) {
            step.lastPing = latest.withHeardUntilMillis(clockMillis);
        } else {
            step.setRecent(step.recent()
                    .withWaiting(Lists.plus(
                            waiting.subList(0, waiting.size() - 1), latest.withHeardUntilMillis(clockMillis))));
        }
        keepAlive(step, clockMillis);
    }

    static long latestTakenMillis(StepInProgress step) {
        Ping latest = latestTaken(step);
        return latest == null ? step.latestTimeMillis : latest.timeMillis();
    }

    /** Of all pings taken at the latest time. */
    static List<Long> fingerprints(StepInProgress step) {
        List<Long> all = new ArrayList<>(step.recent().fingerprints());
        Ping latest = latestTaken(step);
        if (latest != null) {
            all.add(Recent.fingerprint(latest));
        }
        return all;
    }

    private static @Nullable Ping latestTaken(StepInProgress step) {
        List<Ping> waiting = step.recent().waiting();
        return waiting.isEmpty() ? step.lastPing : waiting.get(waiting.size() - 1);
    }
}
