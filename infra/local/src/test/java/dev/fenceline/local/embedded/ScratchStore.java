package dev.fenceline.local.embedded;

import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.port.Settings;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new database, on a fake clock. */
public abstract class ScratchStore {
    protected final FakeClock clock = new FakeClock();
    protected final RecordingTelemetry telemetry = new RecordingTelemetry();
    protected Path file;
    protected SqliteStore store;

    @BeforeEach
    void open(@TempDir Path folder) {
        file = folder.resolve("caf? #1.db");
        store = openAgain();
    }

    @AfterEach
    void close() {
        store.close();
    }

    protected SqliteStore openAgain() {
        return new SqliteStore(file, telemetry, clock, Settings.DEFAULTS);
    }
}
