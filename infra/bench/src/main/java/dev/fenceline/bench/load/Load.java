package dev.fenceline.bench.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fenceline.local.demo.WebhookReceiver;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends a fleet's requests, and receives the webhooks. A run fails unless exactly the expected events come back. */
public final class Load implements AutoCloseable {
    /** In a run at full speed, a request waits while so many webhooks are still to come. */
    private static final int MAX_EVENTS_UNDER_WAY = 400;

    private static final Duration MAX_WAIT_FOR_WEBHOOKS = Duration.ofMinutes(3);

    /**
     * @param seconds from the first request to the last webhook, so that a ping counts only once it has been evaluated
     * @param delaysMillis of every webhook, shortest first
     */
    public record Outcome(long pings, double seconds, double serverCpuSeconds, List<Double> delaysMillis) {
        public double delayMillis(double quantile) {
            return Math.round(10 * delaysMillis.get((int) Math.ceil(quantile * delaysMillis.size()) - 1)) / 10.0;
        }

        public long pingsPerSecond() {
            return Math.round(pings / seconds);
        }

        public double cpuMicrosPerPing() {
            return Figures.round(1e6 * serverCpuSeconds / pings);
        }
    }

    private final Server server;
    private final Fleet fleet;
    private final int connections;
    private final Receiver receiver;
    private final ExecutorService threads;
    private long eventsSoFar;
    private volatile Run run;

    public Load(Server server, Fleet fleet, int connections) throws IOException {
        this(server, fleet, connections, Duration.ZERO);
    }

    /** @param answerTime how long the subscriber takes over each webhook, however many it has */
    public Load(Server server, Fleet fleet, int connections, Duration answerTime) throws IOException {
        this.server = server;
        this.fleet = fleet;
        this.connections = connections;
        run = new Run(0, 0, 0, 0);
        threads = Executors.newFixedThreadPool(connections);
        receiver = new Receiver(webhook -> run.receive(webhook), answerTime);
    }

    public WebhookReceiver.Subscription subscription() {
        return receiver.subscription();
    }

    public long eventsSoFar() {
        return eventsSoFar;
    }

    /** Sends on a fixed schedule, whatever the server does. A delay runs from when its request was due. */
    public Outcome atRate(long pingsPerSecond, Duration time, int pingsPerCrossing) throws InterruptedException {
        return measure(new Run(pingsPerSecond * time.toSeconds(), Long.MAX_VALUE, pingsPerSecond, pingsPerCrossing));
    }

    /** Sends as fast as the webhooks come back, so that every stage has work and none falls behind. */
    public Outcome atFullSpeed(Duration time, int pingsPerCrossing) throws InterruptedException {
        return measure(new Run(Long.MAX_VALUE, time.toNanos(), 0, pingsPerCrossing));
    }

    /** Sends each asset's first ping. */
    public void introduce() throws InterruptedException {
        measure(new Run(fleet.assets(), Long.MAX_VALUE, 0, 0));
    }

    /** The same on a schedule, for a fleet whose webhooks do not come here. */
    public void introduceUnheard(long pingsPerSecond) {
        new Run(fleet.assets(), Long.MAX_VALUE, pingsPerSecond, 0).send();
    }

    private Outcome measure(Run next) throws InterruptedException {
        run = next;
        Duration cpuBefore = server.cpuTime();
        next.send();
        long deadlineNanos = System.nanoTime() + MAX_WAIT_FOR_WEBHOOKS.toNanos();
        while (next.delayMillisByEvent.size() < next.events && System.nanoTime() - deadlineNanos < 0) {
            Thread.sleep(10);
        }
        if (next.delayMillisByEvent.size() != next.events || receiver.refused() > 0) {
            throw new IllegalStateException("Expected " + next.events + " events, and got "
                    + next.delayMillisByEvent.size() + " and " + receiver.refused() + " with a bad signature.");
        }
        eventsSoFar += next.events;
        return new Outcome(
                next.pings,
                (next.lastWebhookNanos - next.startNanos) / 1e9,
                server.cpuTime().minus(cpuBefore).toNanos() / 1e9,
                next.delayMillisByEvent.values().stream().sorted().toList());
    }

