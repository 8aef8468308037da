package dev.fenceline.bench.cost;

import static dev.fenceline.bench.cost.Vehicle.PINGS_PER_CROSSING;
import static dev.fenceline.bench.cost.Vehicle.PING_INTERVAL_SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.Subscriber;
import dev.fenceline.bench.stack.Customer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Sends pings through the metered handlers. The emulator is too slow for a whole fleet over a long time, so a bill joins
 * two samples: many assets for a moment, which gives requests and batches, and a few for an hour, which gives what is
 * stored and dispatched.
 */
final class Traffic {
    private static final int FENCES = 100;
    private static final int MANY_ASSETS = 1_000;
    private static final int FEW_ASSETS = 5;
    private static final int PINGS_OF_AN_HOUR = 400;
    private static final int LAG_SECONDS = 3;
    private static final double SECONDS_PER_DAY = 86_400;
    private static final int BACKLOGS = 10;
    private static final int BACKLOG_PINGS = 120;
    private static final int POLLS = 120;
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

    /** How pings are grouped into requests. */
    enum Requests {
        SINGLE_PINGS(1, 1),
        A_HUNDRED_ASSETS(100, 1),
        ONE_ASSETS_HUNDRED(1, 100);

        final int assets;
        final int pingsPerAsset;

        Requests(int assets, int pingsPerAsset) {
            this.assets = assets;
            this.pingsPerAsset = pingsPerAsset;
        }
    }

    private final EmulatedStack stack = new EmulatedStack(Emulator.shared(), Map.of("AllowPrivateWebhooks", "true"));
    private final Meter meter = new Meter(stack);
    private final Pipeline pipeline = new Pipeline(stack, meter::launch);
    private final Map<List<?>, Bill> hours = new HashMap<>();

    /** @param batchSeconds how long the records of one batch of a shard gather */
    Bill perMillionPings(Requests requests, int fleetAssets, double batchSeconds) {
        double requestsPerWrite = Math.max(1, batchSeconds / PING_INTERVAL_SECONDS / requests.pingsPerAsset);
        Bill hour = hours.computeIfAbsent(
                List.of(requests.pingsPerAsset, requestsPerWrite),
                key -> fewAssetsForAnHour(requests.pingsPerAsset, requestsPerWrite));
        return manyAssetsForAMoment(requests, fleetAssets, batchSeconds, (int) requestsPerWrite)
                .plus(hour, 1);
    }

    /**
     * With a hundred assets a request, while the owner saves or deletes an order's fence between any two pings of an asset.
     * What those edits add beside the assets' own writes is billed for each shard, since each loads them.
     */
    Bill perMillionPingsAmongOrders(int fleetAssets, double batchSeconds, int ordersPerDay, int shards) {
        Meter.Usage quiet = liveHour(false);
        Meter.Usage busy = liveHour(true);
        double millionsOfPingsPerDay = fleetAssets * SECONDS_PER_DAY / PING_INTERVAL_SECONDS / 1e6;
        double hoursPerMillion = shards * ordersPerDay / (PINGS_OF_AN_HOUR / 2.0) / millionsOfPingsPerDay;
        return manyAssetsForAMoment(Requests.A_HUNDRED_ASSETS, fleetAssets, batchSeconds, 1)
                .plus(busy.ofAssets(), 1e6 / (FEW_ASSETS * PINGS_OF_AN_HOUR))
                .plus(busy.ofRequests(), hoursPerMillion)
                .plus(quiet.ofRequests(), -hoursPerMillion);
    }

    /** What one subscription adds to an event, when each is dispatched and sent alone. */
    Bill perMillionWebhooks() {
        try (var subscriber = new Subscriber()) {
            Customer subscribed = customer();
            subscribed.subscribe(subscriber.url());
            enters(subscribed, "warm-up");
            Bill with = enters(subscribed, "van");
            Bill without = enters(customer(), "van");
            require(2 * FENCES, subscriber.accepted().size(), "webhooks");
            return new Bill().plus(with, 1e6 / FENCES).plus(without, -1e6 / FENCES);
        }
    }

