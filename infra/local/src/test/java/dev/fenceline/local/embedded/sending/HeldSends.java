package dev.fenceline.local.embedded.sending;

import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.delivery.Sending;
import dev.fenceline.service.delivery.Sending.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The real scheduler, stepped by the test, with senders that hang until the test gives their result. */
public final class HeldSends {
    public record Send(String body, CompletableFuture<Outcome> outcome, HeldSends sends) {
        /** Returns once the message has been settled. */
        public void end(SendResult.Action action, long delayMillis) {
            answer(Outcome.of(new SendResult(action, delayMillis)));
            sends.scheduler.settler().settleAll();
        }

        /** Returns once the settler has it. */
        void answer(Outcome given) {
            sends.running.incrementAndGet();
            outcome.complete(given);
            sends.awaitRest();
        }
    }

    final SendScheduler scheduler;
    final List<Delivery> recorded = new ArrayList<>();
    private final List<Send> all = new CopyOnWriteArrayList<>();

    /** The threads that have neither ended nor hung. */
    private final AtomicInteger running = new AtomicInteger();

    private int reported;

    public HeldSends(SqliteStore store) {
        scheduler = new SendScheduler(
                store.queue(),
                bodies -> bodies.stream()
                        .<Sending>map(body -> restMillis -> hang(body))
                        .toList(),
                this::record,
                this::start,
                store.backend().clock(),
                store.backend().telemetry());
        scheduler.onNews(() -> {});
    }

    /** Starts all that may start now, and returns those that have started since the last call. */
    public List<Send> schedule() {
        long sleepMillis;
        do {
            sleepMillis = scheduler.run();
            awaitRest();
        } while (sleepMillis == 0);
        List<Send> started = List.copyOf(all).subList(reported, all.size());
        reported += started.size();
        return started;
    }

    void endAll() {
        scheduler.stop();
        all.forEach(send -> send.outcome.complete(Outcome.of(SendResult.retryAfter(0))));
    }

    private List<SendResult> record(List<Delivery> delivered) {
        recorded.addAll(delivered);
        return Collections.nCopies(delivered.size(), SendResult.DELETE);
    }

    private void start(Runnable sending) {
        running.incrementAndGet();
        new Thread(() -> {
                    sending.run();
                    running.decrementAndGet();
                })
                .start();
    }

    private Outcome hang(String body) {
        var send = new Send(body, new CompletableFuture<>(), this);
        all.add(send);
        running.decrementAndGet();
        return send.outcome.join();
    }

    private void awaitRest() {
        while (running.get() > 0) {
            LockSupport.parkNanos(50_000);
        }
    }
}
