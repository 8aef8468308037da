package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sqlite.SqliteLog;
import dev.fenceline.local.embedded.sqlite.SqliteLog.Chunk;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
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

/** Evaluate, dispatch, send, sweep and evict, each on a thread of its own. A write wakes the next stage at once. */
public final class Workers implements AutoCloseable {
    /** Another process, such as {@code redrive}, cannot wake a worker. */
    static final long OTHER_PROCESS_POLL_MILLIS = 1_000;

    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);
    private static final Duration EVICTION_INTERVAL = Duration.ofMinutes(1);
    private static final Duration PAUSE_BETWEEN_EVICTIONS = Duration.ofMillis(20);
    private static final Duration WAIT_FOR_SENDS = Duration.ofSeconds(2);

    /** Asset states hold stream positions, so these two are part of the stored format. */
    private static final String SHARD = "local";

    private static final int ENTRY_BITS = 20;

    private final SqliteStore store;
    private final Service service;
    private final Telemetry telemetry;
    private final LogConsumer evaluation;
    private final List<Worker> workers = new ArrayList<>();
    private final ExecutorService senders = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "sender");
        thread.setDaemon(true);
        return thread;
    });
    private long lastTickChunkId;

    public Workers(SqliteStore store, Service service, WebhookClient client) {
        Backend backend = store.backend();
        this.store = store;
        this.service = service;
        this.telemetry = backend.telemetry();
        Evaluator evaluator = service.evaluator();
        Dispatcher dispatcher = service.dispatcher();
        evaluation = new LogConsumer(store.stream(), chunks -> evaluate(evaluator, chunks));
        var dispatch = new LogConsumer(store.outboxes(), chunks -> dispatcher.dispatch(entriesOf(chunks)));
        var scheduler =
                new SendScheduler(store.queue(), service.sender(client)::send, senders, backend.clock(), telemetry);

        add("sweep", this::sweep);
        add("evict", () -> (store.evictSome() ? PAUSE_BETWEEN_EVICTIONS : EVICTION_INTERVAL).toMillis());
        store.stream().onAppend(add("evaluate", evaluation)::wake);
        store.outboxes().onAppend(add("dispatch", dispatch)::wake);
        scheduler.onNews(add("send", scheduler)::wake);
    }

    public void start() {
        workers.forEach(Worker::start);
    }

    private Worker add(String name, Worker.Step step) {
        var worker = new Worker(name, telemetry, step);
        workers.add(worker);
        return worker;
    }

    private static void evaluate(Evaluator evaluator, List<Chunk> chunks) {
        List<Evaluator.Received> records = new ArrayList<>();
        for (Chunk chunk : chunks) {
            long offset = chunk.id() << ENTRY_BITS;
            for (byte[] entry : chunk.entries()) {
                records.add(new Evaluator.Received(new StreamPosition(SHARD, BigInteger.valueOf(offset++)), entry));
            }
        }
        if (evaluator.evaluate(records) < records.size()) {
            throw new StoreUnavailableException("Not every record of the batch could be evaluated.");
        }
    }

    private static List<byte[]> entriesOf(List<Chunk> chunks) {
        return chunks.stream().flatMap(chunk -> chunk.entries().stream()).toList();
    }

    /** An asset stays due until its tick is evaluated, so sweeping ahead of the evaluator would only add repeats. */
    private long sweep() {
        SqliteLog stream = store.stream();
        if (evaluation.hasPassed(lastTickChunkId) && service.sweeper().sweep(SWEEP_INTERVAL) > 0) {
            lastTickChunkId = stream.lastId();
        }
        return SWEEP_INTERVAL.toMillis();
    }

    /** Whatever is unfinished stays in the store, for the next start. */
    @Override
    public void close() {
        try {
            for (Worker worker : workers) {
                worker.stop();
            }
            senders.shutdown();
            if (!senders.awaitTermination(WAIT_FOR_SENDS.toMillis(), TimeUnit.MILLISECONDS)) {
                telemetry.warn("Some webhooks were still unanswered. They will be sent again at the next start.", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
