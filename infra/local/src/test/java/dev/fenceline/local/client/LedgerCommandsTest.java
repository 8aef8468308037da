package dev.fenceline.local.client;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingOptions;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.cli.Run;
import dev.fenceline.service.testing.Samples;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LedgerCommandsTest extends ClientFixture {
    private static final long HOUR_MILLIS = 3_600_000;

    /** 2023-11-14T22:13:20Z. */
    private final long now = test.memory.clock.nowMillis();

    @Test
    void anExportedTrackIsReadBackExactly() {
        List<String> ids =
                List.of(" a ", "#1", "'t Hart", "+4915", "-", "12.0", "3.5E+14", "=1;2", "Total", "a?b", "e\u0301");
        Map<String, Ping> sent = new HashMap<>();
        for (String id : ids) {
            var ping = new Ping(
                    -10.123456789012, 1e-4, now - 1, 1.234, new Ping.Details(0.0, "{\"a\":[\"=x,y\",1.10]}", false, 0));
            sent.put(id, ping);
            ObjectNode body = Json.MAPPER
                    .createObjectNode()
                    .put("device_id", id)
                    .put("lat", ping.lat())
                    .put("lng", ping.lon())
                    .put("ts", ping.timeMillis())
                    .put("accuracy", 1.234)
                    .put("speed_kph", 0);
            body.putObject("event_data").putArray("a").add("=x,y").add(new BigDecimal("1.10"));
            api.call("POST", "/locations", Map.of(), Json.bytes(body));
        }
        api.ok("POST", "/locations", "{'device_id':'untimed','lat':1,'lng':2}");
        sent.put("untimed", new Ping(2, 1, now, 0, new Ping.Details(null, null, true, 0)));
        test.drain();
        test.pass(Duration.ofDays(2), Duration.ofDays(1));
        assertThat(api.items("/assets")).as("all have expired").isEmpty();

        Run run = run("tracks");

        assertThat(run.lines().get(0))
                .isEqualTo("asset_id,ts,lat,lng,accuracy,speed_kph,event_data,stray,untimed,heard_until");
        assertThat(run.lines()).noneMatch(line -> line.matches("\"?[-+=].*"));
        assertThat(readBack(run.out())).isEqualTo(sent);
    }

    @Test
    void aTrackIsCutToAnAssetAndATime() {
        stay("van", now - 3 * HOUR_MILLIS, now - HOUR_MILLIS);
        stay("car", now - 3 * HOUR_MILLIS, now - HOUR_MILLIS);

        Run run = run("tracks", "--asset", "van", "--since", "2023-11-14T20:00+00:00", "--until", now / 1000);

        assertThat(run.lines()).hasSize(2).last().asString().startsWith("van,2023-11-14T21:13:20Z,");
        assertThat(run("tracks", "--asset", "van", "--since", "2023-11-15", "--timezone", "Asia/Dubai")
                        .lines())
                .isEqualTo(run.lines());
        run("tracks", "--since", "Monday").assertFailed(2, "--since must be");
    }

    @Test
    void visitsAndTheirTotalsAreThoseOfTheApi() {
        api.ok("POST", "/fences", Samples.fence("yard", 0, "'name':'=Yard'"));
        stay("van", now - 5 * HOUR_MILLIS, now - HOUR_MILLIS);

        assertThat(run("visits").lines())
                .containsExactly(api.items("/visits").get(0).toString());
        assertThat(run("visits", "--format", "csv").lines().get(1))
                .startsWith(
                        "van,yard,'=Yard,2023-11-14T17:13:20Z,2023-11-14T21:13:20Z,14400,first_seen,moved,2023-11-14T17:13:20Z,vis_");
        assertThat(run(
                                "visits",
                                "--by",
                                "day",
                                "--timezone",
                                "Asia/Dubai",
                                "--since",
                                "2023-11-14T18:00Z",
                                "--format",
                                "csv")
                        .lines())
                .containsExactly(
                        "period,asset_id,fence_id,fence_name,visits,seconds,inferred_seconds",
                        "2023-11-14,van,yard,'=Yard,0,0,7200",
                        "2023-11-15,van,yard,'=Yard,0,0,4400");
        assertThat(run("visits", "--by", "month").lines())
                .containsExactly(api.items("/visits/totals?by=month").get(0).toString());
        assertThat(run(
                                "visits",
                                "--by",
                                "day",
                                "--timezone",
                                "Asia/Dubai",
                                "--since",
                                "2023-11-15",
                                "--free-seconds",
                                "14000")
                        .lines())
                .singleElement()
                .asString()
                .contains("\"inferred_seconds\":400");
        assertThat(run("visits", "--fence", "another").lines()).isEmpty();
        run("visits", "--by", "day", "--timezone", "Mars").assertFailed(2, "--timezone");
        run("visits", "--free-seconds", "60").assertFailed(2, "--by");
        run("visits", "--by", "day", "--free-seconds", "-1").assertFailed(2, "--free-seconds");
    }

    @Test
    void eventsInCsvShowCorrectionsAndThoseWithNoFence() {
        api.ok("POST", "/fences", Samples.fence("yard", 0, "'event_data':{'job':7}"));
        api.ok("PATCH", "/assets/van", "{'name':'@Van','offline_after_seconds':60}");
        api.ok("POST", "/locations", Samples.updates(Samples.ping("van", NOWHERE, now)));
        stay("van", now - 2 * HOUR_MILLIS, now - HOUR_MILLIS);
        test.pass(Duration.ofMinutes(6), Duration.ofSeconds(30));

        assertThat(run("events", "--format", "csv", "--type", "correction")
                        .lines()
                        .get(1))
                .contains(",'@Van,", "{\"\"fence\"\":{\"\"job\"\":7}}\",,,,vis_")
                .endsWith(",2023-11-14T20:13:20Z,2023-11-14T21:13:20Z,,");
        assertThat(run("events", "--format", "csv", "--type", "offline").lines().get(1))
                .contains(",van,offline,,,");
    }

    private void stay(String asset, long arrivalMillis, long departureMillis) {
        api.ok(
                "POST",
                "/locations",
                Samples.updates(Samples.ping(asset, 0, arrivalMillis), Samples.ping(asset, NOWHERE, departureMillis)));
        test.drain();
    }

    private Map<String, Ping> readBack(String csv) {
        PingTable pings = PingFile.read(Source.of("week.csv", csv.getBytes(UTF_8)), PingOptions.NONE)
                .pings();
        return IntStream.range(0, pings.size())
                .boxed()
                .collect(Collectors.toMap(row -> pings.assetId(pings.assetIndex(row)), pings::ping));
    }
}
