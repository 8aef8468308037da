package dev.fenceline.bench.journeys;

import static dev.fenceline.bench.load.Figures.round;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Server;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What trips and distances cost a server in a 256 MB heap, for tracks that it has stored. */
final class LongTracks implements AutoCloseable {
    private static final long START_MILLIS =
            Instant.parse("2025-06-01T00:00:00Z").toEpochMilli();
    private static final long DAY_MILLIS = 86_400_000;
    private static final int PING_MILLIS = 10_000;
    private static final int DAYS = 30;
    private static final int TENTHS = 10;
    private static final int ROUNDS = 5;
    private static final double DRIFT_DEGREES = 0.00005;
    private static final Duration IDLE_UNDER = Duration.ofMillis(50);
    private static final List<String> LISTS = List.of("trips", "distances");

    /** @param cpuSeconds of all the server's threads */
    record Cost(long rows, double seconds, double cpuSeconds) {}

    /**
     * @param round the first finds the server's code cold
     * @param monthToTenth the month's CPU time over the mean of its ten tenths, each stored as a track of its own
     * @param dayWithinToAlone the CPU time of its days as windows on it, over that of each as a track of its own
     */
    record Month(String benchmark, int round, int pings, Cost month, double monthToTenth, double dayWithinToAlone) {}

    record Parked(String benchmark, int pings, Cost lastHour) {}

    private record Update(String deviceId, double lat, double lng, long ts) {}

    private record Body(List<Update> updates) {}

    private final Server server = new Server(Build.CHECKOUT, "-Xmx256m", "-XX:+ExitOnOutOfMemoryError");
    private final Random random = new Random(1);

    private LongTracks() throws IOException {}

    static void report(List<List<Ping>> days, Path fences) throws IOException, InterruptedException {
        try (var tracks = new LongTracks()) {
            tracks.server.post("/fences", Files.readAllBytes(fences));
            for (int round = 0; round < ROUNDS; round++) {
                tracks.reportMonth(round, month(days, tracks.random));
            }
            tracks.reportParked(days.get(0).get(0));
        }
    }

    private void reportMonth(int round, List<Ping> pings) throws InterruptedException {
        String asset = "bus-" + round;
        store(asset, pings.size(), pings::get);
        storePieces(asset + "-tenth-", pings, TENTHS);
        storePieces(asset + "-day-", pings, DAYS);
        for (String list : LISTS) {
            Cost month = measure(1, unused -> target(asset, list, 0, DAYS * DAY_MILLIS));
            Cost tenths = measure(TENTHS, tenth -> target(asset + "-tenth-" + tenth, list, 0, DAYS * DAY_MILLIS));
            Cost days = measure(DAYS, day -> target(asset, list, day * DAY_MILLIS, (day + 1) * DAY_MILLIS));
            Cost alone = measure(DAYS, day -> target(asset + "-day-" + day, list, 0, DAYS * DAY_MILLIS));
            Figures.print(new Month(
                    list,
                    round,
                    pings.size(),
                    month,
                    round(TENTHS * month.cpuSeconds / tenths.cpuSeconds),
                    round(days.cpuSeconds / alone.cpuSeconds)));
        }
    }

    /** The worst case: one stop with a ping each second, which no page can cut, and a window at its end. */
    private void reportParked(Ping place) throws InterruptedException {
        int count = (int) (DAYS * DAY_MILLIS / 1000);
        store(
                "trailer",
                count,
                second -> new Ping(
                        place.lon() + DRIFT_DEGREES * random.nextGaussian(),
                        place.lat() + DRIFT_DEGREES * random.nextGaussian(),
                        START_MILLIS + 1000L * second,
                        0));
        String lastHour = target("trailer", "trips", DAYS * DAY_MILLIS - 3_600_000, DAYS * DAY_MILLIS);
        Figures.print(new Parked("parked", count, measure(1, unused -> lastHour)));
    }

    private void storePieces(String assetPrefix, List<Ping> pings, int pieces) {
        int size = pings.size() / pieces;
        for (int piece = 0; piece < pieces; piece++) {
            store(assetPrefix + piece, size, pings.subList(piece * size, (piece + 1) * size)::get);
        }
    }

    private void store(String asset, int count, IntFunction<Ping> pings) {
        for (int from = 0; from < count; from += Limits.PINGS_PER_REQUEST) {
            List<Update> updates = IntStream.range(from, Math.min(count, from + Limits.PINGS_PER_REQUEST))
                    .mapToObj(pings)
                    .map(ping -> new Update(asset, ping.lat(), ping.lon(), ping.timeMillis()))
                    .toList();
            if (server.post("/locations", Json.bytes(new Body(updates)))
                            .path("accepted")
                            .asInt()
                    != updates.size()) {
                throw new IllegalStateException("Some pings of " + asset + " were refused.");
            }
        }
    }

    /** Reads all pages of some lists. */
    private Cost measure(int count, IntFunction<String> targets) throws InterruptedException {
        Duration cpuBefore = cpuTimeOnceIdle();
        long startNanos = System.nanoTime();
        long rows = 0;
        for (int i = 0; i < count; i++) {
            String cursor = null;
            do {
                JsonNode page = server.get(targets.apply(i) + (cursor == null ? "" : "&cursor=" + cursor));
                rows += page.path("items").size();
                cursor = page.path("next").textValue();
            } while (cursor != null);
        }
        if (rows == 0) {
            throw new IllegalStateException(targets.apply(0) + " listed nothing.");
        }
        return new Cost(
                rows,
                round((System.nanoTime() - startNanos) / 1e9),
                round(server.cpuTime().minus(cpuBefore).toMillis() / 1e3));
    }

    /** The server has then judged all pings, and its compilers are done with the last question. */
    private Duration cpuTimeOnceIdle() throws InterruptedException {
        while (true) {
            Duration before = server.cpuTime();
            Thread.sleep(1_000);
            Duration now = server.cpuTime();
            if (now.minus(before).compareTo(IDLE_UNDER) < 0) {
                return now;
            }
        }
    }

    /** The times are counted from the month's start. */
    private static String target(String asset, String list, long sinceMillis, long untilMillis) {
        return "/assets/" + asset + "/" + list + "?limit=" + Limits.PAGE_ITEMS + "&since="
                + (START_MILLIS + sinceMillis) + "&until=" + (START_MILLIS + untilMillis);
    }

    /** Each day is some vehicle's, filled in along its legs and then parked, with some metres of drift. */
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
                        START_MILLIS + day * DAY_MILLIS + millis,
                        0));
            }
        }
        return month;
    }

    @Override
    public void close() {
        server.close();
    }
}
