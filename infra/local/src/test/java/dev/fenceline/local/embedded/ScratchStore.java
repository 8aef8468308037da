package dev.fenceline.local.embedded;

import static dev.fenceline.local.embedded.Remote.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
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

    /** Lets time pass on the fake clock too, for workers that wait on it. */
    protected void asTimePasses(ThrowingRunnable assertion) {
        eventually().untilAsserted(() -> {
            clock.sleep(100);
            assertion.run();
        });
    }

    /** Leaves what is only in memory unsaved, as a crash does. */
    protected void restart() {
        store.close();
        store = openAgain();
    }

    /** The bytes of the database and the files beside it, one character for each. */
    protected String bytesOnDisk() throws IOException {
        var bytes = new StringBuilder();
        for (Path each : List.of(file, Path.of(file + "-wal"), Path.of(file + "-journal"))) {
            bytes.append(Files.exists(each) ? Files.readString(each, ISO_8859_1) : "");
        }
        return bytes.toString();
    }

    protected SqliteStore openAgain() {
        return new SqliteStore(file, telemetry, clock, Settings.DEFAULTS);
    }
}
