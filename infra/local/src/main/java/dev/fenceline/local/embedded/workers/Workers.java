package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sending.SendScheduler;
import dev.fenceline.local.embedded.sqlite.SqliteLog;
import dev.fenceline.local.embedded.sqlite.SqliteLog.Chunk;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.sqlite.Uptime;
import dev.fenceline.local.embedded.workers.Backlog.Entry;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.BacklogSweeper;
import dev.fenceline.service.delivery.DeliveryEraser;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.port.Telemetry;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The stages of the pipeline and the store's upkeep, each on a thread of its own. A write wakes the next stage at once. */
public final class Workers implements AutoCloseable {
    /** Another process, such as {@code redrive}, cannot wake a worker. */
    static final long OTHER_PROCESS_POLL_MILLIS = 1_000;

    /** An owner with more than this of pings or events waiting is pushed back. */
    static final long MAX_WAIT_MILLIS = 10_000;

    private static final long MIN_RETRY_AFTER_MILLIS = 1_000;

    /** Well short of the 30 s after which an idle connection is closed, perhaps just as the client uses it again. */
    private static final long MAX_RETRY_AFTER_MILLIS = 10_000;

    /** How often assets are saved and the logs trimmed. A crash has this much of the work done again. */
    private static final Duration TRIM_INTERVAL = Duration.ofSeconds(10);

    /** Rows that stay in memory for longer make the collector's pauses longer. Under load a pass takes longer, and so holds more. */
    private static final Duration FILING_INTERVAL = Duration.ofSeconds(1);

    private static final Duration OVERWRITE_INTERVAL = Duration.ofSeconds(10);
    private static final Duration EVICTION_INTERVAL = Duration.ofHours(6);
    private static final Duration PAUSE_BETWEEN_EVICTIONS = Duration.ofMillis(20);
    private static final Duration WAIT_FOR_SENDS = Duration.ofSeconds(2);

    /** What a unit of a turn stands for. A write that counts has up to a hundred events. */
    private static final int WRITES_PER_UNIT = 4;

    private static final int RECORD_BYTES_PER_UNIT = 2 * 1024;
    private static final int OUTBOX_BYTES_PER_UNIT = 1024;

    /** Asset states hold stream positions, so this is part of the stored format. */
    private static final String SHARD = "local";

    /** The stages that take the owners in turn. */
    public enum Stage {
        EVALUATE,
        DISPATCH
    }

    private final SqliteStore store;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private final LogConsumer evaluation;
    private final LogConsumer dispatch;
    private final DeliveryEraser eraser;
    private final SendScheduler scheduler;
    private final List<Worker> workers = new ArrayList<>();
    private final ExecutorService senders;
    private boolean started;

    public Workers(SqliteStore store, Service service, WebhookClient client) {
        this(store, service, client, Executors.newCachedThreadPool(task -> {
            var thread = new Thread(task, "sender");
            thread.setDaemon(true);
            return thread;
        }));
    }

    Workers(SqliteStore store, Service service, WebhookClient client, ExecutorService senders) {
        this.store = store;
        this.senders = senders;
        clock = store.backend().clock();
        telemetry = store.backend().telemetry();
        evaluation = new LogConsumer(
                store.stream(), RECORD_BYTES_PER_UNIT, handler(service.evaluator(), clock), clock, telemetry);
        dispatch = new LogConsumer(
                store.outboxes(), OUTBOX_BYTES_PER_UNIT, handler(service.dispatcher()), clock, telemetry);
        eraser = service.deliveryEraser();
        Sender sender = service.sender(client);
        scheduler = new SendScheduler(store.queue(), sender::prepare, sender::record, senders, clock, telemetry);

        add("sweep", new Sweep(store, service.sweeper(), evaluation));
        store.stream().onAppend(add("evaluate", evaluation)::wake);
        store.outboxes().onAppend(add("dispatch", dispatch)::wake);
        scheduler.onNews(add("send", scheduler::run)::wake);
        scheduler.settler().onNews(add("settle", scheduler.settler()::run)::wake);
        BacklogSweeper retries = service.backlogSweeper();
        repeat("retries", Sweep.INTERVAL, () -> retries.sweep(Sweep.INTERVAL));
        repeat("file", FILING_INTERVAL, () -> store.unhurried(store.journaledRows()::file));
        var redrives = new RedriveRequests(store.backend().blobs());
        Redrive redrive = service.redrive();
        repeat("redrive", Duration.ofMillis(OTHER_PROCESS_POLL_MILLIS), () -> redrives.answerAll(redrive));
        repeat("trim", TRIM_INTERVAL, () -> store.unhurried(this::trim));
        repeat("overwrite", OVERWRITE_INTERVAL, this::overwrite);
        repeat("uptime", Duration.ofMillis(Uptime.BEAT_MILLIS), store.uptime()::beat);
        add("evict", () -> (store.eviction().step() ? PAUSE_BETWEEN_EVICTIONS : EVICTION_INTERVAL).toMillis());
        store.pushBackBy(this::pushBack);
    }

