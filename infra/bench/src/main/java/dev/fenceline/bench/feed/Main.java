package dev.fenceline.bench.feed;

import static dev.fenceline.bench.load.Figures.round;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Server;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Fills one {@code serve} with a month of 5 customers and another with that of 500, and reads both by turns. Its one
 * optional argument is the path of another {@code fenceline} command.
 */
public final class Main {
    private static final int FEW = 5;
    private static final int MANY = 500;
    private static final int PASSES = 5;
    private static final int TOTALS_REQUESTS = 300;

    /** @param feedEventsPerServerCpuSecond unlike the rates, it does not depend on what else the machine is doing */
    private record Reading(
            long events,
            long feedEventsPerSecond,
            long historyEventsPerSecond,
            double feedAgainstHistory,
            long feedEventsPerServerCpuSecond,
            double loadAverage) {}

    private record Totals(int visits, double millisAmongFew, double millisAmongMany, double manyAgainstFew) {}

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        Build build = arguments.length == 0 ? Build.CHECKOUT : new Build(Path.of(arguments[0]));
        try (var few = new Server(build);
                var many = new Server(build)) {
            Customers.addTo(few, FEW);
            long events = Customers.addTo(many, MANY);
            Figures.print(reading(many, events));
            Figures.print(totals(few, many));
        }
    }

    /** The first pass warms both processes, and is left out. */
    private static Reading reading(Server server, long events) {
        List<Double> feedSeconds = new ArrayList<>();
        List<Double> historySeconds = new ArrayList<>();
        List<Double> cpuSeconds = new ArrayList<>();
        for (int pass = 0; pass <= PASSES; pass++) {
            long cpuNanos = server.cpuTime().toNanos();
            feedSeconds.add(secondsFor(events, () -> count(server, "/events/feed?limit=1000")));
            cpuSeconds.add((server.cpuTime().toNanos() - cpuNanos) / 1e9);
            historySeconds.add(secondsFor(events, () -> count(server, "/events?limit=1000")));
        }
        double feed = median(feedSeconds, 1);
        double history = median(historySeconds, 1);
        return new Reading(
                events,
                Math.round(events / feed),
                Math.round(events / history),
                round(history / feed),
                Math.round(events / median(cpuSeconds, 1)),
                round(ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage()));
    }

    /** The first half of the requests is left out. */
    private static Totals totals(Server few, Server many) {
        List<Double> amongFew = new ArrayList<>();
        List<Double> amongMany = new ArrayList<>();
        for (int request = 0; request < 2 * TOTALS_REQUESTS; request++) {
            int number = request;
            amongFew.add(secondsFor(Customers.VISITS_EACH, () -> visitsSummed(few, number % FEW)));
            amongMany.add(secondsFor(Customers.VISITS_EACH, () -> visitsSummed(many, number % MANY)));
        }
        double fewMillis = 1_000 * median(amongFew, TOTALS_REQUESTS);
        double manyMillis = 1_000 * median(amongMany, TOTALS_REQUESTS);
        return new Totals(Customers.VISITS_EACH, round(fewMillis), round(manyMillis), round(manyMillis / fewMillis));
    }

    private static long visitsSummed(Server server, int customer) {
        return server.get("/visits/totals?by=month&" + Customers.MONTH + "&consumer=" + Customers.idOf(customer))
                .path("items")
                .valueStream()
                .mapToLong(total -> total.path("visits").asLong())
                .sum();
    }

    private static long count(Server server, String list) {
        JsonNode page = server.get(list);
        long count = page.path("items").size();
        while (page.path("next").isTextual() && !page.path("caught_up").asBoolean()) {
            page = server.get(list + "&cursor=" + page.path("next").textValue());
            count += page.path("items").size();
        }
        return count;
    }

    private static double secondsFor(long expected, LongSupplier read) {
        long startNanos = System.nanoTime();
        long found = read.getAsLong();
        if (found != expected) {
            throw new IllegalStateException("A read gave " + found + " and not " + expected + ".");
        }
        return (System.nanoTime() - startNanos) / 1e9;
    }

    private static double median(List<Double> values, int leftOut) {
        List<Double> sorted = values.stream().skip(leftOut).sorted().toList();
        return sorted.get(sorted.size() / 2);
    }
}
