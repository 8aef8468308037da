package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.ApiClient.Reply;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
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
                "{'device_id':42,'latitude':1.5,'longitude':-2,'ts':1699999999.5,'accuracy':8,'valid':true,'event_data':null}",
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
            {'lat':1,'lng':2}                                 | device_id is missing                        | missing_field
            {'device_id':1.5,'lat':1,'lng':2}                 | device_id must be a string or an integer    | invalid_id
            {'device_id':'a','asset_id':'b','lat':1,'lng':2}  | different values                            | conflicting_fields
            {'device_id':'a','lng':2}                         | lat is missing                              | missing_field
            {'device_id':'a','lat':1,'lng':null}              | lng is missing                              | missing_field
            {'device_id':'a','lat':'NaN','lng':2}             | lat must be a finite number                 | invalid_number
            {'device_id':'a','lat':1,'lng':1e999}             | lng must be a finite number                 | invalid_number
            {'device_id':'a','lat':true,'lng':2}              | lat must be a finite number                 | invalid_number
            {'device_id':'a','lat':'1d','lng':2}              | lat must be a finite number                 | invalid_number
            {'device_id':'a','lat':139,'lng':35}              | swapped                                     | position_out_of_range
            {'device_id':'a','lat':1,'lng':180.1}             | lng is out of the range                     | position_out_of_range
            {'device_id':'a','lat':0,'lng':-0.0}              | at 0,0                                      | zero_position
            {'device_id':'a','lat':1,'lng':2,'ts':946684799}  | before the year 2000                        | time_before_2000
            {'device_id':'a','lat':1,'lng':2,'ts':1700000301} | 5 minutes ahead                             | time_in_future
            {'device_id':'a','lat':1,'lng':2,'ts':'noon'}     | ts must be                                  | invalid_time
            {'device_id':'a','lat':1,'lng':2,'ts':{}}         | ts must be                                  | invalid_time
            {'device_id':'a','lat':1,'lng':2,'accuracy':'ok'} | accuracy must be                            | invalid_number
            [1,2]                                             | must be a JSON object                       | wrong_type
            {'device_id':'a','lat':1e-5,'lng':-1e-6}          | at 0,0                                      | zero_position
            {'device_id':'a','lat':1,'lng':2,'valid':false}   | not valid                                   | invalid_fix
            """)
    void aBadPingHasItsOwnReasonAndSinksNoOther(String bad, String reason, String code) {
        Reply mixed = post(ping("good", 0, now), bad);

        assertThat(mixed.status()).isEqualTo(202);
        assertThat(mixed.json().at("/rejected/0/index").asInt()).isEqualTo(1);
        assertThat(mixed.json().at("/rejected/0/reason").asText()).contains(reason);
        assertThat(mixed.json().at("/rejected/0/code").asText()).isEqualTo(code);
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
        assertThat(pings()).allMatch(ping -> ping.details().untimed());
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
    void anAssetHasABurstOfTenThousandRequestsAndThenTenASecond() {
        String busy = ping("busy", 0, now);
        for (int i = 0; i < 10_000; i++) {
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
    void whatTheStreamDoesNotTakeIsA503OnEveryRoute() {
        ApiClient client = clientOver(entries -> entries.subList(0, 1));

        assertThat(client.call("POST", "/locations", updates(ping("a", 0, now), ping("b", 0, now)))
                        .status())
                .isEqualTo(503);
        assertThat(client.call("GET", "/osmand/" + TestService.ADMIN_KEY + "?id=a&lat=1&lon=2", "")
                        .status())
                .isEqualTo(503);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "[%s]", "{'device_id':'gateway','updates':[%s]}"})
    void aBodyIsAPingAListOrUpdates(String body) {
        api.ok("POST", "/locations", body.replace("%s", "{'device_id':'a','lat':1,'lng':2,'ts':1699999999}"));

        assertThat(assets()).containsExactly("a");
        assertThat(pings()).containsExactly(new Ping(2, 1, now - 1_000, 0));
    }

    @Test
    void aPingCarriesItsSpeedAndData() {
        Reply reply = post(
                "{'device_id':'a','event_data':{'order': [1.10, {}]},'lat':1,'lng':2,'ts':1699999999,'speed_kph':0}");

        assertThat(reply.json().has("warnings")).isFalse();
        assertThat(pings().get(0).details()).isEqualTo(new Ping.Details(0.0, "{\"order\":[1.10,{}]}", false, 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'speed_kph':-1                | speed_ignored
            'speed_kph':'fast'            | speed_ignored
            'speed_kph':{'a':1}           | speed_ignored
            'speed_kph':1e999             | speed_ignored
            'event_data':['private']      | event_data_ignored
            'event_data':'private'        | event_data_ignored
            'event_data':{'private':'%s'} | event_data_ignored
            """)
    void anUnusableExtraIsLeftOutWithAWarning(String extra, String code) {
        String bad = "{'device_id':'a'," + extra.replace("%s", "x".repeat(243)) + ",'lat':1,'lng':2,'ts':1699999999}";
        Reply reply = post(ping("b", 0, now), bad);

        assertThat(reply.json().get("accepted").asInt()).isEqualTo(2);
        assertThat(reply.json().at("/warnings/0/index").asInt()).isEqualTo(1);
        assertThat(reply.json().at("/warnings/0/code").asText()).isEqualTo(code);
        assertThat(reply.json().toString()).doesNotContain("private");
        assertThat(pings()).extracting(Ping::details).containsOnly(Ping.Details.NONE);
    }

    @Test
    void theLargestRequestMakesRecordsThatKinesisTakes() {
        String data = "'event_data':{'k':'" + "x".repeat(248) + "'},'speed_kph':1.23456789012,'accuracy':1.23456789012";
        post(many(
                5_000,
                i -> "{'device_id':'a','lat':" + Math.sin(i + 1) + ",'lng':2,'ts':" + (now - i * 999L) + "," + data
                        + "}"));

        assertThat(test.memory.stream.from(0)).allMatch(record -> record.data().length < 1_000_000);
        assertThat(pings()).hasSize(5_000).allMatch(ping -> ping.details().eventData() != null);
        assertThat(pings().stream().map(Ping::timeMillis).toList()).isSorted();
    }

    @Test
    void aTimeFromBeforeAWeekRolloverIsLeftAlone() {
        long old = now - Duration.ofDays(1024 * 7).toMillis();
        post(ping("a", 0, old));

        assertThat(pings()).extracting(Ping::timeMillis).containsExactly(old);
    }

    @Test
    void aBusyOwnerIsToldHowLongToWait() {
        ApiClient client = clientOver(new RecordStream() {
            @Override
            public List<Entry> append(List<Entry> entries) {
                return test.memory.stream.append(entries);
            }

            @Override
            public Duration pushBack(String owner) {
                return Duration.ofMillis(6_500);
            }
        });

        Reply program = client.call("POST", "/locations", ping("a", 0, now));
        Reply phone = client.call("GET", "/osmand/" + TestService.ADMIN_KEY + "?id=a&lat=1&lon=2", "");

        assertThat(List.of(program, phone))
                .extracting(
                        reply -> reply.status() + " " + reply.json().get("code").asText() + " "
                                + reply.headers().get("Retry-After"))
                .containsExactly("429 owner_busy 7", "503 owner_busy 7");
        assertThat(records()).isEmpty();
    }

    private Reply post(String... pings) {
        return api.call("POST", "/locations", updates(pings));
    }

    private static String[] many(int count, IntFunction<String> ping) {
        return IntStream.range(0, count).mapToObj(ping).toArray(String[]::new);
    }
}
