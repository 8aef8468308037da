package dev.fenceline.local.embedded;

import dev.fenceline.engine.Downtime;
import dev.fenceline.local.embedded.sqlite.SqliteExport;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.pipeline.sweep.SettingsWatch;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.util.Optional;

/**
 * What a server left in its folder, opened in a copy and in today's format. Its clock stands still, so each copy of a
 * folder comes to hold the same, and a migration can go on from another copy than it began with.
 */
public final class StoppedServer implements AutoCloseable {
    private final SqliteStore store;
    private final Optional<ServedSettings> served;
    private final Settings settings;

    /** @param assumed stands in for the settings that the folder does not tell */
    public StoppedServer(FolderCopy copy, long nowMillis, Settings assumed, Telemetry telemetry) {
        store = new SqliteStore(copy.database(), telemetry, stoppedAt(nowMillis), assumed);
        store.stopWaitingForDisk();
        served = ServedSettings.read(store.backend().rows());
        settings = served.map(known -> known.over(assumed))
                .orElseGet(() -> SettingsWatch.asLastSwept(store.backend().rows(), assumed));
    }

    public Settings settings() {
        return settings;
    }

    /** False if any of {@link #settings} is only assumed. */
    public boolean tellsAllSettings() {
        return served.isPresent();
    }

    public Downtime downtime() {
        return store.uptime().downtime();
    }

    /** Judges the pings that were still waiting. Their events are left among the outboxes. */
    public SqliteExport judgeAndExport() {
        Backend backend = store.backend().withSettings(settings);
        Workers.evaluateAllWaiting(store, new Service(backend, null).evaluator());
        return new SqliteExport(store);
    }

    @Override
    public void close() {
        store.close();
    }

    private static ServiceClock stoppedAt(long nowMillis) {
        return new ServiceClock() {
            @Override
            public long nowMillis() {
                return nowMillis;
            }

            @Override
            public void sleep(long millis) {
                SYSTEM.sleep(millis);
            }
        };
    }
}
