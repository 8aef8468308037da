package dev.fenceline.bench.cost;

import static dev.fenceline.bench.cost.Bill.rounded;
import static dev.fenceline.bench.cost.Vehicle.PINGS_PER_CROSSING;
import static dev.fenceline.bench.cost.Vehicle.PING_INTERVAL_SECONDS;

import dev.fenceline.aws.testing.Template;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.Metric;
import java.util.Map;

/**
 * Prints JSON lines: the bills for an idle month, for a million webhooks, polls, corrections and pings, and each fleet's
 * month. With {@code orders} or {@code webhooks}, it prints only that bill. Sweeps serve all owners, so each bill that
 * counts them has a stack of its own.
 */
public final class Main {
    private static final double HOURS_PER_MONTH = 730;

    /** A larger fleet has more shards, and so batches of about the same size. */
    private static final int REFERENCE_ASSETS = 10_000;

    private static final int ORDERS_PER_DAY = 5_000;
    private static final int FIRST_SHARDS = 4;
    private static final double POLL_SECONDS = 1;

    /** Lambda's 6 MB for a batch, at about 700 bytes for a ping's record with its metadata. */
    private static final double MAX_RECORDS_PER_BATCH = 9_000;

    /** Lambda's five idle pollers of each of the two queues ask again every 20 seconds. */
    private static final double IDLE_QUEUE_POLLS_PER_HOUR = 2 * 5 * 180;

    private record Itemised(String bill, double dollars, Map<Price, Bill.Line> lines) {}

    private record Month(Traffic.Requests requests, int assets, double dollarsPerMonth, double plusWebhooks) {}

    /** Dollars for a million pings, the stream's hours included. */
    private record Window(
            int batchWindowSeconds, int shards, double longestWaitSeconds, double onDemand, double provisioned) {}

    private Main() {}

    public static void main(String[] args) {
        System.err.println("Prices: " + Price.PROVENANCE + ".");
        switch (String.join(" ", args)) {
            case "" -> printAll();
            case "orders" -> printOrders();
            case "webhooks" -> print("a million webhooks", new Traffic().perMillionWebhooks());
            default -> {
                System.err.println("Usage: infra/bench/run cost [orders|webhooks]");
                System.exit(2);
            }
        }
        System.exit(0);
    }

    private static void printOrders() {
        print(
                "a million pings, among order fences",
                new Traffic().perMillionPingsAmongOrders(REFERENCE_ASSETS, POLL_SECONDS, ORDERS_PER_DAY, FIRST_SHARDS));
    }

    private static void printAll() {
        printOrders();
        var traffic = new Traffic();
        Bill idle = idleMonth(traffic);
        print("an idle month", idle);
        Bill webhooks = traffic.perMillionWebhooks();
        print("a million webhooks", webhooks);
        print("a million polls of a feed that is caught up", traffic.perMillionPolls());
        print("a million corrections", new Traffic().perMillionCorrections());

        for (Traffic.Requests requests : Traffic.Requests.values()) {
            Bill small = traffic.perMillionPings(requests, 100, POLL_SECONDS).onDemand();
            Bill reference = traffic.perMillionPings(requests, REFERENCE_ASSETS, POLL_SECONDS)
                    .onDemand();
            print("a million pings, " + Json.MAPPER.valueToTree(requests).asText(), reference);
            for (int assets : new int[] {100, REFERENCE_ASSETS, 1_000_000}) {
                double millions = millionsOfPingsPerMonth(assets);
                System.out.println(Json.text(new Month(
                        requests,
                        assets,
                        rounded(idle.dollars() + millions * (assets < REFERENCE_ASSETS ? small : reference).dollars()),
                        rounded(millions / PINGS_PER_CROSSING * webhooks.dollars()))));
            }
        }
        for (int seconds : new int[] {0, 20, 30, 60}) {
            System.out.println(Json.text(window(traffic, seconds, FIRST_SHARDS)));
        }
        // The fewest shards whose batches do not fill within the minute.
        System.out.println(Json.text(window(traffic, 60, 7)));
    }

    private static Window window(Traffic traffic, int seconds, int shards) {
        double secondsToFill = MAX_RECORDS_PER_BATCH * shards * PING_INTERVAL_SECONDS / REFERENCE_ASSETS;
        double batchSeconds = Math.max(POLL_SECONDS, Math.min(seconds, secondsToFill));
        Bill bill = traffic.perMillionPings(Traffic.Requests.A_HUNDRED_ASSETS, REFERENCE_ASSETS, batchSeconds);
        double hours = HOURS_PER_MONTH / millionsOfPingsPerMonth(REFERENCE_ASSETS);
        bill.add(Price.STREAM_HOUR, hours);
        bill.add(Price.SHARD_HOUR, hours * shards);
        return new Window(
                seconds,
                shards,
                batchSeconds,
                rounded(bill.onDemand().dollars()),
                rounded(bill.provisioned().dollars()));
    }

    private static double millionsOfPingsPerMonth(int assets) {
        return assets * HOURS_PER_MONTH * 3600 / PING_INTERVAL_SECONDS / 1e6;
    }

    private static Bill idleMonth(Traffic traffic) {
        Bill idle = new Bill().plus(traffic.oneIdleSweep(), HOURS_PER_MONTH * 60);
        idle.plus(traffic.oneIdleLookForHeldOutboxes(), HOURS_PER_MONTH * 60);
        idle.add(Price.STREAM_HOUR, HOURS_PER_MONTH);
        idle.add(Price.QUEUE_REQUEST, IDLE_QUEUE_POLLS_PER_HOUR * HOURS_PER_MONTH);
        idle.add(
                Price.METRIC_MONTH,
                Metric.values().length
                        + Template.resources("AWS::Logs::MetricFilter").size());
        Template.resources("AWS::CloudWatch::Alarm")
                .values()
                .forEach(alarm -> idle.add(
                        Price.ALARM_METRIC_MONTH, alarm.findValues("MetricName").size()));
        idle.add(
                Price.DASHBOARD_MONTH,
                Template.resources("AWS::CloudWatch::Dashboard").size());
        return idle.onDemand();
    }

    private static void print(String name, Bill bill) {
        System.out.println(Json.text(new Itemised(
                name, rounded(bill.onDemand().dollars()), bill.onDemand().lines())));
    }
}
