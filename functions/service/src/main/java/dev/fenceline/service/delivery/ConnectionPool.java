package dev.fenceline.service.delivery;

import dev.fenceline.service.delivery.WebhookConnection.Origin;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps connections for their next request, and closes each that has run out of time, in use or not. Thread-safe. */
final class ConnectionPool implements AutoCloseable {
    private static final int MAX_IDLE = 1_024;
    private static final long WATCH_MILLIS = 100;

    /** So that a change of a name's addresses takes effect. */
    private static final long MAX_AGE_NANOS = Duration.ofMinutes(1).toNanos();

    /** A server may limit its idle connections, and close those in use instead, so a burst's are not kept for long. */
    private static final int MANY_IDLE = 32;

    private static final long MAX_WAIT_AMONG_MANY_NANOS = Duration.ofMillis(500).toNanos();

    private final Set<WebhookConnection> inUse = new HashSet<>();

    /** The last to be given back is taken first, so that a quiet subscriber's spare ones lapse. */
    private final Map<Origin, Deque<WebhookConnection>> idle = new HashMap<>();

    private final ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor(task -> {
        var thread = new Thread(task, "webhook-deadlines");
        thread.setDaemon(true);
        return thread;
    });
    private int idleCount;

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the pool is closed.
    ConnectionPool() {
        watch.scheduleWithFixedDelay(this::closeOverdue, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
    }

    /**
     * It is yet to be connected.
     *
     * @throws SocketException once the pool is closed, since nothing would then keep the deadline
     */
    WebhookConnection takeNew(long deadlineNanos) throws SocketException {
        var connection = new WebhookConnection(deadlineNanos);
        synchronized (this) {
            if (watch.isShutdown()) {
                throw new SocketException("The client is closed.");
            }
            inUse.add(connection);
        }
        return connection;
    }

    synchronized @Nullable WebhookConnection takeIdle(Origin origin, long deadlineNanos) {
        Deque<WebhookConnection> waiting = idle.get(origin);
        // A process that was frozen has not been watching.
        if (waiting == null || waiting.isEmpty() || isOverdue(waiting.getLast())) {
            return null;
        }
        WebhookConnection connection = waiting.removeLast();
        idleCount--;
        connection.closeAt(deadlineNanos);
        inUse.add(connection);
        return connection;
    }

    void giveBack(Origin origin, WebhookConnection connection) {
        if (!keeps(origin, connection)) {
            connection.close();
        }
    }

    private synchronized boolean keeps(Origin origin, WebhookConnection connection) {
        if (!inUse.remove(connection) || !connection.isReusable() || idleCount >= MAX_IDLE) {
            return false;
        }
        Deque<WebhookConnection> waiting = idle.computeIfAbsent(origin, key -> new ArrayDeque<>());
        long nowNanos = System.nanoTime();
        long leftNanos = connection.openedAtNanos() + MAX_AGE_NANOS - nowNanos;
        if (leftNanos <= 0) {
            return false;
        }
        connection.closeAt(
                nowNanos + (waiting.size() < MANY_IDLE ? leftNanos : Math.min(leftNanos, MAX_WAIT_AMONG_MANY_NANOS)));
        waiting.addLast(connection);
        idleCount++;
        return true;
    }

    private void closeOverdue() {
        try {
            takeOut(ConnectionPool::isOverdue).forEach(WebhookConnection::close);
        } catch (OutOfMemoryError ignored) {
            // The watch would end for good, and with it every deadline.
        }
    }

    private synchronized List<WebhookConnection> takeOut(Predicate<WebhookConnection> isDue) {
        List<WebhookConnection> due = new ArrayList<>();
        inUse.removeIf(each -> isDue.test(each) && due.add(each));
        idle.values().forEach(waiting -> waiting.removeIf(each -> isDue.test(each) && due.add(each)));
        idle.values().removeIf(Deque::isEmpty);
        idleCount = idle.values().stream().mapToInt(Deque::size).sum();
        return due;
    }

    private static boolean isOverdue(WebhookConnection connection) {
        return System.nanoTime() - connection.closeAtNanos() >= 0;
    }

    @Override
    public void close() {
        watch.shutdownNow();
        takeOut(each -> true).forEach(WebhookConnection::close);
    }
}
