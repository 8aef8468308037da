package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The five ports on one SQLite file, and the consuming ends that the workers need. Other processes may open it too. */
public final class SqliteStore implements AutoCloseable {
    /** More would gain little, and make the collector's pauses and a start after a crash longer. */
    private static final long MAX_PENDING_ROW_BYTES = 96L << 20;

    private final Database database;

    private final SqliteLog stream;
    private final SqliteLog outboxes;
    private final AnswerGate answers;
    private final SqliteStream records;
    private final HeldAssets assets;
    private final JournaledRows journaledRows;
    private final SqliteQueue queue;
    private final Overwrites overwrites;
    private final Eviction eviction;
    private final Uptime uptime;
    private final Backend backend;

    public SqliteStore(Path file, Telemetry telemetry, ServiceClock clock, Settings settings) {
        this(file, telemetry, clock, settings, UnaryOperator.identity());
    }

    SqliteStore(
            Path file,
            Telemetry telemetry,
            ServiceClock clock,
            Settings settings,
            UnaryOperator<DiskSync.Disk> adjustDisk) {
        database = new Database(file, adjustDisk);

        stream = new SqliteLog(database, "stream");
        outboxes = new SqliteLog(database, "outboxes");
        answers = new AnswerGate(database, telemetry);
        records = new SqliteStream(database, answers, stream);
        assets = new HeldAssets(
                new SqliteAssets(database, outboxes), Runtime.getRuntime().maxMemory() / 8);
        queue = new SqliteQueue(database);
        var tables = new RowTables(database);
        journaledRows = new JournaledRows(
                database, tables, Math.min(Runtime.getRuntime().maxMemory() / 12, MAX_PENDING_ROW_BYTES));
        overwrites = new Overwrites(database, new UnusedSpace(database), () -> {
            assets.save();
            journaledRows.file();
        });
        eviction = new Eviction(database, journaledRows, clock);
        uptime = new Uptime(database, clock);
        backend = new Backend(
                records,
                assets,
                new SqliteRows(tables, journaledRows, assets, overwrites),
                new SqliteBlobs(database),
                queue,
                telemetry,
                clock,
                settings,
                uptime::downtime);
    }

    public Backend backend() {
        return backend;
    }

    /**
     * Lets the stages of the pipeline run ahead of the disk. From now on a write returns once it is committed, and
     * only what leaves the process waits: the answers of the API that this returns, and the messages of the queue.
     */
    public Function<ApiRequest, CompletableFuture<ApiResponse>> runAheadOfDisk(Function<ApiRequest, ApiResponse> api) {
        database.stopWaitingForDisk();
        return request -> answers.answer(() -> api.apply(request));
    }

    /** For a scratch copy, which need not outlast a power cut. */
    public void stopWaitingForDisk() {
        database.stopWaitingForDisk();
    }

    /** Runs upkeep slowly enough that it delays no ping, unless rows pile up meanwhile. */
    public void unhurried(Runnable upkeep) {
        database.pace().unhurried(upkeep, journaledRows::isHalfFull);
    }

    public SqliteLog stream() {
        return stream;
    }

    public SqliteLog outboxes() {
        return outboxes;
    }

    public HeldAssets assets() {
        return assets;
    }

    public JournaledRows journaledRows() {
        return journaledRows;
    }

    public SqliteQueue queue() {
        return queue;
    }

    public Overwrites overwrites() {
        return overwrites;
    }

    public Eviction eviction() {
        return eviction;
    }

    public Uptime uptime() {
        return uptime;
    }

    /** Gives the stream its answer to how long an owner should hold back. */
    public void pushBackBy(Function<String, Duration> waitOfOwner) {
        records.pushBackBy(waitOfOwner);
    }

    public long queuedMessages() {
        return database.read(sql -> sql.number("SELECT count(*) FROM messages"));
    }

    public long writeAheadLogBytes() {
        return database.writeAheadLogBytes();
    }

    Database database() {
        return database;
    }

    /** Assets that have not been saved are left as after a crash. */
    @Override
    public void close() {
        database.close();
    }
}
