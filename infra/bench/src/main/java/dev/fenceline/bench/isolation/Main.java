package dev.fenceline.bench.isolation;

import static dev.fenceline.bench.load.Figures.round;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Fleet;
import dev.fenceline.bench.load.Load;
import dev.fenceline.bench.load.Server;
import dev.fenceline.bench.load.Trip;
import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Times a healthy subscriber while 10,000 other assets enter another fence: first with no subscriber to that fence, and
 * then with one that hangs. The window starts with the first hanging send, and takes in the timeouts and two rounds of
 * retries of the backlog.
 */
public final class Main {
    private static final int OTHER_ASSETS = 10_000;
    private static final int OTHER_PINGS_PER_SECOND = 2_000;
    private static final int PINGS_PER_SECOND = 5_000;
    private static final int PINGS_PER_REQUEST = 100;
    private static final int CONNECTIONS = 8;
    private static final int WINDOW_SECONDS = 40;
    private static final LonLat YARD = new LonLat(10, 50);
    private static final LonLat PORT = new LonLat(11, 50);

    /** Near enough to the yard that no move is a jump. */
    private static final LonLat ROAD = new LonLat(10.015, 50);

    private record Circle(String id, String type, double centerLat, double centerLng, int radiusMeters) {}

    private record Subscription(
            String callbackUrl, @Nullable String secret, String fenceId) {}

    private record Delays(int webhooks, double p50Millis, double p99Millis, double maxMillis) {}

    private record Result(
            String benchmark, int hungRequests, Delays usual, Delays besideHanging, double p50Ratio, double p99Ratio) {}

    private Main() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        var fleet = new Fleet("van", 2_000, PINGS_PER_REQUEST, tripsTo(YARD));
        try (var hanging = new HangingSubscriber();
                var server = new Server(Build.CHECKOUT);
                var healthy = new Load(server, fleet, CONNECTIONS)) {
            server.post("/fences", Json.bytes(new Circle("yard", "circle", YARD.lat(), YARD.lon(), 500)));
            server.post("/fences", Json.bytes(new Circle("port", "circle", PORT.lat(), PORT.lon(), 500)));
            server.subscribe(new Subscription(
                    healthy.subscription().callbackUrl(), healthy.subscription().secret(), "yard"));
            System.err.println("Warming up.");
            healthy.atRate(10_000, Duration.ofSeconds(20), 10);

            Delays usual = measure(server, healthy, "ship");
            server.subscribe(new Subscription(hanging.url(), null, "port"));
            Delays beside = measure(server, healthy, "barge");

            if (hanging.requests() == 0) {
                throw new IllegalStateException("The hanging subscriber was never dialled.");
            }
            Figures.print(new Result(
                    "isolation",
                    hanging.requests(),
                    usual,
                    beside,
                    round(beside.p50Millis / usual.p50Millis),
                    round(beside.p99Millis / usual.p99Millis)));
        }
    }

    private static Delays measure(Server server, Load healthy, String otherFleet)
            throws IOException, InterruptedException {
        System.err.println("Measuring for " + WINDOW_SECONDS + " s.");
        var others = new Fleet(otherFleet, OTHER_ASSETS, PINGS_PER_REQUEST, tripsTo(PORT));
        try (var load = new Load(server, others, CONNECTIONS)) {
            CompletableFuture<Void> entering =
                    CompletableFuture.runAsync(() -> load.introduceUnheard(OTHER_PINGS_PER_SECOND));
            Load.Outcome outcome =
                    healthy.atRate(PINGS_PER_SECOND, Duration.ofSeconds(WINDOW_SECONDS), PINGS_PER_REQUEST);
            entering.join();
            return new Delays(
                    outcome.delaysMillis().size(),
                    outcome.delayMillis(0.5),
                    outcome.delayMillis(0.99),
                    outcome.delayMillis(1));
        }
    }

    private static List<Trip> tripsTo(LonLat fence) {
        return List.of(new Trip(List.of(fence), List.of(ROAD), 1, 1));
    }
}