    /** Each is twenty minutes of pings that come late in one request, and reveal a visit. It is corrected alone. */
    Bill perMillionCorrections() {
        Customer customer = customer();
        Bill bill = new Bill();
        for (Vehicle vehicle : vehicles(BACKLOGS)) {
            customer.send(vehicle.nextPings(PINGS_PER_CROSSING - 10));
            List<String> backlog = vehicle.nextPings(BACKLOG_PINGS);
            customer.send(vehicle.nextPings(10));
            bill.plus(oneIdleSweep(), -1e6 / BACKLOGS);

            customer.send(backlog);
            sweepInAMinute();
            bill.plus(meter.take().total(), 1e6 / BACKLOGS);
        }
        require(BACKLOGS, customer.list("/visits").size(), "visits");
        return bill;
    }

    /** Of a feed that has had events in all its lanes, by a reader that has them all. */
    Bill perMillionPolls() {
        Customer customer = customer();
        enters(customer, "van");
        JsonNode page = customer.get("/events/feed?limit=1000");
        require(FENCES, page.get("items").size(), "events in the feed");
        Bill bill = new Bill();
        // As many again come first, so that compiling is not billed.
        for (int poll = -POLLS; poll < POLLS; poll++) {
            stack.clock().skip(POLL_INTERVAL);
            page = customer.get("/events/feed?cursor=" + page.get("next").asText());
            require(0, page.get("items").size(), "events in a poll");
            bill.plus(meter.take().total(), poll < 0 ? 0 : 1e6 / POLLS);
        }
        return bill;
    }

    Bill oneIdleSweep() {
        sweepInAMinute();
        meter.take();
        sweepInAMinute();
        return meter.take().total();
    }

    Bill oneIdleLookForHeldOutboxes() {
        pipeline.function("Dispatch").invoke(Events.batch(List.of()));
        meter.take();
        pipeline.function("Dispatch").invoke(Events.batch(List.of()));
        return meter.take().total();
    }

    /** Assets start at all points of their cycles, so that as many cross a fence or seal a track as at any time. */
    private Bill manyAssetsForAMoment(Requests requests, int fleetAssets, double batchSeconds, int reports) {
        Customer customer = customer();
        List<Vehicle> vehicles = vehicles(Math.min(fleetAssets, MANY_ASSETS / (requests.pingsPerAsset > 1 ? 10 : 1)));
        for (List<Vehicle> some : Calls.chunks(vehicles, PINGS_PER_CROSSING / 2)) {
            customer.send(some.stream()
                    .flatMap(vehicle -> vehicle.nextPings(1 + vehicles.indexOf(vehicle) % PINGS_PER_CROSSING).stream())
                    .toList());
        }
        evaluateEachShard();
        meter.take();

        double requestsPerSecond =
                (double) fleetAssets / PING_INTERVAL_SECONDS / requests.assets / requests.pingsPerAsset;
        long requestsPerBatch = Math.max(1, Math.round(requestsPerSecond * batchSeconds));
        int sent = 0;
        for (int report = 0; report < reports; report++) {
            for (List<Vehicle> some : Calls.chunks(vehicles, requests.assets)) {
                send(customer, some, requests.pingsPerAsset);
                if (++sent % requestsPerBatch == 0) {
                    evaluateEachShard();
                }
            }
        }
        evaluateEachShard();
        pipeline.outboxes.take();
        return new Bill().plus(meter.take().ofRequests(), 1e6 / (vehicles.size() * reports * requests.pingsPerAsset));
    }

    private Bill fewAssetsForAnHour(int pingsPerRequest, double requestsPerWrite) {
        Customer customer = customer();
        List<Vehicle> vehicles = vehicles(FEW_ASSETS);
        send(customer, vehicles, PINGS_PER_CROSSING);
        pipeline.drain();
        meter.take();

        int requests = PINGS_OF_AN_HOUR / pingsPerRequest;
        for (int sent = 1; sent <= requests; sent++) {
            stack.clock().skip(Duration.ofSeconds((long) PING_INTERVAL_SECONDS * pingsPerRequest));
            send(customer, vehicles, pingsPerRequest);
            if (sent == requests || sent % requestsPerWrite < 1) {
                pipeline.function("Evaluate").invoke(Events.batch(pipeline.pings.take()));
            }
        }
        require(FEW_ASSETS * PINGS_OF_AN_HOUR / PINGS_PER_CROSSING, dispatchEachAlone(), "dispatches");
        return new Bill().plus(meter.take().ofAssets(), 1e6 / (FEW_ASSETS * PINGS_OF_AN_HOUR));
    }

