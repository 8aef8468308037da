package dev.fenceline.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fences with random rules on three plots, and a random track among them, round a change of the clocks. */
public record RandomTrip(String zone, List<String> features, List<Fence> fences, List<Ping> pings, Duration assetTtl) {
    private static final Map<String, String> CLOCK_CHANGES = Map.of(
            "Europe/Berlin", "2023-10-29T01:00:00Z",
            "America/Chicago", "2023-11-05T07:00:00Z",
            "Australia/Lord_Howe", "2023-09-30T15:30:00Z",
            "America/Santiago", "2023-09-03T04:00:00Z");

    private static final double FAR_LON = 14;

    /** @param sharesInstants whether some pings have the time of the one before */
    public static RandomTrip of(Random random, int pingCount, boolean sharesInstants) {
        String zone = pick(random, new TreeSet<>(CLOCK_CHANGES.keySet()).toArray(String[]::new));
        long timeMillis = changeMillis(zone) - 60_000L * random.nextInt(pingCount * 2);
        List<String> features = IntStream.range(0, 4)
                .mapToObj(i -> Samples.fence("f" + i, i % 3, rules(random, zone)))
                .toList();
        List<Ping> pings = new ArrayList<>();
        int plot = 0;
        for (int i = 0; i < pingCount; i++) {
            timeMillis += 1000L * pick(random, sharesInstants ? 0 : 1, 3, 10, 10, 20, 20, 40, 60, 60, 120, 290, 700);
            plot = random.nextInt(5) == 0 ? Math.floorMod(plot + pick(random, -1, 1), 4) : plot;
            // The middle, near the edge, on it, within the exit margin, and beyond that.
            double offset = pick(random, 0.0, 0.0, 0.0, 0.001, 0.004, 0.005, 0.0052, 0.006);
            double lon = random.nextInt(12) == 0 ? FAR_LON : 10.005 + 0.02 * plot + offset;
            var ping = new Ping(Math.round(lon * 1e6 + i) / 1e6, 50.005, timeMillis, pick(random, 0, 0, 0, 8, 60, 400));
            pings.add(ping.withDetails(new Ping.Details(pick(random, null, null, 10.0, 50.0), null, false, 0)));
        }
        return new RandomTrip(
                zone,
                features,
                features.stream().map(RandomTrip::fence).toList(),
                pings,
                Duration.ofSeconds(pick(random, 400, 600, 7200)));
    }

    /** Outside every fence, and later than any timer. */
    public Ping last() {
        return new Ping(
                11,
                50.005,
                pings.get(pings.size() - 1).timeMillis() + Duration.ofDays(2).toMillis(),
                0);
    }

    /** The pings in order, reversed, shuffled, or with stretches that come late; in groups; and some twice. */
    public List<List<Ping>> requests(Random random) {
        List<Ping> sent = new ArrayList<>(this.pings);
        switch (random.nextInt(6)) {
            case 0 -> {}
            case 1 -> Collections.reverse(sent);
            case 2 -> Collections.shuffle(sent, random);
            default -> {
                for (int gaps = 1 + random.nextInt(4); gaps > 0; gaps--) {
                    int from = random.nextInt(sent.size());
                    List<Ping> gap = sent.subList(from, Math.min(sent.size(), from + 1 + random.nextInt(20)));
                    List<Ping> backlog = new ArrayList<>(gap);
                    gap.clear();
                    Collections.reverse(backlog);
                    sent.addAll(random.nextInt(from, sent.size() + 1), backlog);
                }
            }
        }
        List<List<Ping>> requests = new ArrayList<>();
        int from = 0;
        while (from < sent.size()) {
            requests.add(sent.subList(from, Math.min(sent.size(), from + RandomTrip.pick(random, 1, 1, 2, 5, 25))));
            from += requests.get(requests.size() - 1).size();
            if (random.nextInt(6) == 0) {
                requests.add(
                        requests.get(random.nextBoolean() ? requests.size() - 1 : random.nextInt(requests.size())));
            }
        }
        return requests;
    }

    /** The pings of a live device by the second in which they arrive: most at once, some in backlogs, some twice. */
    public NavigableMap<Long, List<Ping>> arrivals(Random random) {
        NavigableMap<Long, List<Ping>> arrivals = new TreeMap<>();
        long outOfReachUntilMillis = 0;
        for (Ping ping : pings.subList(1, pings.size())) {
            if (random.nextInt(8) == 0) {
                outOfReachUntilMillis = ping.timeMillis() + 1000L * pick(random, 30, 200, 900, 5000);
            }
            // After a gap, a device sends its backlog either before its new pings or among them.
            boolean isHeldBack = ping.timeMillis() < outOfReachUntilMillis && random.nextInt(6) > 0;
            long atMillis = isHeldBack
                    ? outOfReachUntilMillis + 1000L * pick(random, 0, 0, 0, 40)
                    : ping.timeMillis() + 1000L * pick(random, 0, 0, 0, 2, 7);
            arrivals.computeIfAbsent(atMillis, at -> new ArrayList<>()).add(ping);
            if (random.nextInt(10) == 0) {
                arrivals.computeIfAbsent(atMillis + 1000L * pick(random, 1, 100), at -> new ArrayList<>())
                        .add(ping);
            }
        }
        return arrivals;
    }

    /** Members for a fence's properties. */
    public String randomRules(Random random) {
        return rules(random, zone);
    }

    private static long changeMillis(String zone) {
        return Instant.parse(CLOCK_CHANGES.get(zone)).toEpochMilli();
    }

    private static String rules(Random random, String zone) {
        long changeMillis = changeMillis(zone);
        List<String> rules = new ArrayList<>(List.of(
                "'debounce_seconds':" + pick(random, 0, 0, 30, 400),
                "'dwell_seconds':" + pick(random, 0, 45, 500),
                "'detect_cross':" + random.nextBoolean()));
        if (random.nextInt(3) == 0) {
            rules.add("'speed_limit_kph':20");
        }
        if (random.nextInt(3) == 0) {
            LocalTime change = LocalTime.ofInstant(Instant.ofEpochMilli(changeMillis), ZoneId.of(zone));
            String windows = IntStream.range(0, 6)
                    .mapToObj(i -> change.plusMinutes(random.nextInt(-120, 120)))
                    .map(from -> "{'from':'" + from + "','to':'" + from.plusMinutes(random.nextInt(2, 30)) + "'}")
                    .collect(Collectors.joining(","));
            rules.add("'active_hours':{'timezone':'" + zone + "','windows':[" + windows + "]}");
        }
        if (random.nextInt(8) == 0) {
            rules.add("'active_until':'" + Times.iso(changeMillis + 60_000L * random.nextInt(60)) + "'");
        }
        return String.join(",", rules);
    }

    public static Fence fence(String feature) {
        FenceDraft draft = new FenceReader(FenceRules.DEFAULTS)
                .read(Json.parseObject(feature.replace('\'', '"').getBytes(UTF_8)), "unnamed");
        return new Fence(draft.id(), draft.shape(), draft.rules());
    }

    @SafeVarargs
    public static <T> T pick(Random random, T... options) {
        return options[random.nextInt(options.length)];
    }
}
