package dev.fenceline.local.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.client.ServiceClient;
import dev.fenceline.local.client.ServiceFailure;
import dev.fenceline.service.delivery.Event;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Plays the town to a running server, as any client would, and prints the webhooks that come back. */
final class Demo {
    private static final int PINGS_PER_SECOND = 2;
    private static final int FIRST_REMARK_SECONDS = 7;
    private static final int REMARK_INTERVAL_SECONDS = 60;

    private static final int MENDING_SECONDS = 32;

    private record Ping(String deviceId, double lat, double lng, long ts) {}

    private record ShareRequest(String scope, String assetId, String fenceId, String expiresAt) {}

    private record Updates(List<Ping> updates) {}

    private final ServiceClient client;
    private final AtomicInteger parkedEvents = new AtomicInteger();
    /** What the van in the tunnel has yet to send, newest first, as many trackers do. */
    private final Deque<Ping> backlog = new ArrayDeque<>();

    private final URI server;
    private final String key;
    private final PrintWriter out;
    private final PrintWriter err;

    Demo(URI server, String key, PrintWriter out, PrintWriter err) {
        this.client = new ServiceClient(server, key);
        this.server = server;
        this.key = key;
        this.out = out;
        this.err = err;
    }

    void run(long seconds) throws IOException, InterruptedException {
        try (var receiver = new WebhookReceiver(this::print)) {
            post("/fences", Town.FENCES);
            post("/subscriptions", receiver.subscription());
            out.println("Watch it on the map: " + server + "/#key=" + key);
            out.println("Follow an order as its customer: " + server + "/track#" + shareOrder());
            err.println(Town.VEHICLES.size() + " vehicles are on the road among "
                    + Town.FENCES.features().size() + " fences. Each line below is a webhook. Ctrl-C ends the demo.");
            drive(seconds);
            if (receiver.refused() > 0) {
                throw new IOException(receiver.refused() + " webhooks had a bad signature.");
            }
        }
    }

    private String shareOrder() throws InterruptedException {
        var request = new ShareRequest(
                "share",
                Town.COURIER.id(),
                Town.ORDER_ID,
                Instant.now().plus(Duration.ofDays(1)).toString());
        return unlessStopped(() -> client.call("POST", "/keys", Json.bytes(request)))
                .path("key")
                .asText();
    }

    private void drive(long seconds) throws InterruptedException {
        int lineCrossings = 0;
        boolean wasEast = Town.isEastOfMarketLine(Town.PARKED.at(0));
        long startNanos = System.nanoTime();
        Instant start = Instant.now();
        for (long tick = 0; tick / PINGS_PER_SECOND < seconds; tick++) {
            double elapsedSeconds = (double) tick / PINGS_PER_SECOND;
            Thread.sleep(Math.max(0, Math.round(elapsedSeconds * 1e3 - (System.nanoTime() - startNanos) / 1e6)));
            report(elapsedSeconds);
            boolean isEast = Town.isEastOfMarketLine(Town.PARKED.at(elapsedSeconds));
            lineCrossings += isEast == wasEast ? 0 : 1;
            wasEast = isEast;
            if (tick == MENDING_SECONDS * PINGS_PER_SECOND) {
                mendCarWash(start);
            }
            if (tick % (REMARK_INTERVAL_SECONDS * PINGS_PER_SECOND) == FIRST_REMARK_SECONDS * PINGS_PER_SECOND) {
                remark(String.format(
                        Locale.ROOT,
                        "%s is parked on the line of %s: its GPS has crossed it %d times, with %d events",
                        Town.PARKED.id(),
                        Town.MARKET,
                        lineCrossings,
                        parkedEvents.get()));
            }
        }
    }

    private void report(double elapsedSeconds) throws InterruptedException {
        long nowMillis = System.currentTimeMillis();
        List<Ping> heard = new ArrayList<>();
        boolean wasInTunnel = !backlog.isEmpty();
        boolean isInTunnel = Town.isInTunnel(Town.TUNNELLER.at(elapsedSeconds));
        for (Vehicle vehicle : Town.VEHICLES) {
            Spot spot = vehicle.at(elapsedSeconds);
            var ping = new Ping(vehicle.id(), spot.lat(), spot.lon(), nowMillis);
            if (isInTunnel && vehicle.equals(Town.TUNNELLER)) {
                backlog.addFirst(ping);
            } else {
                heard.add(ping);
            }
        }
        post("/locations", new Updates(heard));
        if (isInTunnel && !wasInTunnel) {
            remark(Town.TUNNELLER.id() + " drives into a tunnel, and its pings stop");
        } else if (wasInTunnel && !isInTunnel && isSeenBeyondTunnel()) {
            sendBacklog();
        }
    }

    /** The backlog waits for this, so that its pings are late however busy the machine is. */
    private boolean isSeenBeyondTunnel() throws InterruptedException {
        JsonNode van = unlessStopped(() -> client.call("GET", "/assets/" + Town.TUNNELLER.id()));
        return Instant.parse(van.at("/position/ts").asText()).toEpochMilli()
                > backlog.getFirst().ts();
    }

    private void sendBacklog() throws InterruptedException {
        remark(Town.TUNNELLER.id() + " is out, and sends the " + backlog.size() + " pings that it kept, newest first");
        post("/locations", new Updates(List.copyOf(backlog)));
        backlog.clear();
    }

    private void mendCarWash(Instant start) throws InterruptedException {
        remark(Town.CAR_WASH.properties().name() + " was drawn a block too far south: it is moved, as of the start");
        post("/fences?effective_from=" + start.truncatedTo(ChronoUnit.SECONDS), Town.CAR_WASH);
    }

    private void print(Event event) {
        if (event.assetId().equals(Town.PARKED.id())) {
            parkedEvents.incrementAndGet();
        }
        out.println(EventLine.of(event, ZoneId.systemDefault()));
        if (event.eventType() == EventType.CORRECTION) {
            remark("see that visit in its day: " + server + "/#/day?asset=" + event.assetId() + "&key=" + key);
        }
    }

    private void remark(String text) {
        err.println("          (" + text + ")");
    }

    private void post(String path, Object body) throws InterruptedException {
        unlessStopped(() -> client.call("POST", path, Json.bytes(body)));
    }

    private static JsonNode unlessStopped(Supplier<JsonNode> request) throws InterruptedException {
        try {
            return request.get();
        } catch (ServiceFailure failure) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw failure;
        }
    }
}