    @Override
    public void close() {
        threads.shutdownNow();
        receiver.close();
    }

    /** One stretch of load. Each connection takes the fleet's next request as soon as it has its last one's answer. */
    private final class Run {
        private record Turn(
                Fleet.Request request,
                long dueNanos,
                CompletableFuture<Boolean> roundBefore,
                CompletableFuture<Boolean> accepted) {}

        private final long maxPings;
        private final long maxNanos;
        private final long pingsPerSecond;
        private final int pingsPerCrossing;
        private final long startNanos = System.nanoTime();
        private final Queue<CompletableFuture<Boolean>> lastRound = new ArrayDeque<>();
        private final Semaphore room = new Semaphore(MAX_EVENTS_UNDER_WAY);
        private final Map<Long, Long> dueNanosByPingTime = new ConcurrentHashMap<>();
        private final Map<String, Double> delayMillisByEvent = new ConcurrentHashMap<>();
        private volatile long lastWebhookNanos;
        private volatile boolean failed;
        private long pings;
        private long events;

        /** @param pingsPerSecond 0 for full speed */
        Run(long maxPings, long maxNanos, long pingsPerSecond, int pingsPerCrossing) {
            this.maxPings = maxPings;
            this.maxNanos = maxNanos;
            this.pingsPerSecond = pingsPerSecond;
            this.pingsPerCrossing = pingsPerCrossing;
        }

        void send() {
            IntStream.range(0, connections)
                    .mapToObj(n -> CompletableFuture.runAsync(this::sendOnOneConnection, threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        void receive(Receiver.Webhook webhook) {
            long nowNanos = System.nanoTime();
            Long dueNanos =
                    dueNanosByPingTime.get(Instant.parse(webhook.occurredAt()).toEpochMilli());
            if (dueNanos != null) {
                lastWebhookNanos = nowNanos;
                if (delayMillisByEvent.putIfAbsent(webhook.eventId(), (nowNanos - dueNanos) / 1e6) == null) {
                    room.release();
                }
            }
        }

        private void sendOnOneConnection() {
            try (Connection connection = server.connect()) {
                for (Turn turn = nextTurn(); turn != null; turn = nextTurn()) {
                    try {
                        while (System.nanoTime() - turn.dueNanos < 0) {
                            LockSupport.parkNanos(turn.dueNanos - System.nanoTime());
                        }
                        // An asset's ping must not overtake its last one, which would then be late.
                        turn.roundBefore.join();
                        connection.post(turn.request.body(), fleet.pingsPerRequest());
                    } finally {
                        turn.accepted.complete(true);
                    }
                }
            } catch (IOException | InterruptedException e) {
                stop();
                throw new IllegalStateException(e.getMessage(), e);
            }
        }

        private void stop() {
            failed = true;
            room.release(Integer.MAX_VALUE / (2 * connections));
        }

        private synchronized @Nullable Turn nextTurn() throws InterruptedException {
            if (failed || pings >= maxPings || System.nanoTime() - startNanos > maxNanos) {
                return null;
            }
            Fleet.Request request = fleet.next(pingsPerCrossing);
            int needed = pingsPerSecond > 0 ? 0 : request.events();
            if (!room.tryAcquire(needed, MAX_WAIT_FOR_WEBHOOKS.toMillis(), MILLISECONDS)) {
                throw new InterruptedException("The webhooks stopped coming.");
            }
            long dueNanos =
                    pingsPerSecond > 0 ? startNanos + Math.round(1e9 * pings / pingsPerSecond) : System.nanoTime();
            if (request.events() > 0) {
                dueNanosByPingTime.put(request.pingTimeMillis(), dueNanos);
            }
            var accepted = new CompletableFuture<Boolean>();
            lastRound.add(accepted);
            CompletableFuture<Boolean> roundBefore =
                    pings < fleet.assets() ? CompletableFuture.completedFuture(true) : lastRound.remove();
            pings += fleet.pingsPerRequest();
            events += request.events();
            return new Turn(request, dueNanos, roundBefore, accepted);
        }
    }
}
