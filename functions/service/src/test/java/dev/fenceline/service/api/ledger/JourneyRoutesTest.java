package dev.fenceline.service.api.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import dev.fenceline.service.testing.Tracked;
import dev.fenceline.service.tracks.Journey;
import dev.fenceline.service.tracks.Tracks;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The van drives along the middle of the plots. A place is given in thousandths of a degree east of 10, which are 71.7 m. */
class JourneyRoutesTest extends PipelineFixture {
    private static final String TRIPS = "/assets/van/trips";
    private static final String DISTANCES = "/assets/van/distances";
    private static final double METERS_PER_STEP = 71.688;

    private final Backend backend = test.backend;
    private final AssetReader assets = new AssetReader(backend.assets(), clock);
    private final Tracks tracks = new Tracks(backend.rows(), Duration.ofDays(30));
    private final Catalogues catalogues = new Catalogues(backend.rows(), backend.blobs());

    @BeforeEach
    void startAtMidnight() {
        clock.sleep(Instant.parse("2023-11-15T00:00:00Z").toEpochMilli() - clock.nowMillis());
    }

    @Test
    void aLegIsCutAtTheInstantOfEachEdit() {
        addFence("old", 0, "'name':'Before'");
        at(0);
        after(100);
        addFence("new", 0, "");
        after(100);
        api.ok("PUT", "/fences/old", Samples.fence("old", 5, "'name':'After'"));
        after(100);
        api.ok("DELETE", "/fences/new", "");
        after(200);
        at(10);

        assertThat(steps("")).containsExactly("null 10", "new 4", "old 4");
        assertThat(api.column(DISTANCES, "fence_name")).containsExactly("null", "new", "Before");
    }

    /** The track then has many chunks, and each leg an edit of the fence or of the tags. */
    @Test
    void everyEditOfALongTrackCountsInEveryWindow() {
        long startMillis = clock.nowMillis();
        retag("'cold'");
        at(0);
        for (int leg = 0; leg < 400; leg++) {
            after(45);
            switch (leg % 4) {
                case 0 -> addFence("cold", 0, "'asset_tags':['cold']");
                case 1 -> retag("");
                case 2 -> retag("'cold'");
                default -> api.ok("DELETE", "/fences/cold", "");
            }
            after(105);
            at(leg % 2 == 0 ? 10 : 0);
        }

        assertThat(steps("")).containsExactly("null 4000", "cold 2000");
        for (int leg = 0; leg < 400; leg += 13) {
            long sinceMillis = startMillis + 150_000L * leg;
            assertThat(steps("?since=" + sinceMillis + "&until=" + (sinceMillis + 150_000)))
                    .containsExactly("null 10", leg % 2 == 0 ? "cold 7" : "cold 3");
        }
    }

    @Test
    void aLegIsCutAtARetag() {
        addFence("cold", 0, "'asset_tags':['cold']");
        at(0);
        after(100);
        retag("'cold'");
        after(150);
        retag("");
        after(250);
        at(10);

        assertThat(steps("")).containsExactly("null 10", "cold 3");
    }

    @Test
    void anEditLeavesThePastAloneUnlessItIsBackdatedAndARestoreUndoesThat() {
        long startMillis = clock.nowMillis();
        at(0);
        after(500);
        at(10);
        after(60);
        addFence("yard", 0, "");
        assertThat(steps("")).containsExactly("null 10");

        after(60);
        long mendedMillis = clock.nowMillis();
        api.ok("PUT", "/fences/yard?effective_from=" + (startMillis + 150_000), Samples.fence("yard", 0, ""));
        assertThat(steps("")).containsExactly("null 10", "yard 7");

        after(60);
        api.ok("POST", "/fences/restore", "{'to':" + mendedMillis + "}");
        assertThat(steps("")).containsExactly("null 10");
    }

    @Test
    void aStopHasEachFenceThatHeldItsPlaceAtSomeTimeDuringIt() {
        addFence("gone-before", 0, "");
        after(10);
        api.ok("DELETE", "/fences/gone-before", "");
        after(10);
        at(5);
        after(600);
        addFence("brief", 0, "");
        after(600);
        api.ok("DELETE", "/fences/brief", "");
        after(600);
        at(5);
        after(10);
        addFence("later", 0, "");
        test.pass(Duration.ofDays(5), Duration.ofDays(1));

        assertThat(api.items(TRIPS))
                .singleElement()
                .satisfies(stop -> assertThat(stop.get("fence_ids")).hasToString("[\"brief\"]"));
    }

    @Test
    void aFenceThatMovesEachDayIsFoundWhereItWasOnEach() {
        for (int day = 0; day < 6; day++) {
            api.ok("PUT", "/fences/site", Samples.fence("site", day, ""));
            after(60);
            at(20 * day);
            after(500);
            at(20 * day + 20);
            test.pass(Duration.ofSeconds(86_400 - 560), Duration.ofDays(1));
        }

        assertThat(steps("").stream().filter(row -> row.startsWith("site")))
                .hasSize(6)
                .containsOnly("site 10");
        assertThat(steps("?by=month")).containsExactly("null 120", "site 60");
    }

