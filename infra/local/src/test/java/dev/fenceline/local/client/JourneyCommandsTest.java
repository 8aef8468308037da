package dev.fenceline.local.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.cli.Run;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.Tracked;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The service, through the commands, must say what {@code replay} says of the same pings. */
class JourneyCommandsTest extends ClientFixture {
    private static final long DAY_MILLIS = 86_400_000;
    private static final long START_MILLIS =
            Instant.parse("2023-11-15T00:00:00Z").toEpochMilli();
    private static final String FENCES = fences(0);
    private static final String MOVED_FENCES = fences(1);
    private static final String NO_TAGS = "asset_id,tags\nvan,warm\n";
    private static final String COLD = "asset_id,tags\nvan,cold\n";

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void inAnyOrderOfArrival(int seed) {
        var random = new Random(seed);
        List<Ping> pings = drive(random, 2);
        List<Ping> arrivals = new ArrayList<>(pings);
        arrivals.addAll(pings.subList(100, 150));
        switch (seed % 3) {
            case 1 -> Collections.shuffle(arrivals, random);
            case 2 -> Collections.reverse(arrivals);
            default -> {}
        }
        api.ok("POST", "/fences", FENCES);
        moveClockTo(START_MILLIS + 2 * DAY_MILLIS);
        send("van", arrivals);
        test.settle();

        assertThat(api.column("/assets/van/track?limit=1000", "stray")).contains("true");
        for (String flags : List.of("", " --format csv --stop-seconds 60")) {
            assertThat(ask("trips" + flags))
                    .hasSizeGreaterThan(10)
                    .isEqualTo(replay("--trips" + flags, FENCES, NO_TAGS, pings));
        }
        for (String flags : List.of("", " --format csv --by month", " --timezone -06:00")) {
            assertThat(ask("distances" + flags))
                    .hasSizeGreaterThan(2)
                    .isEqualTo(replay("--distances" + flags, FENCES, NO_TAGS, pings));
        }
        for (int window = 0; window < 10; window++) {
            long sinceMillis = pings.get(random.nextInt(pings.size())).timeMillis();
            assertThat(ask("trips"))
                    .containsSequence(ask("trips --since " + sinceMillis + " --until " + (sinceMillis + 3_600_000)));
        }
    }

    /** The first day has the first fences, the second the moved ones, and the third a new tag as well. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void acrossAnEditAndARetagAtMidnight(boolean areMostPingsLate) {
        List<Ping> pings = drive(new Random(7), 3);
        List<Ping> late = new ArrayList<>();
        api.ok("POST", "/fences", FENCES);
        for (int day = 0; day < 3; day++) {
            moveClockTo(START_MILLIS + day * DAY_MILLIS);
            if (day == 1) {
                api.ok("POST", "/fences", MOVED_FENCES);
            } else if (day == 2) {
                api.ok("PATCH", "/assets/van", "{'tags':['cold']}");
            }
            for (int i = 0; i < pings.size(); i++) {
                Ping ping = pings.get(i);
                if ((ping.timeMillis() - START_MILLIS) / DAY_MILLIS != day) {
                    continue;
                }
                if (areMostPingsLate && i % 50 != 0) {
                    late.add(ping);
                } else {
                    moveClockTo(ping.timeMillis());
                    send("van", List.of(ping));
                }
            }
        }
        moveClockTo(START_MILLIS + 3 * DAY_MILLIS);
        Collections.shuffle(late, new Random(8));
        send("van", late);
        test.settle();

        List<List<String>> replayed = List.of(
                replay("--distances", FENCES, NO_TAGS, pings),
                replay("--distances", MOVED_FENCES, NO_TAGS, pings),
                replay("--distances", MOVED_FENCES, COLD, pings));
        assertThat(replayed).doesNotHaveDuplicates();
        assertThat(ask("distances"))
                .isEqualTo(IntStream.range(0, 3)
                        .boxed()
                        .flatMap(day -> replayed.get(day).stream().filter(row -> row.contains("2023-11-" + (15 + day))))
                        .toList());
    }

    @Test
    void afterABackdatedEdit() {
        List<Ping> pings = drive(new Random(9), 2);
        api.ok("POST", "/fences", FENCES);
        moveClockTo(START_MILLIS + 2 * DAY_MILLIS);
        send("van", pings);
        moveClockTo(START_MILLIS + 6 * DAY_MILLIS);
        List<String> before = ask("distances");

        api.ok("POST", "/fences?effective_from=2023-11-01", MOVED_FENCES);

        assertThat(ask("distances"))
                .isNotEqualTo(before)
                .isEqualTo(replay("--distances", MOVED_FENCES, NO_TAGS, pings));
        assertThat(ask("trips")).isEqualTo(replay("--trips", MOVED_FENCES, NO_TAGS, pings));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?erase=true"})
    void afterARemoval(String erase) {
        List<Ping> pings = drive(new Random(10), 2);
        List<Ping> later = pings.subList(pings.size() / 2, pings.size());
        api.ok("POST", "/fences", FENCES);
        moveClockTo(later.get(0).timeMillis() - 1);
        send("van", pings.subList(0, pings.size() / 2));
        api.ok("DELETE", "/assets/van" + erase, "");
        moveClockTo(START_MILLIS + 2 * DAY_MILLIS);
        send("van", later);

        assertThat(ask("trips")).isEqualTo(replay("--trips", FENCES, NO_TAGS, later));
        assertThat(ask("distances")).isEqualTo(replay("--distances", FENCES, NO_TAGS, later));
    }

    /** After half an hour's silence, a fix 30 km away is no jump. Only the next ones show that the van never left. */
    @Test
    void aStrayInHindsightMakesNoTrip() {
        List<Ping> pings = IntStream.of(0, 10, 20, 1_820, 1_830, 1_840, 1_850, 1_860)
                .mapToObj(
                        second -> new Ping(second == 1_820 ? 10.42 : 10.005, 50.005, START_MILLIS + 1000L * second, 0))
                .toList();
        api.ok("POST", "/fences", FENCES);
        moveClockTo(START_MILLIS + DAY_MILLIS);
        send("van", pings);

        assertThat(replay("--trips", FENCES, NO_TAGS, pings))
                .isEqualTo(ask("trips"))
                .singleElement()
                .asString()
                .contains("\"stop\"", "00:00:00Z", "00:31:00Z");
        assertThat(replay("--distances", FENCES, NO_TAGS, pings)).isEmpty();
        assertThat(ask("distances")).isEmpty();
    }

