package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.ingest.AssetThrottle;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.ApiClient.Reply;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationsTest extends IngestFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'device_id':42,'lat':1.5,'lng':-2,'ts':1699999999.5,'accuracy':8}",
                "{'asset_id':'42','lat':1.5,'lon':-2,'ts':1699999999500,'accuracy':8,'extra':{'lat':[9]}}",
                "{'device_id':42,'asset_id':'42','lat':'1.5','lng':'-2','ts':'1699999999.5','accuracy':'8'}",
                "{'device_id':42,'lat':1.5,'lng':-2,'lon':null,'ts':'2023-11-14T23:13:19.5+01:00','accuracy':8}",
                "{'device_id':42,'lat':1.5,'lng':-2,'timestamp':1699999999.5,'accuracy':8}"
            })
    void everySpellingIsOnePing(String ping) {
        Reply reply = post(ping);

        assertThat(reply.status()).isEqualTo(202);
        assertThat(reply.json()).hasToString("{\"accepted\":1,\"rejected\":[]}");
        assertThat(assets()).containsExactly("42");
        assertThat(pings()).containsExactly(new Ping(-2, 1.5, now - 500, 8));
        assertThat(test.memory.telemetry.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'lat':1,'lng':2}                                 | device_id is missing
            {'device_id':1.5,'lat':1,'lng':2}                 | device_id must be a string or an integer
            {'device_id':'a','asset_id':'b','lat':1,'lng':2}  | different values
            {'device_id':'a','lng':2}                         | lat is missing
            {'device_id':'a','lat':1,'lng':null}              | lng is missing
            {'device_id':'a','lat':'NaN','lng':2}             | lat must be a finite number
            {'device_id':'a','lat':1,'lng':1e999}             | lng must be a finite number
            {'device_id':'a','lat':true,'lng':2}              | lat must be a finite number
            {'device_id':'a','lat':'1d','lng':2}              | lat must be a finite number
            {'device_id':'a','lat':139,'lng':35}              | swapped
            {'device_id':'a','lat':1,'lng':180.1}             | lng is out of the range
            {'device_id':'a','lat':0,'lng':-0.0}              | exactly 0,0
            {'device_id':'a','lat':1,'lng':2,'ts':946684799}  | before the year 2000
            {'device_id':'a','lat':1,'lng':2,'ts':1700000301} | 5 minutes ahead
            {'device_id':'a','lat':1,'lng':2,'ts':'noon'}     | ts must be
            {'device_id':'a','lat':1,'lng':2,'ts':{}}         | ts must be
            {'device_id':'a','lat':1,'lng':2,'accuracy':'ok'} | accuracy must be
            [1,2]                                             | must be a JSON object
            """)
    void aBadPingHasItsOwnReasonAndSinksNoOther(String bad, String reason) {
        Reply mixed = post(ping("good", 0, now), bad);

        assertThat(mixed.status()).isEqualTo(202);
        assertThat(mixed.json().at("/rejected/0/index").asInt()).isEqualTo(1);
        assertThat(mixed.json().at("/rejected/0/reason").asText()).contains(reason);
        assertThat(assets()).containsExactly("good");
        assertThat(refused()).isEqualTo(1);

        Reply alone = post(bad);
        assertThat(alone.status()).isEqualTo(400);
        assertThat(alone.detail()).contains(reason);
    }

    @Test
    void theEdgesOfEachRangeAreValid() {
        post(
                "{'device_id':'a','lat':-90,'lng':180,'ts':946684800,'accuracy':-1}",
                "{'device_id':'a','lat':0,'lng':-180,'ts':1700000300}");

        assertThat(pings())
                .containsExactly(new Ping(180, -90, 946_684_800_000L, 0), new Ping(-180, 0, now + 300_000, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "{}",
                "{'updates':3}",
                "{'updates':[]}",
                "{'updates':[{'device_id':1,'lat':1,'lng':2}]}x"
            })
    void aBrokenBodyStoresNothing(String body) {
        assertThat(api.call("POST", "/locations", body).status()).isEqualTo(400);
        assertThat(records()).isEmpty();
    }

    @Test
    void eachAssetGetsOneRecordInOrderOfTimeWithTiesAsListed() {
        post(ping("a", 3, now), ping("042", 0, now), ping("a", 2, now - 1), ping("a", 1, now), ping("42", 0, now));

        assertThat(assets()).containsExactly("a", "042", "42");
        assertThat(records().get(0).pings()).extracting(Ping::lon).containsExactly(10.045, 10.065, 10.025);
    }

    @Test
    void pingsWithoutTimesFollowOneAnotherAcrossRequests() {
        String untimed = "{'device_id':'a','lat':1,'lng':2}";
        post(untimed, untimed, untimed);
        test.memory.clock.sleep(1);
        post(untimed);

        assertThat(pings()).extracting(Ping::timeMillis).containsExactly(now, now + 1, now + 2, now + 3);
    }

    @Test
    void anAssetHasTenPingsInEachSecondOfPingTime() {
        Reply reply = post(many(12, i -> ping("a", 0, now - 1_000 + Math.min(i * 99, 1_000))));

        assertThat(reply.json().get("accepted").asInt()).isEqualTo(11);
        assertThat(reply.json().at("/rejected/0/index").asInt()).isEqualTo(10);
        assertThat(reply.json().at("/rejected/0/reason").asText()).contains("10 pings per second");
    }

    @Test
    void pastFiveThousandPingsItStopsReading() {
        assertThat(post(many(5_000, i -> ping("a" + i, 0, now))).status()).isEqualTo(202);

        Reply reply = api.call("POST", "/locations", "{'updates':[" + "{},".repeat(5_001) + "never read");
        assertThat(reply.status()).isEqualTo(413);
        assertThat(reply.detail()).contains("5,000");
    }

    @Test
    void aBoundKeyReportsOnlyItsAssetAndNeedNotNameIt() {
        Reply reply = test.client(keyBoundTo("van"))
                .call("POST", "/locations", updates("{'lat':1,'lng':2}", ping("other", 0, now), ping("van", 0, now)));

        assertThat(reply.json().at("/rejected/0/reason").asText()).contains("only report the asset 'van'");
        assertThat(assets()).containsExactly("van");
        assertThat(pings()).hasSize(2);
    }

    @Test
    void anAssetHasABurstOfAHundredRequestsAndThenTenASecond() {
        String busy = ping("busy", 0, now);
        for (int i = 0; i < 100; i++) {
            assertThat(post(busy).status()).isEqualTo(202);
        }

        Reply limited = post(busy);
        assertThat(limited.status()).isEqualTo(429);
        assertThat(limited.headers()).containsEntry("Retry-After", "1");
        assertThat(post(busy, ping("calm", 0, now)).json().get("accepted").asInt())
                .isEqualTo(1);
        test.clientFor("another-owner", Scope.INGEST).ok("POST", "/locations", updates(busy));

        test.memory.clock.advance(Duration.ofSeconds(1));
        assertThat(IntStream.range(0, 20).filter(i -> post(busy).status() == 202))
                .hasSize(10);
    }

    @Test
    void theThrottleForgetsIdleAssetsAndBoundsBusyOnes() {
        var throttle = new AssetThrottle();
        for (int i = 0; i < 2 * AssetThrottle.MAX_ASSETS; i++) {
            throttle.admits(new AssetKey("owner", "a" + i), now);
        }
        assertThat(throttle.rememberedAssets()).isEqualTo(AssetThrottle.MAX_ASSETS);

        throttle.admits(new AssetKey("owner", "later"), now + 1_000);
        assertThat(throttle.rememberedAssets()).isEqualTo(1);
    }

    @Test
    void whatTheStreamDoesNotTakeIsA503OnEveryRoute() {
        Backend good = test.backend;
        var full = new Backend(
                entries -> entries.subList(0, 1),
                good.assets(),
                good.rows(),
                good.blobs(),
                good.queue(),
                good.telemetry(),
                good.clock(),
                good.settings());
        var client = new ApiClient(new Service(full, TestService.ADMIN_KEY).ingestApi(), TestService.ADMIN_KEY);

        assertThat(client.call("POST", "/locations", updates(ping("a", 0, now), ping("b", 0, now)))
                        .status())
                .isEqualTo(503);
        assertThat(client.call("GET", "/osmand/" + TestService.ADMIN_KEY + "?id=a&lat=1&lon=2", "")
                        .status())
                .isEqualTo(503);
    }

    private Reply post(String... pings) {
        return api.call("POST", "/locations", updates(pings));
    }

    private static String[] many(int count, IntFunction<String> ping) {
        return IntStream.range(0, count).mapToObj(ping).toArray(String[]::new);
    }
}
