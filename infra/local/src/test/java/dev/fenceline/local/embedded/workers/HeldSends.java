package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.delivery.SendResult;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** The real scheduler, stepped by the test, with senders that hang until the test gives their result. */
final class HeldSends {
    record Send(String body, CompletableFuture<SendResult> result, Thread thread, SqliteStore store) {
        /** Returns once the message has been settled. */
        void end(SendResult.Action action, long delayMillis) {
            result.complete(new SendResult(action, delayMillis));
            Interruptible.call(() -> {
                thread.join();
                return thread;
            });
            // Writes are committed in order.
            store.backend().blobs().delete("nothing");
        }
    }

    private interface Interruptible<T> {
        T run() throws InterruptedException;

        static <T> T call(Interruptible<T> work) {
            try {
                return work.run();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private final BlockingQueue<Send> arrivals = new LinkedBlockingQueue<>();
    private final List<Send> all = new ArrayList<>();
    private final SqliteStore store;
    private final SendScheduler scheduler;

    HeldSends(SqliteStore store) {
        this.store = store;
        scheduler = new SendScheduler(
                store.queue(),
                this::hang,
                this::start,
                store.backend().clock(),
                store.backend().telemetry());
        scheduler.onNews(() -> {});
    }

    /** Starts all that may start now, and returns those. */
    List<Send> schedule() {
        int before = all.size();
        long sleepMillis;
        do {
            sleepMillis = scheduler.run();
        } while (sleepMillis == 0);
        return List.copyOf(all.subList(before, all.size()));
    }

    void endAll() {
        all.forEach(send -> send.result.complete(SendResult.retryAfter(0)));
        all.forEach(send -> send.end(SendResult.Action.RETRY, 0));
    }

    private void start(Runnable send) {
        new Thread(send).start();
        all.add(Interruptible.call(arrivals::take));
    }

    private SendResult hang(String body) {
        var send = new Send(body, new CompletableFuture<>(), Thread.currentThread(), store);
        arrivals.add(send);
        return send.result.join();
    }
}
