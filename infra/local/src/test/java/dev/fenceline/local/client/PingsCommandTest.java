package dev.fenceline.local.client;

import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.cli.Run;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Metric;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PingsCommandTest extends ClientFixture {
    private static final long START_MILLIS = 1_600_000_000_000L;

    @Test
    void aFileInAnyOrderArrivesWholeAndInTimeThroughPassingTrouble() {
        api.ok("POST", "/fences", fence("yard", 0, ""));
        front = request -> switch (writes.size()) {
            case 2 -> trouble(Problem.Kind.RATE_LIMITED);
            case 3 -> trouble(Problem.Kind.UNAVAILABLE);
            default -> pass(request);
        };
        Path file = newestFirst(6_000);

        Run run = run("pings", "send", file);
        test.drain();

        assertThat(run.lines()).isEmpty();
        assertThat(run.err()).contains("6,000 pings accepted, 0 pings refused");
        assertThat(test.memory.telemetry.total(Metric.PINGS_LATE)).isZero();
        assertThat(api.items("/events")).hasSize(12);

        assertThat(run("pings", "send", file).status()).isZero();
        test.drain();
        assertThat(api.items("/events")).hasSize(12);
    }

    @Test
    void rateLimitedPingsAreSentAgainBeforeLaterOnes() {
        for (int i = 0; i < Limits.REQUEST_BURST_PER_ASSET; i++) {
            api.ok("POST", "/locations", updates(ping("van0", 1, START_MILLIS - 1)));
        }
        front = request -> {
            ApiResponse response = pass(request);
            test.memory.clock.advance(Duration.ofSeconds(1));
            return response;
        };

        Run run = run("pings", "send", newestFirst(2_500));
        test.drain();

        assertThat(run.err()).contains("2,500 pings accepted, 0 pings refused");
        assertThat(writes).hasSize(3);
        assertThat(test.memory.telemetry.total(Metric.PINGS_LATE)).isZero();
    }

    @Test
    void theServicesRefusalsAreNamedByLine() {
        key = test.service.keys().create("default", Scope.INGEST, "van0").key();

        assertThat(run("pings", "send", newestFirst(2)).err())
                .contains("line 1: The key may only report the asset 'van0'", "1 ping accepted, 1 ping refused");
        run("pings", "send", newestFirst(1), "--asset", "other").assertFailed(2, "line 1", "refused every ping");
    }

    @Test
    void anOutageThatLastsSaysHowFarItGot() {
        front = request -> writes.size() > 1 ? trouble(Problem.Kind.UNAVAILABLE) : pass(request);

        run("pings", "send", newestFirst(2_500)).assertFailed(1, "503", "accepted 2,000 pings", "again is safe");
        assertThat(writes).hasSize(1 + ServiceClient.MAX_ATTEMPTS);
    }

    @Test
    void speedAndDataAreSentOn() {
        run(
                "pings",
                "send",
                jsonFile("a.jsonl", ping("van", 0, START_MILLIS).replace("}", ",'speed':10,'event_data':{'order':7}}")),
                "--speed-unit",
                "knots");

        assertThat(new String(writes.get(0).body(), UTF_8))
                .contains("\"speed_kph\":18.52", "\"event_data\":{\"order\":7}");
    }

    /** Two vans, which change plot every thousand seconds. */
    private Path newestFirst(int count) {
        return jsonFile(
                "pings.jsonl",
                IntStream.iterate(count - 1, i -> i >= 0, i -> i - 1)
                        .mapToObj(i -> ping("van" + i % 2, i / 1_000 % 2, START_MILLIS + 1000L * i))
                        .collect(Collectors.joining("\n")));
    }
}
