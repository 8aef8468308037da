package dev.fenceline.bench.pipeline;

import static dev.fenceline.bench.load.Figures.round;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.pipeline.Yard.Update;
import dev.fenceline.formats.value.Limits;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * What late pings cost, from the first of them until the visits are right, while another asset crosses the fence four
 * times a second. The larger size goes first, so that the compilers' work counts against it.
 */
final class LatePings {
    private static final int BACKLOG_REQUESTS = 1_000;
    private static final int STAY_PINGS = 260_000;
    private static final int PINGS_PER_VISIT = 10;
    private static final long FIRST_PING_MILLIS = 1_750_000_000_000L;

    /** @param seconds includes the time for which the service waits for more late pings */
    record Cost(int pings, double seconds, double cpuSeconds, long longestOtherWebhookMillis) {}

    record Result(String benchmark, int heapMegabytes, Cost base, Cost tenTimes, double cpuRatio) {
        Result(String benchmark, Cost tenTimes, Cost base) {
            this(benchmark, Yard.HEAP_MEGABYTES, base, tenTimes, round(tenTimes.cpuSeconds / base.cpuSeconds));
        }
    }

    private final Bystander bystander;
    private final Yard yard;

    private LatePings(Bystander bystander) {
        this.bystander = bystander;
        yard = bystander.yard();
    }

    static void run(Build build) throws IOException, InterruptedException {
        try (var bystander = new Bystander(build)) {
            var late = new LatePings(bystander);
            bystander.crossAndWait();
            Figures.print(new Result(
                    "backlog, newest first", late.backlog(10 * BACKLOG_REQUESTS), late.backlog(BACKLOG_REQUESTS)));
            Figures.print(new Result("late ping in a stay", late.stay(10 * STAY_PINGS), late.stay(STAY_PINGS)));
        }
    }

    /** The asset is inside for ten pings, then outside for ten. */
    private Cost backlog(int requests) throws InterruptedException {
        String asset = "backlog-" + requests;
        List<Long> arrivals = IntStream.range(0, requests / (2 * PINGS_PER_VISIT))
                .mapToObj(visit -> timeOf(2 * PINGS_PER_VISIT * visit))
                .toList();
        return measure(asset, requests, arrivals, () -> {
            for (int n = requests - 1; n >= 0; n--) {
                yard.send(List.of(Update.of(asset, n / PINGS_PER_VISIT % 2 == 0, timeOf(n))));
            }
        });
    }

    /** The late ping splits the stay near its start, which changes its arrival right up to the present. */
    private Cost stay(int pings) throws InterruptedException {
        String asset = "stay-" + pings;
        for (int from = 0; from < pings; from += Limits.PINGS_PER_REQUEST) {
            yard.send(IntStream.range(from, from + Limits.PINGS_PER_REQUEST)
                    .mapToObj(n -> Update.of(asset, true, timeOf(n)))
                    .toList());
        }
        // One owner's pings are judged in order, so the stay has been by then.
        bystander.crossAndWait();
        int split = pings / 100;
        return measure(
                asset,
                pings,
                List.of(timeOf(0), timeOf(split + 1)),
                () -> yard.send(List.of(Update.of(asset, false, timeOf(split) + 500))));
    }

    private Cost measure(String asset, int pings, List<Long> arrivals, Runnable send) throws InterruptedException {
        Duration cpuBefore = yard.server().cpuTime();
        long startNanos = System.nanoTime();
        CompletableFuture<Void> sent = CompletableFuture.runAsync(send);
        long longestMillis = bystander.crossUntil(
                () -> sent.isCompletedExceptionally() || (sent.isDone() && isSettled(asset, arrivals)));
        sent.join();
        return new Cost(
                pings, round((System.nanoTime() - startNanos) / 1e9), yard.cpuSecondsSince(cpuBefore), longestMillis);
    }

    private boolean isSettled(String asset, List<Long> arrivals) {
        if (!yard.server().get("/assets/" + asset).path("settled").asBoolean()) {
            return false;
        }
        List<Long> found = new ArrayList<>();
        yard.server()
                .get("/visits?limit=1000&asset_id=" + asset)
                .path("items")
                .forEach(visit ->
                        found.add(Instant.parse(visit.path("arrival").asText()).toEpochMilli()));
        return found.equals(arrivals);
    }

    private static long timeOf(int ping) {
        return FIRST_PING_MILLIS + 1_000L * ping;
    }
}
