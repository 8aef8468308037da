package dev.fenceline.bench.cost;

import static dev.fenceline.bench.cost.Bill.rounded;

import dev.fenceline.aws.testing.Template;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.Metric;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints JSON lines: the bills for an idle month, a million webhooks and a million pings, and each fleet's month. */
public final class Main {
    private static final double HOURS_PER_MONTH = 730;

    /** The fleet that the targets are for. A larger one has more shards, and so batches of about the same size. */
    private static final int REFERENCE_ASSETS = 10_000;

    /** Lambda's five idle pollers of each of the two queues ask again every 20 seconds. */
    private static final double IDLE_QUEUE_POLLS_PER_HOUR = 2 * 5 * 180;

    private record Itemised(
            String bill, double dollars, @Nullable Double target, Map<Price, Bill.Line> lines) {}

    private record Month(Traffic.Requests requests, int assets, double dollarsPerMonth, double plusWebhooks) {}

    private Main() {}

    public static void main(String[] args) {
        System.err.println("Prices: " + Price.PROVENANCE + ".");
        var traffic = new Traffic();
        Bill idle = idleMonth(traffic);
        print("an idle month", idle, null);
        Bill webhooks = traffic.perMillionWebhooks();
        print("a million webhooks", webhooks, null);
        for (Traffic.Requests requests : Traffic.Requests.values()) {
            Bill reference = traffic.perMillionPings(requests, REFERENCE_ASSETS);
            print("a million pings, " + Json.MAPPER.valueToTree(requests).asText(), reference, requests.targetDollars);
            for (int assets : new int[] {100, REFERENCE_ASSETS, 1_000_000}) {
                Bill perMillion = assets < REFERENCE_ASSETS ? traffic.perMillionPings(requests, assets) : reference;
                double millions = assets * HOURS_PER_MONTH * 3600 / Traffic.PING_INTERVAL_SECONDS / 1e6;
                System.out.println(Json.text(new Month(
                        requests,
                        assets,
                        rounded(idle.dollars() + millions * perMillion.dollars()),
                        rounded(millions / Traffic.PINGS_PER_CROSSING * webhooks.dollars()))));
            }
        }
        System.exit(0);
    }

    private static Bill idleMonth(Traffic traffic) {
        Bill idle = new Bill().plus(traffic.oneIdleSweep(), HOURS_PER_MONTH * 60);
        idle.add(Price.STREAM_HOUR, HOURS_PER_MONTH);
        idle.add(Price.QUEUE_REQUEST, IDLE_QUEUE_POLLS_PER_HOUR * HOURS_PER_MONTH);
        idle.add(Price.METRIC_MONTH, Metric.values().length);
        Template.resources("AWS::CloudWatch::Alarm")
                .values()
                .forEach(alarm -> idle.add(
                        Price.ALARM_METRIC_MONTH, alarm.findValues("MetricName").size()));
        idle.add(
                Price.DASHBOARD_MONTH,
                Template.resources("AWS::CloudWatch::Dashboard").size());
        return idle;
    }

    private static void print(String name, Bill bill, @Nullable Double target) {
        System.out.println(Json.text(new Itemised(name, rounded(bill.dollars()), target, bill.lines())));
    }
}
