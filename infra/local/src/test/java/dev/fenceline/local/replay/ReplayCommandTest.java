package dev.fenceline.local.replay;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.files.ScratchFiles;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayCommandTest extends ScratchFiles {
    private static final long START_SECONDS = 1_600_000_000;

    @Test
    void printsTheVeryEventsThatTheServiceMakes() {
        String fences = fence("yard", 0, "'name':'Yard','consumers':['ops'],'dwell_seconds':30");
        String[] pings = {at("van", NOWHERE, 120), at("van", NOWHERE, 0), at("van", 0, 60), at("van", 0, 60), "{}"};
        var service = new TestService();
        service.admin.ok("POST", "/fences", fences);
        service.admin.ok("POST", "/locations", Samples.updates(pings));
        service.drain();

        Run run = replay(fences, "", pings);

        assertThat(run.lines())
                .hasSize(3)
                .isEqualTo(service.admin.items("/events").stream()
                        .map(event -> Json.text(((ObjectNode) event).without("published_at")))
                        .toList());
        assertThat(run.err())
                .contains(
                        "line 5",
                        "4 pings of 1 asset",
                        "3 events (1 enter, 1 exit, 1 dwell); 1 ping refused, 1 repeat");
    }

    @Test
    void timersOfSilentAssetsFireUpToTheLastPingAndTakeTheirPlaceInTime() {
        Run run = replay(
                collection(Stream.of(fence("yard", 0, "'dwell_seconds':100"), fence("shop", 1, ""))),
                "--asset-ttl 600",
                at("silent", 0, 0),
                at("busy", 1, 300),
                at("busy", 0, 650),
                at("busy", 0, 749));

        assertThat(events(run))
                .containsExactly(
                        "0 silent ENTER yard",
                        "100 silent DWELL yard",
                        "300 busy ENTER shop",
                        "600 silent EXIT yard",
                        "650 busy EXIT shop",
                        "650 busy ENTER yard");
    }

    @Test
    void flagsAreDefaultsThatAFenceOverrides() {
        String fences = collection(Stream.of(
                fence("default", 0, ""),
                fence("own", 0, "'debounce_seconds':0"),
                fence("off", 0, "'active':false,'debounce_seconds':0")));

        assertThat(events(replay(fences, "--debounce 30", at("van", 0, 0), at("van", NOWHERE, 10))))
                .containsExactly("0 van ENTER own", "10 van EXIT own");
    }

    @Test
    void aLongFileComesOutInOrderOfTimeThoughDebounceConfirmsLate() {
        // Every fourth ping is a lone asset's, whose enter only silence confirms.
        String[] pings = IntStream.range(0, 60_000)
                .mapToObj(i -> i % 4 == 0 ? at("parked" + i, 0, i) : at("shuttle", i / 100 % 2, i))
                .toArray(String[]::new);

        List<Long> seconds = events(replay(fence("yard", 0, ""), "--debounce 30", pings)).stream()
                .map(event -> Long.parseLong(event.split(" ", 2)[0]))
                .toList();

        assertThat(seconds).isSorted().hasSize(15_000 - 75 + 600);
    }

    @Test
    void visitsFollowMembershipWhateverIsPublishedAndShowHowTheyEnded() {
        String fences = fence("yard", 0, "'name':'Yard, north','trigger_on':'enter','on_expiry':'forget'");
        String[] pings = {at("lost", 0, 0), at("van", 1, 1), at("van", 0, 10), at("van", 1, 100), at("van", 0, 700)};

        Run csv = replay(fences, "--visits --format csv --asset-ttl 650", pings);

        assertThat(csv.lines().get(0)).endsWith(",ended_by,last_ping_at,id");
        assertThat(csv.lines())
                .map(line -> line.replaceFirst(",[^,]*,[^,]*$", ""))
                .containsExactly(
                        "asset_id,fence_id,fence_name,arrival,departure,duration_seconds,began_by,ended_by",
                        "lost,yard,\"Yard, north\",2020-09-13T12:26:40Z,2020-09-13T12:37:30Z,650,first_seen,expired",
                        "van,yard,\"Yard, north\",2020-09-13T12:26:50Z,2020-09-13T12:28:20Z,90,moved,moved",
                        "van,yard,\"Yard, north\",2020-09-13T12:38:20Z,,,moved,open");
        assertThat(csv.err()).contains("3 visits (1 still open)");
        assertThat(replay(fences, "--visits", pings).lines().get(2))
                .contains("\"departure\":null,\"duration_seconds\":null");
    }

    @Test
    void textThatASpreadsheetWouldRunStaysTextAndNumbersStayNumbers() {
        Run run = replay(
                "{'type':'circle','id':'@x;=2','name':' =SUM(A1)','center_lat':-0.0001,'center_lng':-70,'radius_meters':99}",
                "--format csv",
                "{'device_id':'+4917','lat':-0.0001,'lng':-70,'ts':1600000000}");

        assertThat(run.lines().get(1))
                .startsWith(
                        "2020-09-13T12:26:40Z,'+4917,enter,\"'@x;=2\",' =SUM(A1),first_seen,,-0.0001,-70,1600000000000,evt_");
    }

    @Test
    void anAssetThatCrossesTheAntimeridianWithinASplitIslandStaysInside() {
        Run run = replay(
                "{'type':'MultiPolygon','id':'isle','coordinates':[[[[179,-17],[180,-17],[180,-16],[179,-16]]],"
                        + "[[[-180,-17],[-179,-17],[-179,-16],[-180,-16]]]]}",
                "--max-speed 0",
                "{'device_id':'jeep','lat':-16.5,'lng':179.99999,'ts':1600000000}",
                "{'device_id':'jeep','lat':-16.5,'lng':-180,'ts':1600000001}",
                "{'device_id':'jeep','lat':-16.5,'lng':-179.9,'ts':1600000002}",
                "{'device_id':'jeep','lat':-16.5,'lng':-178.9,'ts':1600000003}");

        assertThat(events(run)).containsExactly("0 jeep ENTER isle", "3 jeep EXIT isle");
    }

    @ParameterizedTest
    @CsvSource({
        "--enter-margin 30, --exit-margin: exit_margin_meters (25.0) must exceed",
        "--debounce NaN, --debounce: debounce_seconds must be",
        "--asset-ttl 299, --asset-ttl",
        "--timezone Mars, not a zone",
        "--format xml, --format"
    })
    void aBadFlagIsNamed(String flags, String words) {
        replay(fence("yard", 0, ""), flags, at("van", 0, 0)).assertFailed(2, words);
    }

    @Test
    void unusableInputPrintsNoResult() {
        Run run = replay(fence("yard", 0, ""), "--format csv", "{'device_id':'van','lat':0,'lng':0,'ts':1600000000}");

        run.assertFailed(2, "no usable ping", "line 1");
        assertThat(run.out()).isEmpty();
    }

    private static String at(String asset, int plot, long seconds) {
        return Samples.ping(asset, plot, 1000 * (START_SECONDS + seconds));
    }

    private Run replay(String fences, String flags, String... pings) {
        Stream<Object> files = Stream.of(
                "replay",
                "--fences",
                jsonFile("f.geojson", fences),
                "--pings",
                jsonFile("p.jsonl", String.join("\n", pings)));
        return Run.of(Stream.concat(files, Stream.of(flags.split(" ")).filter(flag -> !flag.isEmpty()))
                .toArray());
    }

    private static List<String> events(Run run) {
        return run.lines().stream()
                .map(line -> StoredJson.read(line.getBytes(UTF_8), Event.class))
                .map(event -> (Instant.parse(event.occurredAt()).getEpochSecond() - START_SECONDS) + " "
                        + event.assetId() + " " + event.eventType() + " " + event.fenceId())
                .toList();
    }
}
