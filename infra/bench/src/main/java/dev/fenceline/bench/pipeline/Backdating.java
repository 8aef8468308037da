package dev.fenceline.bench.pipeline;

import static dev.fenceline.bench.load.Figures.round;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.bench.load.Build;
import dev.fenceline.engine.EventType;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.local.client.ServiceClient;
import dev.fenceline.local.demo.WebhookReceiver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What it costs to backdate a city's fences over tracks that were loaded without them, while another owner's asset gets
 * its webhooks. The larger size goes first, so that the compilers' work counts against it.
 */
final class Backdating {
    /** The fleet's day is repeated at this interval. */
    private static final long REPEAT_MILLIS = Duration.ofHours(30).toMillis();

    /** @param cpuSeconds until the owner's subscriber has every correction too */
    record Cost(
            int pings,
            int visits,
            int corrections,
            double settledSeconds,
            double cpuSeconds,
            long longestOtherWebhookMillis,
            double machineLoad) {}

    record Result(String benchmark, int heapMegabytes, Cost base, Cost tenTimes, double cpuRatio) {}

    private record Update(String assetId, double lat, double lng, long ts) {}

    private final Bystander bystander;
    private final byte[] fences;
    private final PingTable day;

    private Backdating(Bystander bystander, byte[] fences, PingTable day) {
        this.bystander = bystander;
        this.fences = fences;
        this.day = day;
    }

    static Result run(Build build, Path fences, PingTable day) throws IOException, InterruptedException {
        try (var bystander = new Bystander(build)) {
            bystander.crossAndWait();
            var backdating = new Backdating(bystander, Files.readAllBytes(fences), day);
            Cost tenTimes = backdating.measure("ten-days", 10);
            Cost base = backdating.measure("one-day", 1);
            backdating.requireVisitsAsIfDrawnFirst("one-day");
            return new Result(
                    "backdating", Yard.HEAP_MEGABYTES, base, tenTimes, round(tenTimes.cpuSeconds / base.cpuSeconds));
        }
    }

    private Cost measure(String ownerName, int days) throws IOException, InterruptedException {
        ServiceClient owner = bystander.yard().server().clientOf(ownerName);
        load(owner, days);
        var corrections = new AtomicInteger();
        try (var subscriber = new WebhookReceiver(
                event -> corrections.addAndGet(event.eventType() == EventType.CORRECTION ? 1 : 0))) {
            owner.call("POST", "/subscriptions", Json.bytes(subscriber.subscription()));
            long fromMillis = IntStream.range(0, day.size())
                    .mapToLong(day::timeMillis)
                    .min()
                    .orElseThrow();
            Duration cpuBefore = bystander.yard().server().cpuTime();
            long startNanos = System.nanoTime();
            owner.call("POST", "/fences?effective_from=" + Instant.ofEpochMilli(fromMillis), fences);
            String revisions = "/fences/"
                    + owner.call("GET", "/fences?limit=1").at("/items/0/id").asText() + "/revisions";
            long longestMillis = bystander.crossUntil(
                    () -> owner.call("GET", revisions).at("/items/0/settled").asBoolean());
            double settledSeconds = round((System.nanoTime() - startNanos) / 1e9);
            longestMillis = Math.max(longestMillis, bystander.crossUntil(this::isQueueEmpty));
            double cpuSeconds = bystander.yard().cpuSecondsSince(cpuBefore);
            return new Cost(
                    days * day.size(),
                    visitsOf(owner).size(),
                    corrections.get(),
                    settledSeconds,
                    cpuSeconds,
                    longestMillis,
                    round(ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage()));
        }
    }

    private void requireVisitsAsIfDrawnFirst(String ownerName) throws IOException, InterruptedException {
        ServiceClient drawnFirst = bystander.yard().server().clientOf("drawn-first");
        drawnFirst.call("POST", "/fences", fences);
        load(drawnFirst, 1);
        bystander.crossUntil(() -> drawnFirst.call("GET", "/assets?limit=1000").findValues("settled").stream()
                .allMatch(JsonNode::asBoolean));
        if (!visitsOf(drawnFirst).equals(visitsOf(bystander.yard().server().clientOf(ownerName)))) {
            throw new IllegalStateException("The visits differ from those of fences that were drawn first.");
        }
    }

    /** Returns once the pings have been judged, and their events recorded. */
    private void load(ServiceClient owner, int days) throws InterruptedException {
        for (int number = 0; number < days; number++) {
            long shiftMillis = number * REPEAT_MILLIS;
            for (int from = 0; from < day.size(); from += Limits.PINGS_PER_REQUEST) {
                List<Update> updates = IntStream.range(from, Math.min(from + Limits.PINGS_PER_REQUEST, day.size()))
                        .mapToObj(row -> new Update(
                                day.assetId(day.assetIndex(row)),
                                day.ping(row).lat(),
                                day.ping(row).lon(),
                                day.timeMillis(row) + shiftMillis))
                        .toList();
                owner.call("POST", "/locations", Json.bytes(updates));
            }
        }
        while (count("stream") + count("outboxes") > 0) {
            Thread.sleep(500);
        }
    }

    private boolean isQueueEmpty() {
        return count("(SELECT 1 FROM messages LIMIT 1)") == 0;
    }

    private long count(String table) {
        try {
            return bystander.yard().server().queryNumber("SELECT count(*) FROM " + table);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Set<List<String>> visitsOf(ServiceClient owner) {
        Set<List<String>> visits = new HashSet<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = owner.call("GET", "/visits?limit=1000" + (cursor.isEmpty() ? "" : "&cursor=" + cursor));
            page.path("items")
                    .forEach(visit -> visits.add(Stream.of("asset_id", "fence_id", "arrival", "departure")
                            .map(name -> visit.path(name).asText())
                            .toList()));
            cursor = page.path("next").textValue();
        }
        return visits;
    }
}
