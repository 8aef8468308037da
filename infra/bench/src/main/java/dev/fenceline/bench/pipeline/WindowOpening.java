package dev.fenceline.bench.pipeline;

import static dev.fenceline.bench.load.Figures.round;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.pipeline.Yard.Update;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.delivery.Event;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/** Many assets are parked in a fence when its active time begins. Fails unless each enters then, once. */
final class WindowOpening {
    private static final int PARKED_PER_LEAD_TIME = 100_000;
    private static final Duration MAX_SILENCE = Duration.ofMinutes(3);

    /** Longer than a sweep takes to come round, so that a second event for an asset would be seen. */
    private static final Duration WAIT_FOR_REPEATS = Duration.ofSeconds(3);

    /** @param seconds from the opening to the last webhook */
    record Cost(int assets, double seconds, double cpuSeconds) {}

    record Result(String benchmark, int heapMegabytes, Cost base, Cost tenTimes, double cpuRatio) {}

    private final Map<String, String> eventIdByAsset = new ConcurrentHashMap<>();
    private final Queue<Event> wrong = new ConcurrentLinkedQueue<>();
    private volatile Instant opening = Instant.MAX;
    private volatile long lastWebhookMillis;

    private WindowOpening() {}

    /** @param leadTime how long 100,000 assets have to park */
    static Result run(Build build, int assets, Duration leadTime) throws IOException, InterruptedException {
        Cost base = new WindowOpening().measure(build, assets / 10, leadTime);
        Cost tenTimes = new WindowOpening().measure(build, assets, leadTime);
        return new Result(
                "window opening", Yard.HEAP_MEGABYTES, base, tenTimes, round(tenTimes.cpuSeconds / base.cpuSeconds));
    }

    private Cost measure(Build build, int assets, Duration leadTime) throws IOException, InterruptedException {
        try (var yard = new Yard(build, this::receive)) {
            long leadMillis = leadTime.toMillis() * Math.max(assets, PARKED_PER_LEAD_TIME / 2) / PARKED_PER_LEAD_TIME;
            long openingMillis = System.currentTimeMillis() + leadMillis;
            opening = Instant.ofEpochMilli(openingMillis);
            lastWebhookMillis = openingMillis;
            yard.createFence(", \"active_from\": \"" + opening + "\"");
            park(yard, assets);
            if (System.currentTimeMillis() > openingMillis) {
                throw new IllegalStateException("The window opened before all had parked. Raise --seconds.");
            }
            Thread.sleep(openingMillis - System.currentTimeMillis());
            Duration cpuBefore = yard.server().cpuTime();
            while (eventIdByAsset.size() < assets
                    && System.currentTimeMillis() - lastWebhookMillis < MAX_SILENCE.toMillis()) {
                Thread.sleep(100);
            }
            var cost = new Cost(assets, (lastWebhookMillis - openingMillis) / 1e3, yard.cpuSecondsSince(cpuBefore));
            Thread.sleep(WAIT_FOR_REPEATS.toMillis());
            if (eventIdByAsset.size() != assets || !wrong.isEmpty()) {
                throw new IllegalStateException(eventIdByAsset.size() + " of " + assets + " assets entered, and "
                        + wrong.size() + " events were wrong: " + wrong.peek());
            }
            return cost;
        }
    }

    private static void park(Yard yard, int assets) {
        for (int from = 0; from < assets; from += Limits.PINGS_PER_REQUEST) {
            long nowMillis = System.currentTimeMillis();
            yard.send(IntStream.range(from, Math.min(assets, from + Limits.PINGS_PER_REQUEST))
                    .mapToObj(n -> Update.of("van-" + n, true, nowMillis))
                    .toList());
        }
    }

    private void receive(Event event) {
        String earlierId = eventIdByAsset.putIfAbsent(event.assetId(), event.id());
        if ((earlierId != null && !earlierId.equals(event.id()))
                || !event.action().equals("geofence_enter")
                || !Instant.parse(event.occurredAt()).equals(opening)) {
            wrong.add(event);
        }
        lastWebhookMillis = System.currentTimeMillis();
    }
}