    @Test
    void editsThatAreSavedDuringAnAnswerPlayNoPartInIt() {
        addFence("yard", 0, "");
        at(0);
        after(500);
        at(10);
        var key = new AssetKey(Authenticator.DEFAULT_OWNER, "van");
        var journey = new Journey(
                backend.settings().judge(),
                "van",
                tracks.reader(key, assets.get(key).track(), clock.nowMillis()),
                true,
                catalogues.hold(key.owner()));

        after(10);
        addFence("ordinary", 0, "");
        api.ok("PUT", "/fences/yard?effective_from=2023-11-01", Samples.fence("yard", 5, ""));
        boolean isSeen = catalogues.read(key.owner(), catalogue -> catalogue.has("ordinary"));
        assertThat(isSeen).isTrue();

        var question = new DistanceByFence.Question(CalendarPeriod.DAY, ZoneOffset.UTC, 0, Long.MAX_VALUE, 300_000);
        assertThat(DistanceByFence.totals(journey.believed(), journey.fences(), question))
                .extracting(DistanceByFence.Total::fenceId)
                .containsExactly(null, "yard");
    }

    @Test
    void aJumpCountsOnlyOnceItIsBelieved() {
        for (int place : new int[] {0, 5, 5_000}) {
            after(60);
            at(place);
        }
        assertThat(steps("")).containsExactly("null 5");

        for (int place : new int[] {5_005, 5_010}) {
            after(60);
            at(place);
        }
        assertThat(api.items(DISTANCES).get(0).get("meters").asDouble()).isBetween(358_000.0, 360_000.0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?erase=true"})
    void nothingOfARemovedAssetIsLeftOrJoinedToItsNextTrack(String erase) {
        addFence("cold", 0, "'asset_tags':['cold']");
        retag("'cold'");
        shuttle(1);
        assertThat(steps("")).hasSize(2);

        api.ok("DELETE", "/assets/van" + erase, "");
        test.drain();
        assertThat(api.items(TRIPS)).isEmpty();
        assertThat(api.items(DISTANCES)).isEmpty();

        after(60);
        at(2);
        after(60);
        at(8);
        assertThat(steps("")).containsExactly("null 6");
        assertThat(api.column(TRIPS, "kind")).containsExactly("trip");
    }

    @Test
    void anExpiredAssetHasItsTripsForAsLongAsItsTrack() {
        shuttle(1);
        List<JsonNode> parts = api.items(TRIPS);

        test.pass(Duration.ofDays(28), Duration.ofDays(14));
        assertThat(api.items(TRIPS)).isNotEmpty().isEqualTo(parts);
        test.pass(Duration.ofDays(4), Duration.ofDays(4));
        assertThat(api.items(TRIPS)).isEmpty();
    }

    @Test
    void anotherOwnerSeesNothing() {
        shuttle(1);

        ApiClient other = test.clientFor("other", Scope.READ);
        assertThat(other.items(TRIPS)).isEmpty();
        assertThat(other.items(DISTANCES)).isEmpty();
    }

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
    @CsvSource({
        "trips?stop_seconds=29,stop_seconds",
        "distances?stop_seconds=86401,stop_seconds",
        "trips?by=day,by",
        "distances?by=week,by",
        "distances?timezone=Mars,timezone",
        "trips?since=2023-11-02&until=2023-11-01,until",
        "distances?since=2023-11-02&until=2023-11-01,until"
    })
    void aBadParameterIsNamed(String target, String parameter) {
        ApiClient.Reply reply = api.call("GET", "/assets/van/" + target, "");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.detail()).contains(parameter);
    }

    @ParameterizedTest
    @CsvSource({"trips,2023-11-15", "distances,5 stop", "distances,2023-13-01 yard"})
    void aCursorOfAnotherListIsRefused(String list, String position) {
        assertThat(api.call("GET", "/assets/van/" + list + "?cursor=" + Pages.cursor(position), "")
                        .detail())
                .contains("cursor must be");
    }

    private void after(long seconds) {
        clock.advance(Duration.ofSeconds(seconds));
    }

    private void at(int place) {
        send(List.of(pingAt(place)));
    }

    private Ping pingAt(int place) {
        return new Ping(10 + place / 1000.0, 50.005, clock.nowMillis(), 0);
    }

    private void send(List<Ping> pings) {
        api.ok("POST", "/locations", Tracked.updates("van", pings));
        test.drain();
    }

    private void retag(String tags) {
        api.ok("PATCH", "/assets/van", "{'tags':[" + tags + "]}");
        test.drain();
    }

    /** Each day has 240 pings: three times to the place 30 and back, with a stop at each end. */
    private void shuttle(int days) {
        for (int day = 0; day < days; day++) {
            after(day == 0 ? 0 : 20 * 3_600);
            List<Ping> pings = new ArrayList<>();
            for (int minute = 0; minute < 240; minute++) {
                after(60);
                int way = 3 * Math.max(0, minute % 40 - 29);
                pings.add(pingAt(minute % 80 < 40 ? way : 30 - way));
            }
            send(pings);
        }
    }

    /** Each row's fence, and its distance in steps between places. */
    private List<String> steps(String query) {
        return api.items(DISTANCES + query).stream()
                .map(row -> row.get("fence_id").asText() + " "
                        + Math.round(row.get("meters").asDouble() / METERS_PER_STEP))
                .toList();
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
        var routes =
                new JourneyRoutes(assets, stored, catalogues, backend.settings().judge(), clock, limits);
        return new ApiClient(
                new Api(
                        routes.routes(),
                        new Authenticator(test.service.keys(), clock, TestService.ADMIN_KEY),
                        new AuditLog(backend.rows(), clock, backend.telemetry(), Duration.ofDays(1)),
                        backend.telemetry()),
                TestService.ADMIN_KEY);
    }
}
