package dev.fenceline.service.api.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.TestService;
import dev.fenceline.service.tracks.Tracks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the pages of trips and distances end, and their CSV. */
class JourneyPagesTest extends JourneyFixture {
    @Test
    void aTripThatTakesNoTimeIsOnOnePage() {
        at(0);
        after(600);
        at(0);
        at(10);
        after(600);
        at(10);

        assertThat(api.column(TRIPS + "?limit=1", "kind")).containsExactly("stop", "trip", "stop");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                TRIPS + "?",
                TRIPS + "?since=2023-11-16T01:00&until=2023-11-18T01:00&",
                DISTANCES + "?",
                DISTANCES + "?timezone=Asia/Kolkata&since=2023-11-16T07:03&until=2023-11-18T07:03&"
            })
    void pagesGiveTheSameWhereverTheyEnd(String target) {
        addFence("a", 0, "");
        addFence("b", 1, "");
        shuttle(5);
        List<JsonNode> whole = api.items(target + "limit=1000");
        ApiClient brief = limitedTo(1, 100_000);

        assertThat(whole).hasSizeGreaterThan(5);
        assertThat(api.items(target + "limit=1")).isEqualTo(whole);
        assertThat(api.items(target + "limit=2")).isEqualTo(whole);
        assertThat(brief.get(target + "limit=1000").get("items").size()).isBetween(1, 3);
        assertThat(brief.items(target + "limit=1000")).isEqualTo(whole);
    }

    @Test
    void aPageEndsOnceItHasTakenLong() {
        shuttle(5);
        RowStore slow = Interposed.port(RowStore.class, backend.rows(), method -> after(3));
        ApiClient client = routesOver(new Tracks(slow, Duration.ofDays(30)), JourneyRoutes.PingLimits.DEFAULTS);

        assertThat(client.get(DISTANCES).get("next").isNull()).isFalse();
        assertThat(client.items(DISTANCES)).isEqualTo(api.items(DISTANCES));
    }

    @Test
    void whatCannotBeCutIntoPagesIsRefusedPastTheLimit() {
        shuttle(5);
        ApiClient limited = limitedTo(100, 800);

        assertThat(limited.items(DISTANCES)).isEqualTo(api.items(DISTANCES));
        for (String target : List.of(DISTANCES + "?by=month", DISTANCES + "?format=csv", TRIPS + "?format=csv")) {
            ApiClient.Reply reply = limited.call("GET", target, "");
            assertThat(reply.status()).isEqualTo(413);
            assertThat(reply.json().get("code").asText()).isEqualTo("too_many_pings");
        }
    }

    @Test
    void aCsvIsWholeWhateverTheLimit() {
        addFence("yard", 0, "'name':'=1+1'");
        at(5);
        after(600);
        at(5);
        after(60);
        at(15);

        assertThat(csv(TRIPS))
                .containsExactly(
                        "asset_id,kind,start,end,meters,inferred_meters,lat,lng,fence_ids",
                        "van,stop,2023-11-15T00:00:00Z,2023-11-15T00:10:00Z,0,0,50.005,10.005,yard",
                        "van,trip,2023-11-15T00:10:00Z,2023-11-15T00:11:00Z,716.9,0,,,");
        assertThat(csv(DISTANCES))
                .containsExactly(
                        "period,asset_id,fence_id,fence_name,meters,inferred_meters",
                        "2023-11-15,van,,,716.9,0",
                        "2023-11-15,van,yard,'=1+1,358.4,0");
        assertThat(api.column(TRIPS + "?stop_seconds=601", "kind")).containsExactly("trip");
    }

    @ParameterizedTest
    @CsvSource({"trips,2023-11-15", "distances,5 stop", "distances,2023-13-01 yard"})
    void aCursorOfAnotherListIsRefused(String list, String position) {
        assertThat(api.call("GET", "/assets/van/" + list + "?cursor=" + Pages.cursor(position), "")
                        .detail())
                .contains("cursor must be");
    }

    private List<String> csv(String path) {
        ApiResponse response = api.api()
                .handle(new ApiRequest(
                        "GET",
                        path,
                        "format=csv&limit=1",
                        Map.of("authorization", "Bearer " + api.key()),
                        new byte[0]));
        return new String(response.body(), UTF_8).lines().toList();
    }

    private ApiClient limitedTo(long perPage, long atMost) {
        return routesOver(tracks, new JourneyRoutes.PingLimits(perPage, atMost));
    }

    private ApiClient routesOver(Tracks stored, JourneyRoutes.PingLimits limits) {
        var routes = new JourneyRoutes(
                new Journeys(assets, stored, catalogues, backend.settings().judge(), clock), clock, limits);
        return new ApiClient(
                new Api(
                        routes.routes(),
                        new Authenticator(test.service.keys(), clock, TestService.ADMIN_KEY),
                        new AuditLog(backend.rows(), clock, backend.telemetry(), Duration.ofDays(1)),
                        backend.telemetry()),
                TestService.ADMIN_KEY);
    }
}
