package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.pipeline.sweep.Sweeper;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Wakes the assets that have work due. An asset stays due until its tick is evaluated, so an owner whose last ticks are
 * still waiting is left out: more would only be repeats.
 */
final class Sweep implements Worker.Step {
    static final Duration INTERVAL = Duration.ofSeconds(1);

    private final SqliteStore store;
    private final Sweeper sweeper;
    private final LogConsumer evaluation;
    private final Map<String, Long> lastTickIds = new HashMap<>();

    Sweep(SqliteStore store, Sweeper sweeper, LogConsumer evaluation) {
        this.store = store;
        this.sweeper = sweeper;
        this.evaluation = evaluation;
    }

    @Override
    public long run() {
        lastTickIds.entrySet().removeIf(last -> evaluation.hasPassed(last.getKey(), last.getValue()));
        Set<String> woken = new HashSet<>();
        store.assets().wakeOnlyIf(owner -> {
            boolean mayWake = !lastTickIds.containsKey(owner);
            if (mayWake) {
                woken.add(owner);
            }
            return mayWake;
        });
        try {
            sweeper.sweep(INTERVAL);
        } finally {
            store.assets().wakeOnlyIf(owner -> true);
            woken.forEach(owner -> lastTickIds.put(owner, store.stream().lastAppendedId()));
        }
        return INTERVAL.toMillis();
    }
}
