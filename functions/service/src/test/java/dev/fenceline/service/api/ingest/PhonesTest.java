package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.testing.TestService.ADMIN_KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.testing.ApiClient.Reply;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PhonesTest extends IngestFixture {
    private static final Ping FIX = new Ping(13.4, 52.5, 1_699_999_200_000L, 6);
    private static final String OWNTRACKS_FIX =
            "'_type':'location','tid':'xy','lat':52.5,'lon':13.4,'tst':1699999200,'acc':6";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', emptyValue = "", textBlock = """
            POST | ?id=cab&lat=52.5&lon=13.4&timestamp=1699999200&accuracy=6.0&hdop=99      | ``
            GET  | ?deviceid=cab&location=52.5,13.4&timestamp=1699999200000&accuracy=6      | ``
            GET  | ?id=cab&lat=52.5&lon=13.4&timestamp=2023-11-14T23:00:00+01:00&accuracy=6 | ``
            GET  | ?id=cab&lat=52.5&lon=13.4&timestamp=2023-11-14%2022:00:00&accuracy=6     | ``
            POST | ``      | id=cab&lat=52.5&lon=13.4&timestamp=1699999200&accuracy=6&valid=true
            GET  | ?device_id=cab&latitude=52.5&longitude=13.4&ts=1699999200&accuracy=6     | ``
            POST | ``      | {'device_id':'cab','lat':52.5,'lng':13.4,'timestamp':1699999200,'accuracy':6}
            POST | ?id=cab | {'lat':'52.5','lon':'13.4','timestamp':'1699999200','accuracy':'6','valid':true}
            POST | ?id=cab | lat=52.5&lon=13.4&timestamp=2023-11-14T22%3A00%3A00Z&accuracy=6
            POST | ``      | {'device_id':'cab','location':{'timestamp':'2023-11-14T22:00:00.000Z','_':'&id=x','coords':{'latitude':52.5,'longitude':13.4,'accuracy':6}}}
            POST | ``      | {'device_id':'cab','location':[{},{'timestamp':1699999200,'coords':{'latitude':52.5,'longitude':13.4,'accuracy':6}}]}
            """)
    void traccarInEveryForm(String method, String query, String body) {
        Reply reply = test.client(null).call(method, "/osmand/" + ADMIN_KEY + query, body);

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.headers()).doesNotContainKey("Content-Type");
        assertOneFixOf("cab");
    }

    @ParameterizedTest
    @CsvSource({"header, ?d=query, header", ", ?u=fleet&d=query, query", ", '', topic"})
    void ownTracksNamesTheAssetByItsDevice(String header, String query, String asset) {
        String basic = "Basic " + Base64.getEncoder().encodeToString(("fleet:" + ADMIN_KEY).getBytes(UTF_8));
        Map<String, String> headers =
                header == null ? Map.of("authorization", basic) : Map.of("authorization", basic, "x-limit-d", header);
        String body = "{" + OWNTRACKS_FIX + ",'created_at':1700000000,'topic':'owntracks/fleet/topic'}";

        Reply reply = test.client(null)
                .call(
                        "POST",
                        "/owntracks" + query,
                        headers,
                        body.replace('\'', '"').getBytes(UTF_8));

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.json()).hasToString("[]");
        assertOneFixOf(asset);
    }

    @Test
    void overlandGivesOnlyItsFixes() {
        String later = "'device_id':'cab','timestamp':'2023-11-14T22:10:00Z'";
        Reply reply = api.call(
                "POST",
                "/overland",
                "{'current':" + overland(later) + ",'locations':[{'properties':{'action':'paused'}},"
                        + overland(later + ",'type':'trip'") + "," + overland(later + ",'action':'visit'") + ","
                        + overland("'device_id':'','unique_id':'cab','timestamp':'2023-11-14T15:00:00-0700'") + "]}");

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.json()).hasToString("{\"result\":\"ok\"}");
        assertOneFixOf("cab");
    }

    @Test
    void overlandWithoutADeviceIdReportsTheKeysAsset() {
        test.client(keyBoundTo("cab"))
                .ok(
                        "POST",
                        "/overland",
                        "{'locations':[" + overland("'unique_id':'X-1','timestamp':1699999200") + "]}");

        assertOneFixOf("cab");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', emptyValue = "", textBlock = """
            /osmand/KEY     | id=cab&batt=80                                     | 0
            /osmand/KEY     | {'device_id':'cab','location':{'event':'beat'}}    | 0
            /osmand/KEY     | id=cab&lat=1&lon=2&valid=0                         | 1
            /osmand/KEY     | id=cab&lat=0&lon=0                                 | 1
            /osmand/KEY     | id=cab&lat=1                                       | 1
            /osmand/KEY     | id=another&lat=1&lon=2                             | 1
            /osmand/KEY     | {'device_id':                                      | 1
            /owntracks      | ``                                                 | 0
            /owntracks      | {'_type':'transition','lat':1,'lon':2}             | 0
            /owntracks      | {'_type':'encrypted','data':'AA=='}                | 1
            /owntracks      | {'_type':'location','lat':1,'lon':2,'tst':7000000} | 1
            /owntracks      | not json                                           | 1
            /traccar/KEY    | {'device':{'uniqueId':'cab'},'event':{}}           | 0
            /traccar/KEY    | {'lat':1,'lon':2}                                  | 1
            /overland       | {'locations':[]}                                   | 0
            /overland       | {'locations':[{'geometry':null},7]}                | 2
            /overland       | {}                                                 | 1
            """)
    void whatCanNeverBeValidIsAcknowledged(String path, String body, int counted) {
        String key = keyBoundTo("cab");

        assertThat(test.client(key).call("POST", path.replace("KEY", key), body).status())
                .isEqualTo(200);
        assertThat(pings()).isEmpty();
        assertThat(assets())
                .as("the refusal is noted on the key's own asset")
                .isEqualTo(counted == 0 ? List.of() : List.of("cab"));
        assertThat(refused()).isEqualTo(counted);
        assertThat(test.memory.telemetry.warnings())
                .hasSize(Math.min(counted, 1))
                .noneMatch(line -> line.contains(key));
    }

    @Test
    void aRateLimitIsAnErrorEvenForPartOfABatchSoThatThePhoneKeepsIt() {
        for (int i = 0; i < 10_000; i++) {
            api.ok("GET", "/osmand/" + ADMIN_KEY + "?id=cab&lat=1&lon=2&timestamp=1699999200", "");
        }

        assertThat(api.call("POST", "/owntracks?d=cab", "{" + OWNTRACKS_FIX + "}")
                        .status())
                .isEqualTo(503);
        String batch = "{'locations':[" + overland("'device_id':'cab'") + "," + overland("'device_id':'calm'") + "]}";
        assertThat(api.call("POST", "/overland", batch).status()).isEqualTo(503);
    }

    @Test
    void aBatchPastTheLimitIsRefusedRatherThanPartlyLost() {
        Reply reply = api.call("POST", "/overland", "{'locations':[" + "{},".repeat(5_000) + "{}]}");

        assertThat(reply.status()).isEqualTo(413);
        assertThat(reply.detail()).contains("5,000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/traccar/", "/osmand/"})
    void aTraccarServerForwardsItsDevices(String route) {
        api.ok("POST", route + ADMIN_KEY, forwarded("'valid':true,'outdated':false"));

        assertOneFixOf("356");
    }

    @ParameterizedTest
    @MethodSource
    void eachProtocolHasItsUnitOfSpeed(String target, String body, Double kph) {
        api.ok("POST", target, body);

        assertThat(pings())
                .singleElement()
                .extracting(ping -> ping.details().speedKph())
                .isEqualTo(kph);
        assertThat(test.memory.telemetry.warnings()).isEmpty();
    }

    static Stream<Arguments> eachProtocolHasItsUnitOfSpeed() {
        String osmand = "/osmand/" + ADMIN_KEY + "?id=cab&lat=1&lon=2";
        return Stream.of(
                arguments(osmand, "speed=10", 18.52),
                arguments(osmand + "&speed=10", "{}", 18.52),
                arguments(osmand, "speed=-1", null),
                arguments(osmand, "speed=1&speed_mps=10", 36.0),
                arguments(osmand, "speed_kph=10", 10.0),
                arguments(osmand, "{'speed':10}", 36.0),
                arguments(osmand, "{'location':{'coords':{'latitude':1,'longitude':2,'speed':1.1}}}", 3.96),
                arguments("/traccar/" + ADMIN_KEY, forwarded("'speed':10.0"), 18.52),
                arguments("/owntracks/?d=cab", "{" + OWNTRACKS_FIX + ",'vel':10}", 10.0),
                arguments("/overland", "{'locations':[" + overland("'device_id':'cab','speed':10") + "]}", 36.0));
    }

    @Test
    void aTrackerMaySendDataAndAnUnusablePartIsLogged() {
        api.ok("GET", "/osmand/" + ADMIN_KEY + "?id=cab&lat=1&lon=2&speed=fast&event_data=%7B%22job%22:7%7D", "");

        assertThat(pings().get(0).details()).isEqualTo(new Ping.Details(null, "{\"job\":7}", true, 0));
        assertThat(test.memory.telemetry.warnings()).singleElement().asString().contains("speed");
    }

    @Test
    void aFixThatTheDeviceDisownsIsDroppedAndNoted() {
        api.ok("POST", "/owntracks?d=ios", "{" + OWNTRACKS_FIX.replace("'acc':6", "'acc':-1") + "}");
        api.ok(
                "POST",
                "/overland",
                "{'locations':[" + overland("'device_id':'walker'").replace(":6}", ":-1}") + "]}");
        api.ok("POST", "/traccar/" + ADMIN_KEY, forwarded("'valid':false"));
        api.ok("POST", "/owntracks?d=secretive", "{'_type':'encrypted'}");
        api.ok("POST", "/owntracks", "{" + OWNTRACKS_FIX + "}");

        assertThat(pings()).isEmpty();
        assertThat(refusalNotes())
                .containsExactly(
                        "ios invalid_fix", "walker invalid_fix", "356 invalid_fix", "secretive encrypted_message");
    }

    @Test
    void anAssetsRefusalsAreNotedOnceAMinute() {
        for (int second = 0; second <= 120; second += 10) {
            api.ok("GET", "/osmand/" + ADMIN_KEY + "?id=cab&lat=0&lon=0", "");
            test.memory.clock.advance(Duration.ofSeconds(10));
        }

        assertThat(records())
                .filteredOn(record -> record.content() instanceof AssetRecord.Refusal)
                .extracting(AssetRecord::arrivalMillis)
                .containsExactly(now, now + 60_000, now + 120_000);
    }

    @ParameterizedTest
    @CsvSource({"0, true", "2592000, true", "2592001, false", "-300, true", "-301, false"})
    void aClockThatRolledOverIsMended(long ageSeconds, boolean mended) {
        long trueMillis = now - 1000 * ageSeconds;
        long sentMillis = trueMillis - Duration.ofDays(1024 * 7).toMillis();
        api.ok("GET", "/osmand/" + ADMIN_KEY + "?id=cab&lat=1&lon=2&timestamp=" + sentMillis / 1000, "");

        assertThat(pings()).extracting(Ping::timeMillis).containsExactly(mended ? trueMillis : sentMillis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/osmand/" + ADMIN_KEY, "/traccar/" + ADMIN_KEY, "/owntracks", "/overland"})
    void aBodyThatCannotBeUnpackedIsNeverAcknowledged(String route) {
        byte[] gzipPassedOnAsText = "\u001f\ufffd\b\0".getBytes(UTF_8);
        for (String encoding : List.of("gzip", "br", "identity")) {
            Reply reply = api.call("POST", route, Map.of("content-encoding", encoding), gzipPassedOnAsText);

            assertThat(reply.status()).isEqualTo(400);
            assertThat(reply.json().get("code").asText()).isEqualTo("body_not_unpacked");
        }
    }

    private static String forwarded(String more) {
        return "{'position':{'deviceId':3,'fixTime':'2023-11-14T22:00:00.000+00:00','deviceTime':'2023-11-14T22:09:00Z',"
                + "'latitude':52.5,'longitude':13.4,'accuracy':6.0," + more + "},'device':{'id':3,'uniqueId':'356'}}";
    }

    private void assertOneFixOf(String asset) {
        assertThat(assets()).containsExactly(asset);
        assertThat(pings()).containsExactly(FIX);
        assertThat(refused()).isZero();
        assertThat(test.memory.telemetry.warnings()).isEmpty();
    }

    private static String overland(String properties) {
        return "{'type':'Feature','geometry':{'type':'Point','coordinates':[13.4,52.5]},'properties':{" + properties
                + ",'horizontal_accuracy':6}}";
    }
}
