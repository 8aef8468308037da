package dev.fenceline.bench.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.local.demo.WebhookReceiver;
import dev.fenceline.service.delivery.Event;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends a fleet's requests on a fixed schedule, whatever the server does, and receives the webhooks. A delay runs from
 * when the request was due, so time spent waiting for a connection counts.
 */
public final class Load implements AutoCloseable {
    private static final int CONNECTIONS = 8;
    private static final Duration MAX_WAIT_FOR_WEBHOOKS = Duration.ofMinutes(3);

    /**
     * @param seconds from the first request to the last webhook, so that a ping counts only once it has been evaluated
     * @param delaysMillis of every webhook, shortest first
     */
    public record Outcome(long pings, double seconds, double serverCpuSeconds, List<Double> delaysMillis) {
        public double delayMillis(double quantile) {
            return Math.round(10 * delaysMillis.get((int) Math.ceil(quantile * delaysMillis.size()) - 1)) / 10.0;
        }
    }

    private final Server server;
    private final Fleet fleet;
    private final WebhookReceiver receiver;
    private final ExecutorService connections = Executors.newFixedThreadPool(CONNECTIONS);
    private final Map<Long, Long> dueNanosByPingTime = new ConcurrentHashMap<>();
    private final Map<String, Double> delayMillisByEvent = new ConcurrentHashMap<>();
    private volatile long lastWebhookNanos;
    private long eventsSoFar;

    public Load(Server server, Fleet fleet) throws IOException {
        this.server = server;
        this.fleet = fleet;
        receiver = new WebhookReceiver(this::receive);
    }

    public WebhookReceiver.Subscription subscription() {
        return receiver.subscription();
    }

    public long eventsSoFar() {
        return eventsSoFar;
    }

    /** Fails unless every ping is accepted, and exactly the expected events come back. */
    public Outcome run(int requests, double pingsPerSecond, int crossingsPerRequest) throws InterruptedException {
        dueNanosByPingTime.clear();
        delayMillisByEvent.clear();
        Duration cpuBefore = server.cpuTime();
        long startNanos = System.nanoTime();
        long events = send(requests, pingsPerSecond, crossingsPerRequest);
        long deadlineNanos = System.nanoTime() + MAX_WAIT_FOR_WEBHOOKS.toNanos();
        while (delayMillisByEvent.size() < events && System.nanoTime() - deadlineNanos < 0) {
            Thread.sleep(10);
        }
        if (delayMillisByEvent.size() != events || receiver.refused() > 0) {
            throw new IllegalStateException("Expected " + events + " events, and got " + delayMillisByEvent.size()
                    + " and " + receiver.refused() + " with a bad signature.");
        }
        return new Outcome(
                (long) requests * Fleet.PINGS_PER_REQUEST,
                (lastWebhookNanos - startNanos) / 1e9,
                server.cpuTime().minus(cpuBefore).toNanos() / 1e9,
                delayMillisByEvent.values().stream().sorted().toList());
    }

    /** Returns, once all pings have been accepted, how many events they must cause. */
    public long send(int requests, double pingsPerSecond, int crossingsPerRequest) {
        List<CompletableFuture<Void>> sent = new ArrayList<>();
        long events = 0;
        long startNanos = System.nanoTime();
        for (int i = 0; i < requests; i++) {
            Fleet.Request request = fleet.next(crossingsPerRequest);
            long dueNanos = startNanos + Math.round(1e9 * i * Fleet.PINGS_PER_REQUEST / pingsPerSecond);
            dueNanosByPingTime.put(request.pingTimeMillis(), dueNanos);
            events += request.events();
            while (System.nanoTime() - dueNanos < 0) {
                LockSupport.parkNanos(dueNanos - System.nanoTime());
            }
            // An asset's ping must not overtake its last one, which would then be late and cause no event.
            CompletableFuture<Void> previousRound = i < fleet.requestsPerRound()
                    ? CompletableFuture.completedFuture(null)
                    : sent.get(i - fleet.requestsPerRound());
            sent.add(CompletableFuture.runAsync(
                    () -> {
                        previousRound.join();
                        post(request);
                    },
                    connections));
        }
        sent.forEach(CompletableFuture::join);
        eventsSoFar += events;
        return events;
    }

    private void post(Fleet.Request request) {
        JsonNode rejected = server.post("/locations", request.body()).path("rejected");
        if (!rejected.isEmpty()) {
            throw new IllegalStateException("A ping was refused: " + rejected.get(0));
        }
    }

    private void receive(Event event) {
        long nowNanos = System.nanoTime();
        Long dueNanos = dueNanosByPingTime.get(Instant.parse(event.occurredAt()).toEpochMilli());
        if (dueNanos != null) {
            lastWebhookNanos = nowNanos;
            delayMillisByEvent.putIfAbsent(event.id(), (nowNanos - dueNanos) / 1e6);
        }
    }

    @Override
    public void close() {
        connections.shutdownNow();
        receiver.close();
    }
}