    @Test
    void allAssetsAreListedAlsoOnceTheyHaveExpired() {
        moveClockTo(START_MILLIS + 2 * DAY_MILLIS);
        send("van", drive(new Random(11), 2));
        send("a?b", drive(new Random(12), 2));
        test.pass(Duration.ofDays(2), Duration.ofDays(1));

        assertThat(ask("distances --format csv").stream().skip(1).map(row -> row.substring(0, 14)))
                .containsExactly("2023-11-15,a?b", "2023-11-15,van", "2023-11-16,a?b", "2023-11-16,van");
        assertThat(ask("distances --asset van --since 2023-11-16")).hasSize(1);
        assertThat(ask("trips --asset a?b")).isNotEmpty().allMatch(row -> row.contains("\"a?b\""));

        front = request -> request.rawQuery().contains("id=van") ? trouble(Problem.Kind.TOO_LARGE) : pass(request);
        Run failed = run("distances", "--format", "csv");
        assertThat(failed.err()).contains("Staged trouble");
        assertThat(failed.out()).isEmpty();
    }

    @Test
    void aStopTimeOutOfRangeIsRefusedByItsFlag() {
        run("trips", "--stop-seconds", 5).assertFailed(2, "--stop-seconds must be from 30");
    }

    private static String fences(int firstPlot) {
        return Samples.collection(Stream.of(
                Samples.fence("a", firstPlot, "'name':'Yard'"),
                Samples.fence("b", firstPlot + 2, ""),
                Samples.fence(
                        "hours",
                        firstPlot + 2,
                        "'active_hours':{'timezone':'UTC','windows':[{'from':'06:00','to':'18:00'}]}"),
                Samples.fence("cold", 1, "'asset_tags':['cold']")));
    }

    /** Drives among the first plots and drifts at rest, with silences and with strays of both kinds. */
    private static List<Ping> drive(Random random, int days) {
        List<Ping> pings = new ArrayList<>();
        double lon = 10.005;
        double goal = lon;
        for (long millis = START_MILLIS + 1_000; millis < START_MILLIS + days * DAY_MILLIS; ) {
            if (random.nextInt(25) == 0) {
                goal = 10.005 + 0.01 * random.nextInt(8);
            }
            lon += Math.max(-0.007, Math.min(0.007, goal - lon));
            double lat = random.nextInt(40) == 0 ? 50.3 : 50.005 + 0.0001 * random.nextGaussian();
            pings.add(new Ping(lon, lat, millis, 0));
            millis += 1000L * (random.nextInt(12) == 0 ? 1_000 + random.nextInt(2_000) : 20 + random.nextInt(60));
        }
        return pings;
    }

    private void moveClockTo(long timeMillis) {
        test.memory.clock.sleep(timeMillis - test.memory.clock.nowMillis());
    }

    private void send(String asset, List<Ping> pings) {
        for (int from = 0; from < pings.size(); from += 100) {
            api.ok(
                    "POST",
                    "/locations",
                    Tracked.updates(asset, pings.subList(from, Math.min(pings.size(), from + 100))));
            test.drain();
        }
    }

    private List<String> ask(String command) {
        return linesOf(run((Object[]) command.split(" ")));
    }

    private List<String> replay(String flags, String fences, String profiles, List<Ping> pings) {
        String rows = pings.stream()
                .map(ping -> "van," + ping.lat() + "," + ping.lon() + "," + Instant.ofEpochMilli(ping.timeMillis()))
                .collect(Collectors.joining("\n", "device_id,lat,lng,ts\n", "\n"));
        Stream<Object> files = Stream.of(
                "replay",
                "--fences",
                file("fences.geojson", fences.replace('\'', '"')),
                "--assets",
                file("assets.csv", profiles),
                "--pings",
                file("pings.csv", rows));
        return linesOf(Run.of(Stream.concat(files, Stream.of(flags.split(" "))).toArray()));
    }

    private static List<String> linesOf(Run run) {
        assertThat(run.status()).as(run.err()).isZero();
        return run.lines();
    }
}
