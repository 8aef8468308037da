package dev.fenceline.service.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.keys.KeyRequest;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Street;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShareLinksTest {
    private static final String ORDER =
            "'assets':['van'],'approach_seconds':300,'phone':'hidden','consumers':['hidden']";

    private TestService test = new TestService();
    private ApiClient api = test.admin;
    private Street street = new Street(test);

    private void keepNoTracks() {
        test = new TestService(Settings.DEFAULTS.withTrackRetention(Duration.ZERO));
        api = test.admin;
        street = new Street(test);
    }

    private long nowMillis() {
        return test.memory.clock.nowMillis();
    }

    private String in(int seconds) {
        return "'" + Times.iso(nowMillis() + 1000L * seconds) + "'";
    }

    private void pass(int seconds) {
        test.memory.clock.advance(Duration.ofSeconds(seconds));
    }

    /** For a van that is 4 km away and driving. */
    private ApiClient order(String properties) {
        street.saveDoor(properties);
        street.drive(-4600, -4000);
        return link();
    }

    private ApiClient link() {
        String request = "{'scope':'share','asset_id':'van','fence_id':'door','expires_at':" + in(86_400) + "}";
        return test.client(api.ok("POST", "/keys", request).get("key").asText());
    }

    private static String status(ApiClient link) {
        JsonNode shown = link.get("/share");
        String status = shown.get("status").asText();
        if (!status.equals("on_the_way")) {
            assertThat(Stream.of("position", "last_ping_at", "distance_meters", "eta_seconds")
                            .map(shown::get))
                    .allMatch(JsonNode::isNull);
        }
        return status;
    }

    @ParameterizedTest
    @ValueSource(strings = {ORDER, "'phone':'hidden'"})
    void showsTheWayAndNothingElse(String properties) {
        api.ok("PATCH", "/assets/van", "{'name':'Blue van','tags':['hidden']}");
        JsonNode shown = order(properties).get("/share");

        assertThat(shown.get("status").asText()).isEqualTo("on_the_way");
        assertThat(shown.get("asset_name").asText()).isEqualTo("Blue van");
        assertThat(shown.get("distance_meters").asInt()).isEqualTo(3900);
        assertThat(shown.get("eta_seconds").asInt()).isEqualTo(429);
        assertThat(shown.get("last_ping_at").asText()).isEqualTo(Times.iso(nowMillis()));
        assertThat(shown.at("/position/coordinates/1").asDouble()).isEqualTo(50);
        assertThat(shown.at("/fence/properties").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("name", "radius_meters");
        assertThat(shown.toString()).doesNotContain("hidden");
    }

    @Test
    void anOldPlaceGivesNoEstimateAndAnUnknownAssetNoPlace() {
        street.saveDoor(ORDER);
        ApiClient link = link();
        assertThat(link.get("/share").get("position").isNull()).isTrue();

        street.drive(-4600, -4000);
        pass(601);
        assertThat(link.get("/share").get("eta_seconds").isNull()).isTrue();
        assertThat(link.get("/share").get("position").isNull()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 0", "true, 48", "false, 48"})
    void aVisitThatNobodyWatchedEndsTheFollowing(boolean keepsTracks, int lagHours) {
        if (!keepsTracks) {
            keepNoTracks();
        }
        street.lag = Duration.ofHours(lagHours);
        ApiClient link = order(ORDER);
        street.drive(-3800, 1000);
        api.ok("DELETE", "/fences/door", "");

        assertThat(status(link)).isEqualTo("arrived");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void soDoesOneThatDispatchHasYetToRecord(boolean keepsTracks) {
        if (!keepsTracks) {
            keepNoTracks();
        }
        ApiClient link = order(ORDER);
        pass(500);
        street.report(0, nowMillis() - 100_000);
        street.report(1000, nowMillis());
        List<byte[]> outboxes = test.evaluateAndTakeOutboxes();

        assertThat(link.get("/share").get("position").isNull()).isTrue();
        test.dispatcher.dispatch(outboxes);
        assertThat(status(link)).isEqualTo("arrived");
    }

    @Test
    void soDoesAStayBeforeTheActiveTime() {
        ApiClient link = order(ORDER + ",'active_from':" + in(7200));
        street.drive(-3800, 1000);

        assertThat(api.items("/visits")).isEmpty();
        assertThat(status(link)).isEqualTo("arrived");
    }

    @Test
    void soDoesAVisitInLatePingsBehindWhatWasChecked() {
        ApiClient link = order(ORDER);
        pass(800);
        long visitMillis = nowMillis() - 400_000;
        street.drive(4000, 30_000);
        assertThat(status(link)).isEqualTo("on_the_way");

        street.report(0, visitMillis);
        test.settle();
        assertThat(status(link)).isEqualTo("arrived");
    }

    @Test
    void anEarlierVisitAStrayAndADebouncedPassAreNoArrival() {
        street.saveDoor(ORDER);
        street.drive(0, -9000);
        ApiClient link = link();
        street.report(0, nowMillis() + 1000);
        street.drive(-8800, -400);
        assertThat(status(link)).isEqualTo("on_the_way");

        street.saveDoor(ORDER + ",'debounce_seconds':120");
        street.drive(-200, 1000);
        assertThat(status(link)).isEqualTo("on_the_way");
    }

    @Test
    void aLinkForAnAssetThatIsThereHasArrived() {
        street.saveDoor(ORDER);
        street.drive(-200, 0);
        ApiClient link = link();
        street.drive(200, 400);

        assertThat(status(link)).isEqualTo("arrived");
    }

    @Test
    void arrivedHoldsAndShowsNoLaterFenceOfThatId() {
        ApiClient link = order(ORDER);
        street.drive(-3800, 400);
        assertThat(status(link)).isEqualTo("arrived");

        api.ok("DELETE", "/assets/van?erase=true", "");
        api.ok("PATCH", "/fences/door", "{'properties':{'name':'Somebody else'}}");
        test.settle();
        street.drive(-4000, -3000);
        assertThat(status(link)).isEqualTo("arrived");
        assertThat(link.get("/share").at("/fence/properties/name").asText()).isEqualTo("Door");
    }

    static Stream<Object[]> endings() {
        return Stream.of(
                        "DELETE /fences/door {}",
                        "DELETE /assets/van {}",
                        "PATCH /fences/door {'properties':{'active':false}}",
                        "PATCH /fences/door {'properties':{'assets':['bus'],'name':'Next'}}",
                        "PATCH /fences/door {'properties':{'active_until':SOON}}")
                .flatMap(request -> Stream.of("watched", "saved", "restored", "made-up times")
                        .map(how -> new Object[] {request, how}));
    }

    @ParameterizedTest
    @MethodSource("endings")
    void endedHoldsThoughAllIsPutBackAndTheVanComes(String request, String how) {
        street.lag = Duration.ofDays(how.equals("made-up times") ? 2 : 0);
        ApiClient link = order(ORDER);
        pass(5);
        String editedAt = in(0);
        String[] parts = request.replace("SOON", in(2)).split(" ", -1);
        api.ok(parts[0], parts[1], parts[2]);
        test.drain();
        pass(5);
        if (how.equals("watched")) {
            assertThat(status(link)).isEqualTo("ended");
        }
        if (how.equals("restored")) {
            api.ok("POST", "/fences/restore", "{'to':" + editedAt + "}");
        } else {
            street.saveDoor(ORDER);
        }
        street.drive(-3800, 400);

        assertThat(api.items("/visits")).hasSize(1);
        assertThat(status(link)).isEqualTo("ended");
        assertThat(link.get("/share").at("/fence/properties/name").asText()).isEqualTo("Door");
    }

    @Test
    void aTagThatWasTakenAwayForAWhileEndsIt() {
        api.ok("PATCH", "/assets/van", "{'tags':['north']}");
        ApiClient link = order("'asset_tags':['north']");
        api.ok("PATCH", "/assets/van", "{'name':'Renamed'}");
        street.drive(-3800, -3600);
        assertThat(status(link)).isEqualTo("on_the_way");

        api.ok("PATCH", "/assets/van", "{'tags':[]}");
        street.drive(-3400, -3200);
        api.ok("PATCH", "/assets/van", "{'tags':['north']}");
        assertThat(status(link)).isEqualTo("ended");
    }

    @Test
    void followsAFenceThatIsMovedOrProlongedInTime() {
        ApiClient link = order(ORDER + ",'active_until':" + in(300));
        street.drive(-3800, -3000);
        pass(1);
        // Onto a place that the van has passed.
        api.ok(
                "PATCH",
                "/fences/door",
                "{'geometry':{'type':'Point','coordinates':[9.95,50]},'properties':{'active_until':" + in(9000) + "}}");
        street.drive(-2800, 400);

        assertThat(status(link)).isEqualTo("on_the_way");
        assertThat(link.get("/share").at("/fence/geometry/coordinates/0").asDouble())
                .isEqualTo(9.95);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'scope':'share','asset_id':'van','fence_id':'door' | 604800 | 201 | ``",
                "'scope':'share','asset_id':'van','fence_id':'door' | 604801 | 400 | invalid_expiry",
                "'scope':'share','asset_id':'van','fence_id':'door' | 0      | 400 | invalid_expiry",
                "'scope':'share','asset_id':'van'                   | 60     | 400 | invalid_share",
                "'scope':'share','fence_id':'door'                  | 60     | 400 | invalid_share",
                "'scope':'share','asset_id':'bus','fence_id':'door' | 60     | 400 | fence_not_for_asset",
                "'scope':'share','asset_id':'van','fence_id':'dor'  | 60     | 404 | fence_not_found",
                "'scope':'read','fence_id':'door'                   | 60     | 400 | fence_needs_share_scope"
            })
    void aKeyIsChecked(String members, int seconds, int status, String code) {
        street.saveDoor(ORDER);
        ApiClient.Reply reply =
                api.call("POST", "/keys", "{" + members + (seconds == 0 ? "" : ",'expires_at':" + in(seconds)) + "}");

        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.json().path("code").asText()).isEqualTo(code);
        assertThat(api.items("/keys")).hasSize(status == 201 ? 1 : 0);
    }

    @Test
    void noKeyIsMadeWithoutItsLink() {
        var request = new KeyRequest(Scope.SHARE, "van", "door", null, null, nowMillis() + 1000);

        assertThatThrownBy(() -> test.service.keys().create("default", request))
                .hasMessageContaining("running service");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTagThatWasTakenAwayBetweenTwoFixesEndsIt(boolean drivesOn) {
        api.ok("PATCH", "/assets/van", "{'tags':['north']}");
        ApiClient link = order("'asset_tags':['north']");
        for (String tag : List.of("south", "north")) {
            pass(5);
            api.ok("PATCH", "/assets/van", "{'tags':['" + tag + "']}");
            test.drain();
        }
        if (drivesOn) {
            street.drive(-3800, -3600);
        }

        assertThat(status(link)).isEqualTo("ended");
    }

    @Test
    void aStayBeforeTheActiveTimeCountsThoughItsPingsComeLate() {
        ApiClient link = order(ORDER + ",'active_from':" + in(72_000));
        pass(800);
        long stayMillis = nowMillis() - 400_000;
        street.drive(4000, 30_000);
        assertThat(status(link)).isEqualTo("on_the_way");

        street.report(0, stayMillis);
        test.settle();

        assertThat(status(link)).isEqualTo("arrived");
    }

    @Test
    void aRemovedAssetsLinkShowsNoLaterCustomersFence() {
        ApiClient link = order(ORDER);
        street.drive(-3800, 1000);
        pass(5);
        api.ok("PATCH", "/fences/door", "{'properties':{'name':'Somebody else'}}");
        pass(5);
        api.ok("DELETE", "/assets/van", "");
        test.drain();

        assertThat(status(link)).isEqualTo("arrived");
        assertThat(link.get("/share").at("/fence/properties/name").asText()).isEqualTo("Door");
    }
}
