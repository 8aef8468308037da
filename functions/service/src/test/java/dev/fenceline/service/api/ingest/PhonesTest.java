package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.testing.TestService.ADMIN_KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.testing.ApiClient.Reply;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
            /overland       | {'locations':[]}                                   | 0
            /overland       | {'locations':[{'geometry':null},7]}                | 2
            /overland       | {}                                                 | 1
            """)
    void whatCanNeverBeValidIsAcknowledged(String path, String body, int counted) {
        String key = keyBoundTo("cab");

        assertThat(test.client(key).call("POST", path.replace("KEY", key), body).status())
                .isEqualTo(200);
        assertThat(records()).isEmpty();
        assertThat(refused()).isEqualTo(counted);
        assertThat(test.memory.telemetry.warnings())
                .hasSize(Math.min(counted, 1))
                .noneMatch(line -> line.contains(key));
    }

    @Test
    void aRateLimitIsAnErrorEvenForPartOfABatchSoThatThePhoneKeepsIt() {
        for (int i = 0; i < 100; i++) {
            api.ok("GET", "/osmand/" + ADMIN_KEY + "?id=cab&lat=1&lon=2&timestamp=1699999200", "");
        }

        assertThat(api.call("POST", "/owntracks?d=cab", "{" + OWNTRACKS_FIX + "}")
                        .status())
                .isEqualTo(429);
        String batch = "{'locations':[" + overland("'device_id':'cab'") + "," + overland("'device_id':'calm'") + "]}";
        assertThat(api.call("POST", "/overland", batch).status()).isEqualTo(429);
    }

    @Test
    void aBatchPastTheLimitIsRefusedRatherThanPartlyLost() {
        Reply reply = api.call("POST", "/overland", "{'locations':[" + "{},".repeat(5_000) + "{}]}");

        assertThat(reply.status()).isEqualTo(413);
        assertThat(reply.detail()).contains("5,000");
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