    /** Pings arrive seconds after their times, so each edit has some that predate it. The orders are other assets'. */
    private Meter.Usage liveHour(boolean hasOrders) {
        Customer customer = customer();
        List<Vehicle> vehicles =
                vehicles(FEW_ASSETS, Duration.ofSeconds(PINGS_PER_CROSSING * PING_INTERVAL_SECONDS + LAG_SECONDS));
        send(customer, vehicles, PINGS_PER_CROSSING);
        pipeline.drain();
        meter.take();

        for (int sent = 0; sent < PINGS_OF_AN_HOUR; sent++) {
            long dueMillis =
                    vehicles.stream().mapToLong(Vehicle::lastTimeMillis).max().orElseThrow()
                            + 1000L * (PING_INTERVAL_SECONDS + LAG_SECONDS);
            stack.clock()
                    .skip(Duration.ofMillis(
                            Math.max(0, dueMillis - stack.clock().nowMillis())));
            if (hasOrders && sent % 2 == 0) {
                customer.saveOrder(sent, "courier-" + sent);
            } else if (hasOrders) {
                customer.deleteOrder(sent - 1);
            }
            send(customer, vehicles, 1);
            if (sent % (60 / PING_INTERVAL_SECONDS) == 0) {
                pipeline.sweep();
            }
            pipeline.function("Evaluate").invoke(Events.batch(pipeline.pings.take()));
        }
        require(FEW_ASSETS * PINGS_OF_AN_HOUR / PINGS_PER_CROSSING, dispatchEachAlone(), "dispatches");
        return meter.take();
    }

    private Bill enters(Customer customer, String prefix) {
        for (int plot = 0; plot < FENCES; plot++) {
            customer.send(List.of(
                    Customer.ping(prefix + plot, plot, true, stack.clock().nowMillis())));
        }
        evaluateEachShard();
        meter.take();
        dispatchEachAlone();
        return meter.take().total();
    }

    private Customer customer() {
        var customer = new Customer(stack, pipeline);
        customer.saveFences(FENCES, "'name':'A customer site','consumers':['billing']");
        return customer;
    }

    private List<Vehicle> vehicles(int count) {
        return vehicles(count, Duration.ofHours(1));
    }

    private List<Vehicle> vehicles(int count, Duration startedAgo) {
        long startMillis = stack.clock().nowMillis() - startedAgo.toMillis();
        return IntStream.range(0, count)
                .mapToObj(number -> new Vehicle(number, number % FENCES, startMillis))
                .toList();
    }

    private static void send(Customer customer, List<Vehicle> vehicles, int pingsEach) {
        customer.send(vehicles.stream()
                .flatMap(vehicle -> vehicle.nextPings(pingsEach).stream())
                .toList());
    }

    private void sweepInAMinute() {
        pipeline.drain();
        stack.clock().skip(Duration.ofMinutes(1));
        pipeline.sweep();
        pipeline.drain();
    }

    private void evaluateEachShard() {
        pipeline.pings.take().stream()
                .collect(Collectors.groupingBy(
                        record -> record.get("eventID").asText().replaceAll(":.*", "")))
                .values()
                .forEach(batch -> pipeline.function("Evaluate").invoke(Events.batch(batch)));
    }

    /** The dearest case, and at a modest rate the usual one. */
    private int dispatchEachAlone() {
        List<JsonNode> outboxes = pipeline.outboxes.take();
        for (JsonNode outbox : outboxes) {
            pipeline.function("Dispatch").invoke(Events.batch(List.of(outbox)));
            if (pipeline.deliveries.deliver(pipeline.function("Send")::invoke)) {
                // The time that is billed also passes, since it decides how many webhooks share a reading of their
                // subscription.
                stack.clock().skip(Duration.ofMillis(Meter.SUBSCRIBER_WAIT_MILLIS));
            }
        }
        return outboxes.size();
    }

    private static void require(int expected, int counted, String what) {
        if (counted != expected) {
            throw new IllegalStateException("Expected " + expected + " " + what + ", and counted " + counted + ".");
        }
    }
}
