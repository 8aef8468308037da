package dev.fenceline.bench.pipeline;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Fleet;
import dev.fenceline.bench.load.Load;
import dev.fenceline.bench.load.Server;
import dev.fenceline.bench.load.Trip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A server that has the fences, one subscriber to every event, and a state for each asset of a fleet, and is warm. */
final class Rig implements AutoCloseable {
    enum Traffic {
        BATCHES(100, 8, 100, 0),
        SINGLE_PINGS(1, 1_000, 100, 0),
        EVENTS(100, 8, 2, 0),
        SLOW_SUBSCRIBER(100, 8, 2, 100);

        private final int pingsPerRequest;
        private final int connections;
        private final int pingsPerCrossing;
        private final Duration answerTime;

        Traffic(int pingsPerRequest, int connections, int pingsPerCrossing, int answerMillis) {
            this.pingsPerRequest = pingsPerRequest;
            this.connections = connections;
            this.pingsPerCrossing = pingsPerCrossing;
            this.answerTime = Duration.ofMillis(answerMillis);
        }
    }

    /** @param time how long each figure is measured for, and how long the compilers of both processes get before that */
    record Plan(Path fences, List<Trip> trips, Duration time) {}

    private final Plan plan;
    private final Traffic traffic;
    private final Server server;
    private final Load load;

    Rig(Build build, Plan plan, Traffic traffic, int assets) throws IOException, InterruptedException {
        this.plan = plan;
        this.traffic = traffic;
        server = new Server(build);
        load = new Load(
                server,
                new Fleet("bus", assets, traffic.pingsPerRequest, plan.trips),
                traffic.connections,
                traffic.answerTime);
        server.post("/fences", Files.readAllBytes(plan.fences));
        server.subscribe(load.subscription());
        load.introduce();
        atFullSpeed();
    }

    Load.Outcome atFullSpeed() throws InterruptedException {
        return load.atFullSpeed(plan.time, traffic.pingsPerCrossing);
    }

    Load.Outcome atRate(long pingsPerSecond) throws InterruptedException {
        return load.atRate(pingsPerSecond, plan.time, traffic.pingsPerCrossing);
    }

    /** The number of events, each with its delivery. */
    long history() {
        return load.eventsSoFar();
    }

    void growHistoryTo(long events) throws InterruptedException {
        while (history() < events) {
            load.atFullSpeed(Duration.ofSeconds(2), 1);
        }
    }

    long storedBytes() throws IOException, InterruptedException {
        return server.storedBytes();
    }

    @Override
    public void close() {
        server.close();
        load.close();
    }
}