    /** For a store that has no workers. The batches depend on the stream alone, so each copy of a store ends up the same. */
    public static void evaluateAllWaiting(SqliteStore store, Evaluator evaluator) {
        SqliteLog stream = store.stream();
        for (List<Chunk> chunks = stream.after(0); !chunks.isEmpty(); chunks = stream.after(0)) {
            for (Chunk chunk : chunks) {
                List<Evaluator.Received> records = recordsOf(Backlog.entriesOf(stream, chunk));
                if (evaluator.evaluate(records) < records.size()) {
                    throw new StoreUnavailableException("Some of the waiting pings could not be judged.");
                }
            }
            store.assets().save();
            stream.drop(chunks);
        }
    }

    public void start() {
        started = true;
        workers.forEach(Worker::start);
    }

    /** The names of the workers that have been at one step, or failing, for a minute. */
    public List<String> stuck() {
        return workers.stream().filter(Worker::isStuck).map(Worker::name).toList();
    }

    public long waitingBytes(Stage stage) {
        return consumer(stage).standings().mapToLong(Backlog.Standing::bytes).sum();
    }

    /** That of the owner who is furthest behind. */
    public long longestWaitMillis(Stage stage) {
        long nowMillis = clock.nowMillis();
        return consumer(stage)
                .standings()
                .mapToLong(standing -> standing.waitMillis(nowMillis))
                .max()
                .orElse(0);
    }

    List<Worker> all() {
        return workers;
    }

    LogConsumer consumer(Stage stage) {
        return stage == Stage.EVALUATE ? evaluation : dispatch;
    }

    void trim() {
        dispatch.trim(() -> {});
        evaluation.trim(store.assets()::save);
    }

    void overwrite() {
        store.overwrites().carryOut(() -> store.queue().rewrite(eraser::withoutErasedEvents));
    }

    private Duration pushBack(String owner) {
        long nowMillis = clock.nowMillis();
        long waitMillis = Math.max(
                evaluation.standingOf(owner).waitMillis(nowMillis),
                dispatch.standingOf(owner).waitMillis(nowMillis));
        long excessMillis = waitMillis - MAX_WAIT_MILLIS;
        return excessMillis <= 0
                ? Duration.ZERO
                : Duration.ofMillis(Math.max(MIN_RETRY_AFTER_MILLIS, Math.min(excessMillis, MAX_RETRY_AFTER_MILLIS)));
    }

    private void repeat(String name, Duration pause, Runnable chore) {
        add(name, () -> {
            chore.run();
            return pause.toMillis();
        });
    }

    private Worker add(String name, Worker.Step step) {
        var worker = new Worker(name, clock, telemetry, step);
        workers.add(worker);
        return worker;
    }

    private static LogConsumer.Handler handler(Evaluator evaluator, ServiceClock clock) {
        return (entries, units) -> {
            List<Evaluator.Received> records = recordsOf(entries);
            long endMillis = clock.steadyMillis() + TurnSize.QUICK_MILLIS;
            Evaluator.Progress progress =
                    evaluator.evaluate(records, units * WRITES_PER_UNIT, () -> clock.steadyMillis() >= endMillis);
            if (progress.done() == 0 && !progress.stoppedEarly() && !records.isEmpty()) {
                throw new StoreUnavailableException("The first record of a batch could not be evaluated.");
            }
            return progress.done();
        };
    }

    private static List<Evaluator.Received> recordsOf(List<Entry> entries) {
        List<Evaluator.Received> records = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            var position = new StreamPosition(SHARD, BigInteger.valueOf(entry.place()));
            records.add(new Evaluator.Received(position, entry.payload()));
        }
        return records;
    }

    private static LogConsumer.Handler handler(Dispatcher dispatcher) {
        return (entries, units) -> {
            dispatcher.dispatch(entries.stream().map(Entry::data).toList());
            return entries.size();
        };
    }

    /** Whatever is unfinished stays in the store, for the next start. */
    @Override
    public void close() {
        try {
            for (Worker worker : workers) {
                worker.stop();
            }
            scheduler.stop();
            senders.shutdown();
            if (!senders.awaitTermination(WAIT_FOR_SENDS.toMillis(), TimeUnit.MILLISECONDS)) {
                telemetry.warn("Some webhooks were still unanswered. They will be sent again at the next start.", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (started) {
            scheduler.settler().settleAll();
            store.uptime().beat();
            trim();
            // Last, since on a full disk it may need the room that the logs give up.
            store.journaledRows().file();
        }
    }
}
