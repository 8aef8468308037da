package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Street;
import dev.fenceline.service.testing.TestService;
import dev.fenceline.service.tracks.Tracks;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** At 10 m/s, five minutes with the estimate's allowance for bends are 2,727 m. */
class ApproachEventsTest {
    private static final String ORDER = "'assets':['van'],'approach_seconds':300";

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;
    private final Street street = new Street(test);

    private List<String> events() {
        return api.column("/events", "event_type");
    }

    private TrackedAsset stored() {
        return new AssetReader(test.backend.assets(), test.memory.clock).get(new AssetKey("default", "van"));
    }

    @Test
    void aDeliveryIsAnnouncedOnceToThoseWhoAsk() {
        api.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/a','event_types':['approach']}");
        api.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/b','event_types':['enter']}");
        api.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/c','format':'slack'}");
        street.saveDoor(ORDER);
        street.drive(-6000, 1000);

        assertThat(events()).containsExactly("approach", "enter", "exit");
        JsonNode approach = api.items("/events?event_type=approach").get(0);
        assertThat(approach.get("distance_meters").asInt()).isEqualTo(2700);
        assertThat(approach.get("eta_seconds").asInt()).isEqualTo(297);
        assertThat(test.webhooks)
                .filteredOn(hook -> hook.body().contains("eta_seconds"))
                .extracting(TestService.Webhook::url)
                .containsExactly("https://hooks.invalid/a");
        assertThat(test.webhooks).anyMatch(hook -> hook.body().contains("van was about 5 min from Door at"));
    }

    @ParameterizedTest
    @CsvSource({
        // Turns at, waits there, goes back to, approaches in all
        "0,     0,    -2600, 1",
        "0,     0,    -3400, 2",
        "-1000, 0,    -3400, 1",
        "-1000, 1800, -2600, 1",
        "-1000, 1800, -3400, 2"
    })
    void aSecondNeedsMoreDistanceAndAVisitOrHalfAnHour(int turn, int waitSeconds, int back, int approaches) {
        street.saveDoor(ORDER);
        street.drive(-4000, turn);
        test.memory.clock.advance(Duration.ofSeconds(waitSeconds));
        street.drive(turn, back);
        street.drive(back, -400);

        assertThat(api.items("/events?event_type=approach")).hasSize(approaches);
    }

    @Test
    void switchingTheFenceOffAndOnTellsNobodyTwice() {
        street.saveDoor(ORDER);
        street.drive(-4000, -2400);
        api.ok("PATCH", "/fences/door", "{'properties':{'active':false}}");
        street.drive(-2200, -2000);
        api.ok("PATCH", "/fences/door", "{'properties':{'active':true}}");
        street.drive(-1800, -400);

        assertThat(events()).containsExactly("approach");
    }

    @Test
    void aJumpThatIsBorneOutAddsNoPace() {
        street.saveDoor(ORDER);
        street.drive(-90_000, -89_000);
        street.drive(-6000, -400);

        assertThat(api.column("/events", "distance_meters")).containsExactly("2700");
    }

    @Test
    void onlyItsActiveTimeCounts() {
        street.saveDoor(ORDER + ",'active_from':'" + Times.iso(test.memory.clock.nowMillis() + 320_000) + "'");
        street.drive(-4000, -400);

        assertThat(api.column("/events", "distance_meters")).containsExactly("900");
    }

    @Test
    void aLiveAssetsBacklogIsSilentAndItsNextFreshPingIsNot() {
        street.saveDoor(ORDER);
        street.drive(-4200, -4200);
        street.lag = Duration.ofSeconds(601);
        test.memory.clock.advance(street.lag);
        street.drive(-4000, -2000);
        assertThat(events()).isEmpty();

        street.lag = Duration.ofMinutes(10);
        street.drive(-1800, -1800);
        assertThat(events()).containsExactly("approach");
    }

    @Test
    void anOldTrackThatIsLoadedApproaches() {
        street.saveDoor(ORDER);
        street.lag = Duration.ofDays(2);
        street.drive(-4000, -2000);

        assertThat(events()).containsExactly("approach");
    }

    @Test
    void latePingsPublishNone() {
        street.saveDoor(ORDER);
        street.drive(-9000, -9000);
        street.lag = Duration.ofSeconds(500);
        street.drive(-4000, -2000);
        test.settle();

        assertThat(events()).isEmpty();
    }

    @Test
    void correctionsOnTheWayNeitherLoseNorRepeatOne() {
        street.saveDoor(ORDER);
        long startMillis = test.memory.clock.nowMillis();
        for (int meters = -6000; meters < 0; meters += 200) {
            street.drive(meters, meters);
            street.report(meters - 50, test.memory.clock.nowMillis() - 5000);
            api.ok(
                    "PATCH",
                    "/fences/door?effective_from=" + Times.iso(startMillis),
                    "{'properties':{'dwell_seconds':" + -meters + "}}");
            AssetState before = stored().state();
            test.settle();
            assertThat(stored().state().extras().approaches())
                    .isNotNull()
                    .isEqualTo(before.extras().approaches());
        }

        assertThat(events()).containsExactly("approach");
        Tracks tracks = new Tracks(test.backend.rows(), Duration.ofDays(1));
        long nowMillis = test.memory.clock.nowMillis();
        assertThat(tracks.reader(new AssetKey("default", "van"), stored().track(), nowMillis)
                        .chunksBackFrom(nowMillis))
                .toIterable()
                .isNotEmpty()
                .allMatch(chunk -> chunk.startState().extras().approaches() == null);
    }

    @Test
    void onlyANamedAssetStoresAnything() {
        street.saveDoor("'assets':['bus'],'approach_seconds':300");
        street.drive(-4000, -3600);
        assertThat(stored().state().extras()).isEqualTo(Extras.NONE);

        street.saveDoor(ORDER);
        street.drive(-3400, 0);
        assertThat(stored().state().extras().approaches()).isNotNull();
        api.ok("DELETE", "/fences/door", "");
        street.drive(200, 400);
        assertThat(stored().state().extras().approaches()).isNull();
    }

    @Test
    void aRemovedAssetKeepsNoPlace() {
        street.saveDoor(ORDER);
        street.drive(-4000, -2000);
        api.ok("DELETE", "/assets/van", "");
        test.drain();

        assertThat(stored().state().extras().approaches()).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'approach_seconds':300                        | needs assets",
                "'approach_seconds':300,'asset_tags':['a']     | needs assets",
                "'approach_seconds':59,'assets':['van']        | between 60 and 3600",
                "'approach_seconds':0.0001,'assets':['van']    | between 60 and 3600",
                "'approach_seconds':3601,'assets':['van']      | between 60 and 3600",
                "'approach_seconds':0,'assets':['van']         | above 0"
            })
    void aWrongRuleIsRefused(String properties, String message) {
        ApiClient.Reply reply = api.call("POST", "/fences", Street.door(properties));

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.detail()).contains("approach_seconds", message);
    }
}
