package dev.fenceline.local.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.RedriveRequests;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Optional;

/** A data folder, opened for an operator's command. It may be in use by {@code serve}, which sees changes within a second or two. */
public final class DataFolder implements AutoCloseable {
    private static final long POLL_MILLIS = 100;

    private final FolderLock lock;
    private final SqliteStore store;

    private DataFolder(Path folder) {
        var log = new JsonLog(new PrintWriter(System.err, true, UTF_8), ServiceClock.SYSTEM);
        Path database = FolderFiles.prepare(folder);
        lock = FolderLock.forCommand(folder);
        try {
            store = new SqliteStore(database, log, ServiceClock.SYSTEM, environmentSettings());
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** Creates the folder if it is missing. */
    public static DataFolder open(Path folder) {
        return new DataFolder(folder);
    }

    /** @throws Problem if the folder holds no data, as after a slip in its name */
    public static DataFolder openExisting(Path folder) {
        FolderFiles.requireData(folder);
        return new DataFolder(folder);
    }

    static Settings environmentSettings() {
        try {
            return Settings.fromEnvironment(System::getenv);
        } catch (IllegalArgumentException e) {
            throw Problem.invalid(null, String.valueOf(e.getMessage()));
        }
    }

    public Keys keys() {
        return new Service(store.backend(), null).keys();
    }

    /** A running server does the work, and otherwise this process does. */
    public Redrive.Result redrive() {
        var requests = new RedriveRequests(store.backend().blobs());
        String id = requests.ask();
        Optional<Redrive.Result> answer = Optional.empty();
        for (; answer.isEmpty(); answer = requests.takeAnswer(id)) {
            try (FileLock asServer = lock.takeServersPlaceIfFree()) {
                if (asServer == null) {
                    Thread.sleep(POLL_MILLIS);
                } else {
                    requests.answerAll(new Service(store.backend(), null).redrive());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("The wait for the server was interrupted.", e);
            }
        }
        return answer.get();
    }

    @Override
    public void close() {
        try (lock) {
            store.close();
        }
    }
}
