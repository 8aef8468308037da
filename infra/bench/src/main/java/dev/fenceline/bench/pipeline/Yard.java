package dev.fenceline.bench.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Server;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.demo.WebhookReceiver;
import dev.fenceline.service.delivery.Event;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A server in a 256 MB heap, with one fence and a subscriber to it. It stops if it runs out of memory. */
final class Yard implements AutoCloseable {
    static final int HEAP_MEGABYTES = 256;

    /** A kilometre from the fence's centre, which is outside it and no jump. */
    private static final double OUTSIDE_LNG = 10.015;

    record Update(String deviceId, double lat, double lng, long ts) {
        static Update of(String asset, boolean inside, long timeMillis) {
            return new Update(asset, 50, inside ? 10 : OUTSIDE_LNG, timeMillis);
        }
    }

    private record Body(List<Update> updates) {}

    private final Server server;
    private final WebhookReceiver receiver;

    Yard(Build build, Consumer<Event> subscriber) throws IOException {
        server = new Server(build, "-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError");
        receiver = new WebhookReceiver(subscriber);
        server.subscribe(receiver.subscription());
    }

    /** @param moreProperties JSON members, each after a comma */
    void createFence(String moreProperties) {
        server.post("/fences", """
                {"type": "Feature", "id": "yard", "geometry": {"type": "Point", "coordinates": [10, 50]},
                 "properties": {"radius_meters": 500%s}}""".formatted(moreProperties).getBytes(UTF_8));
    }

    Server server() {
        return server;
    }

    void send(List<Update> updates) {
        int accepted = server.post("/locations", Json.bytes(new Body(updates)))
                .path("accepted")
                .asInt();
        if (accepted != updates.size()) {
            throw new IllegalStateException("Only " + accepted + " of " + updates.size() + " pings were accepted.");
        }
    }

    double cpuSecondsSince(Duration before) {
        return Figures.round(server.cpuTime().minus(before).toMillis() / 1e3);
    }

    @Override
    public void close() {
        server.close();
        receiver.close();
    }
}
