package dev.fenceline.service.api.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.PipelineFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VisitRoutesTest extends PipelineFixture {
    /** 22:00 in Berlin, before a day of 25 hours. */
    private static final long START_MILLIS =
            Instant.parse("2023-10-28T20:00:00Z").toEpochMilli();

    private static long hour(double hours) {
        return START_MILLIS + Math.round(hours * 3_600_000);
    }

    @BeforeEach
    void aLongVisitAndAnOpenOne() {
        addFence("yard", 0, "'name':'=1+1','trigger_on':'enter'");
        for (double hours : new double[] {0, 20, 28, 29, 30}) {
            report("van", hours == 28 ? 1 : 0, hour(hours));
        }
        test.drain();
    }

    private List<String> totals(String query) {
        return api.items("/visits/totals?limit=1&" + query).stream()
                .map(total -> Stream.of("period", "visits", "seconds", "inferred_seconds")
                        .map(name -> total.get(name).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void visitsAreListedWhateverTheFencePublishes() {
        List<JsonNode> visits = api.items("/visits?limit=1");
        assertThat(visits.get(0).toString().replace('"', '\''))
                .isEqualTo(
                        "{'id':'" + api.column("/events", "visit_id").get(0)
                                + "','asset_id':'van','fence_id':'yard','fence_name':'=1+1',"
                                + "'arrival':'2023-10-28T20:00:00Z','departure':'2023-10-30T00:00:00Z','duration_seconds':100800,'began_by':'first_seen','ended_by':'moved','last_ping_at':'2023-10-29T16:00:00Z'}");
        assertThat(visits.get(1).toString().replace('"', '\''))
                .endsWith(
                        "'departure':null,'duration_seconds':null,'began_by':'moved','ended_by':'open','last_ping_at':'2023-10-30T02:00:00Z'}");
    }

    @ParameterizedTest
    @CsvSource({"26,27,1", "28,29,0", "27,29.5,2", "-5,0,0", "900,901,1"})
    void aVisitIsListedForEveryTimeThatItOverlaps(double sinceHours, double untilHours, int count) {
        for (String filter : List.of("", "&asset_id=van", "&fence_id=yard", "&asset_id=van&fence_id=yard")) {
            assertThat(api.items("/visits?since=" + hour(sinceHours) + "&until=" + hour(untilHours) + filter))
                    .as(filter)
                    .hasSize(count);
        }
    }

    @Test
    void aBoundWithNoOffsetIsInTheGivenZone() {
        assertThat(totals("timezone=Europe/Berlin&since=2023-10-29&until=2023-10-30"))
                .containsExactly("2023-10-29 0 64800 25200");
        assertThat(totals("timezone=Europe/Berlin&since=2023-10-29t23:00&until=2023-10-29T23:00Z"))
                .containsExactly("2023-10-29 0 0 3600");
        assertThat(api.items("/visits?until=2023-10-28T21:00")).hasSize(1);
        assertThat(api.items("/visits?until=2023-10-28T21:00&timezone=Europe/Berlin"))
                .isEmpty();
    }

    @Test
    void freeTimeRunsFromEachArrivalWhereverTheTotalsBegin() {
        assertThat(totals("timezone=Europe/Berlin&free_seconds=10800"))
                .containsExactly("2023-10-28 1 0 0", "2023-10-29 0 61200 25200", "2023-10-30 1 0 3600");
        assertThat(totals("timezone=Europe/Berlin&free_seconds=10800&since=2023-10-29"))
                .containsExactly("2023-10-29 0 61200 25200", "2023-10-30 1 0 3600");
        assertThat(api.call("GET", "/visits/totals?free_seconds=-1", "").status())
                .isEqualTo(400);
    }

    @Test
    void aCursorOfAnotherListIsRefused() {
        String cursor = api.get("/visits?limit=1").get("next").asText();

        assertThat(api.call("GET", "/visits/totals?cursor=" + cursor, "")
                        .json()
                        .get("code")
                        .asText())
                .isEqualTo("invalid_cursor");
    }

    @Test
    void totalsAreSplitAtLocalMidnightAndCutAtTheFilter() {
        assertThat(totals("by=day&timezone=Europe/Berlin"))
                .containsExactly("2023-10-28 1 7200 0", "2023-10-29 0 64800 25200", "2023-10-30 1 3600 3600");
        assertThat(totals("by=month")).containsExactly("2023-10 2 75600 28800");
        assertThat(totals("by=month&since=" + hour(27) + "&until=" + hour(29.5)))
                .containsExactly("2023-10 1 1800 3600");
    }

    @Test
    void aDeadTrackerRunsUpNoBill() {
        test.pass(Duration.ofDays(2), Duration.ofHours(6));
        assertThat(totals("by=month")).containsExactly("2023-10 2 75600 115200");
    }

    @Test
    void aVisitIsKeptAsLongAsTheHistoryFromItsEnd() {
        test.pass(Duration.ofDays(2), Duration.ofDays(1));
        clock.advance(Duration.ofDays(88).plusHours(1));
        assertThat(api.column("/visits", "ended_by")).containsExactly("expired");
    }

    @Test
    void namesAreAddedOnRequestAlsoForARemovedAsset() {
        api.ok("PATCH", "/assets/van", "{'name':'Blue van'}");
        api.ok("PATCH", "/assets/gone", "{'name':'=Old van'}");
        report("gone", 0, hour(1));
        report("plain", 0, hour(2));
        test.drain();
        api.ok("DELETE", "/assets/gone", "");
        test.drain();

        assertThat(api.column("/visits?names=true", "asset_name"))
                .containsExactly("Blue van", "=Old van", "null", "Blue van");
        assertThat(api.column("/visits/totals?by=month&names=true", "asset_name"))
                .containsExactly("=Old van", "null", "Blue van");
        assertThat(totalsCsv("&names=true").lines().map(line -> line.substring(line.lastIndexOf(',') + 1)))
                .containsExactly("asset_name", "'=Old van", "", "Blue van");
    }

    @Test
    void csvKeepsTextAsText() {
        assertThat(totalsCsv(""))
                .isEqualTo(
                        "period,asset_id,fence_id,fence_name,visits,seconds,inferred_seconds\n2023-10,van,yard,'=1+1,2,75600,28800\n");
    }

    private String totalsCsv(String moreQuery) {
        ApiResponse csv = api.api()
                .handle(new ApiRequest(
                        "GET",
                        "/visits/totals",
                        "by=month&format=csv" + moreQuery,
                        Map.of("authorization", "Bearer " + api.key()),
                        new byte[0]));
        return new String(csv.body(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource({
        "/visits/totals?by=week,by",
        "/visits/totals?timezone=Mars/Olympus,timezone",
        "/visits?since=soon,since",
        "/visits?since=2023-11-02&until=2023-11-01,until",
        "/visits?format=xlsx,format",
        "/visits?asset=van,asset",
        "/assets/van/track?cursor=eA,cursor",
        "/assets/van/track?step_seconds=-1,step_seconds",
        "/assets/van/track/explain,ts"
    })
    void namesABadParameter(String target, String field) {
        ApiClient.Reply reply = api.call("GET", target, "");
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().get("field").asText()).isEqualTo(field);
    }

    @Test
    void aTrackIsThinnedAndExplained() {
        assertThat(api.items("/assets/van/track?limit=1&step_seconds=86400")).hasSize(3);
        assertThat(api.items("/assets/van/track?bbox=10.02,50,10.03,51")).hasSize(1);
        assertThat(api.items("/assets/van/track?since=" + hour(20) + "&until=" + hour(29)))
                .hasSize(2);
        assertThat(api.get("/assets/van/track/explain?ts=" + hour(28))
                        .at("/items/0/verdict")
                        .asText())
                .isEqualTo("exits");
        assertThat(api.call("GET", "/assets/van/track/explain?ts=" + hour(27), "")
                        .status())
                .isEqualTo(404);
    }

    @Test
    void anotherOwnerSeesNone() {
        ApiClient other = test.clientFor("other", Scope.READ);
        for (String list : List.of(
                "/visits", "/visits?asset_id=van", "/visits?fence_id=yard", "/visits/totals", "/assets/van/track")) {
            assertThat(other.items(list)).as(list).isEmpty();
        }
    }
}
