package dev.fenceline.bench.pipeline;

import static dev.fenceline.bench.load.Figures.round;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Load;
import java.io.IOException;
import java.util.Locale;

/**
 * The highest rates that the whole pipeline sustains. Each is one long run that is paced by its own webhooks. A search
 * among fixed rates would end wherever one pause happened to fail a step.
 */
final class Throughput {
    static final int ASSETS = 10_000;

    private static final int MODEST_PINGS_PER_SECOND = 10_000;
    private static final int HEAVY_PINGS_PER_SECOND = 40_000;

    record Delay(
            String benchmark,
            long pingsPerSecond,
            int webhooks,
            double p50Millis,
            double p99Millis,
            double maxMillis) {}

    record Rate(long pingsPerSecond, long webhooksPerSecond, double cpuMicrosPerPing, double p99Millis) {}

    record EventRate(Rate rate, long diskBytesPerEvent) {}

    private Throughput() {}

    /** Also prints the delay at a modest rate, at a heavy one if it is within reach, and at half the highest. */
    static Rate ofBatchesWithDelays(Build build, Rig.Plan plan) throws IOException, InterruptedException {
        try (var rig = new Rig(build, plan, Rig.Traffic.BATCHES, ASSETS)) {
            Rate rate = highest(build, rig);
            Figures.print(delayAt(rig, MODEST_PINGS_PER_SECOND));
            if (rate.pingsPerSecond > HEAVY_PINGS_PER_SECOND) {
                Figures.print(delayAt(rig, HEAVY_PINGS_PER_SECOND));
            }
            Figures.print(delayAt(rig, rate.pingsPerSecond / 2));
            return rate;
        }
    }

    static Rate of(Build build, Rig.Plan plan, Rig.Traffic traffic) throws IOException, InterruptedException {
        try (var rig = new Rig(build, plan, traffic, ASSETS)) {
            return highest(build, rig);
        }
    }

    static EventRate ofEvents(Build build, Rig.Plan plan) throws IOException, InterruptedException {
        try (var rig = new Rig(build, plan, Rig.Traffic.EVENTS, ASSETS)) {
            long bytesBefore = rig.storedBytes();
            long eventsBefore = rig.history();
            Rate rate = highest(build, rig);
            return new EventRate(rate, (rig.storedBytes() - bytesBefore) / (rig.history() - eventsBefore));
        }
    }

    private static Rate highest(Build build, Rig rig) throws InterruptedException {
        Load.Outcome outcome = rig.atFullSpeed();
        var rate = new Rate(
                outcome.pingsPerSecond(),
                Math.round(outcome.delaysMillis().size() / outcome.seconds()),
                outcome.cpuMicrosPerPing(),
                round(outcome.delayMillis(0.99)));
        System.err.printf(
                Locale.ROOT,
                "%s held %d pings a second: p99 %.0f ms, %.1f us of the server's CPU a ping%n",
                build.launcher(),
                rate.pingsPerSecond,
                rate.p99Millis,
                rate.cpuMicrosPerPing);
        return rate;
    }

    private static Delay delayAt(Rig rig, long pingsPerSecond) throws InterruptedException {
        Load.Outcome outcome = rig.atRate(pingsPerSecond);
        return new Delay(
                "delay",
                pingsPerSecond,
                outcome.delaysMillis().size(),
                outcome.delayMillis(0.5),
                outcome.delayMillis(0.99),
                outcome.delayMillis(1));
    }
}
