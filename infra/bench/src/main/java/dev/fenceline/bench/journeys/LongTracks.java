package dev.fenceline.bench.journeys;

import dev.fenceline.bench.load.Figures;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.journeys.AssetFences;
import dev.fenceline.engine.journeys.BelievedTrack;
import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.engine.journeys.StopsAndTrips;
import dev.fenceline.formats.fence.FenceDraft;
import java.lang.management.ManagementFactory;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The engine's CPU time for trips and distances, on tracks of ten-second pings that are already in memory. */
final class LongTracks {
    private static final long DAY_MILLIS = 86_400_000;
    private static final int PING_MILLIS = 10_000;
    private static final int DAYS = 30;
    private static final int ROUNDS = 5;
    private static final double DRIFT_DEGREES = 0.00005;
    private static final long STOP_MILLIS = 1000 * StopsAndTrips.DEFAULT_STOP_SECONDS;

    /**
     * @param monthToTenth the month's time over the mean of its ten tenths, each as a track of its own
     * @param dayWithinToAlone the time of each day as a window on the month, over that of each as a track of its own
     */
    record Result(
            String benchmark,
            int pings,
            long rows,
            double monthSeconds,
            double monthToTenth,
            double dayWithinToAlone) {}

    private interface Question {
        Stream<?> ask(BelievedTrack track, long sinceMillis, long untilMillis);
    }

    private LongTracks() {}

    static void report(List<List<Ping>> days, List<FenceDraft> drafts) {
        FenceSet set = FenceSet.of(drafts.stream()
                .map(draft -> new Fence(draft.id(), draft.shape(), draft.rules()))
                .toList());
        var fences = new AssetFences(
                "bus",
                new TreeMap<>(),
                (point, meters, from, until) -> set.within(point, meters).stream()
                        .map(fence -> new AssetFences.InForce(fence, "", Long.MIN_VALUE, Long.MAX_VALUE))
                        .toList());
        report("trips", days, (track, since, until) -> StopsAndTrips.overlapping(track, since, until, STOP_MILLIS));
        report(
                "distances",
                days,
                (track, since, until) -> DistanceByFence.totals(
                        track,
                        fences,
                        new DistanceByFence.Question(CalendarPeriod.DAY, ZoneOffset.UTC, since, until, STOP_MILLIS)));
    }

    /** Each round has a new month. The first only warms the JVM, and the others are summed. */
    private static void report(String name, List<List<Ping>> days, Question question) {
        var random = new Random(1);
        double whole = 0;
        double tenths = 0;
        double within = 0;
        double alone = 0;
        List<Ping> month = List.of();
        for (int round = 0; round <= ROUNDS; round++) {
            month = month(days, random);
            int weight = Math.min(round, 1);
            whole += weight * cpuSeconds(month, 1, true, question);
            tenths += weight * cpuSeconds(month, 10, true, question);
            within += weight * cpuSeconds(month, DAYS, false, question);
            alone += weight * cpuSeconds(month, DAYS, true, question);
        }
        Figures.print(new Result(
                name,
                month.size(),
                question.ask(track(month), 0, Long.MAX_VALUE).count(),
                Figures.round(whole / ROUNDS),
                Figures.round(10 * whole / tenths),
                Figures.round(within / alone)));
    }

    /** For asking about each of a month's equal pieces in turn. */
    private static double cpuSeconds(List<Ping> month, int pieces, boolean eachAlone, Question question) {
        int size = month.size() / pieces;
        long startNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        long rows = 0;
        for (int first = 0; first < month.size(); first += size) {
            List<Ping> fixes = eachAlone ? month.subList(first, first + size) : month;
            rows += question.ask(track(fixes), (long) first * PING_MILLIS, (long) (first + size) * PING_MILLIS)
                    .toList()
                    .size();
        }
        if (rows == 0) {
            throw new IllegalStateException("The vehicles never moved.");
        }
        return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - startNanos) / 1e9;
    }

    private static BelievedTrack track(List<Ping> fixes) {
        long startMillis = fixes.get(0).timeMillis();
        return new BelievedTrack(
                startMillis, fromMillis -> fixes.listIterator((int) ((fromMillis - startMillis) / PING_MILLIS)));
    }

    /** From the epoch on. Each day is some vehicle's, filled in along its legs and then parked, with some metres of drift. */
    private static List<Ping> month(List<List<Ping>> days, Random random) {
        List<Ping> month = new ArrayList<>();
        for (int day = 0; day < DAYS; day++) {
            List<Ping> real = days.get(random.nextInt(days.size()));
            int next = 0;
            for (long millis = 0; millis < DAY_MILLIS; millis += PING_MILLIS) {
                long realMillis = real.get(0).timeMillis() + millis;
                while (next < real.size() && real.get(next).timeMillis() <= realMillis) {
                    next++;
                }
                Ping from = real.get(next - 1);
                Ping to = real.get(Math.min(next, real.size() - 1));
                double share =
                        (double) (realMillis - from.timeMillis()) / Math.max(1, to.timeMillis() - from.timeMillis());
                month.add(new Ping(
                        from.lon() + share * (to.lon() - from.lon()) + DRIFT_DEGREES * random.nextGaussian(),
                        from.lat() + share * (to.lat() - from.lat()) + DRIFT_DEGREES * random.nextGaussian(),
                        day * DAY_MILLIS + millis,
                        0));
            }
        }
        return month;
    }
}
