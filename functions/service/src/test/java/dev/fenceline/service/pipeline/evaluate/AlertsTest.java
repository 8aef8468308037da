package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** The timers that need no ping, through the whole pipeline. */
class AlertsTest extends PipelineFixture {
    private static final Duration STEP = Duration.ofSeconds(10);

    private String in(int seconds) {
        return "'" + Times.iso(clock.nowMillis() + 1000L * seconds) + "'";
    }

    private List<String> events() {
        return test.webhooks.stream()
                .map(TestService.Webhook::event)
                .map(event -> event.assetId() + " " + event.eventType().name().toLowerCase(Locale.ROOT))
                .toList();
    }

    @Test
    void aWindowOpensAndClosesOverAParkedVanAndAnAbsentOneMissesIt() {
        addFence(
                "job",
                0,
                "'assets':['van','absent'],'expect_visit':true,'active_from':" + in(60) + ",'active_until':" + in(120));
        moveTo(0);
        assertThat(api.items("/fences/job/assets")).isEmpty();
        test.pass(Duration.ofMinutes(10), STEP);

        assertThat(events()).containsExactlyInAnyOrder("van enter", "van exit", "absent missed");
        JsonNode missed = api.items("/events?event_type=missed").get(0);
        assertThat(missed.get("geometry").isNull()).isTrue();
        assertThat(api.get("/visits/totals").at("/items/0/inferred_seconds").asInt())
                .isEqualTo(60);
    }

    @Test
    void aVisitFromBeforeItWasExpectedCounts() {
        addFence("job", 0, "");
        String from = in(0);
        moveTo(0);
        moveTo(1);
        addFence("job", 0, "'assets':['van'],'expect_visit':true,'active_from':" + from + ",'active_until':" + in(120));
        test.pass(Duration.ofMinutes(10), STEP);
        assertThat(events()).containsExactly("van enter", "van exit");
    }

    @Test
    void aBacklogThatComesInTimeProvesTheVisitAndOneThatDoesNotWithdrawsNothing() {
        long startMillis = clock.nowMillis();
        addFence("job", 0, "'assets':['van','bus'],'expect_visit':true,'active_until':" + in(300));
        clock.advance(Duration.ofSeconds(298));
        List.of("van", "bus").forEach(asset -> report(asset, 1, clock.nowMillis()));
        report("van", 0, startMillis + 100_000);
        test.pass(Duration.ofMinutes(10), Duration.ofSeconds(2));
        report("bus", 0, startMillis + 100_000);
        test.settle();

        assertThat(events()).containsExactlyInAnyOrder("van correction", "bus missed", "bus correction");
    }

    @Test
    void aDwellThatIsAddedLaterWakesASilentAsset() {
        addFence("yard", 0, "");
        moveTo(0);
        test.pass(Duration.ofMinutes(1), STEP);
        api.ok("PATCH", "/fences/yard", "{'dwell_seconds':120}");
        test.pass(Duration.ofMinutes(3), STEP);
        assertThat(events()).containsExactly("van enter", "van dwell");
    }

    @Test
    void aNewScheduleHoldsFromWhenItIsSetEvenForAnAssetThatIsInsideOutOfHours() {
        addFence("yard", 0, "'active_from':" + in(10 * 86_400));
        moveTo(0);
        test.pass(Duration.ofHours(5), Duration.ofHours(1));
        long editMillis = clock.nowMillis();
        api.ok("PATCH", "/fences/yard", "{'active_from':null}");
        test.pass(Duration.ofMinutes(3), STEP);
        assertThat(api.column("/visits", "arrival")).containsExactly(Times.iso(editMillis));
    }

    @Test
    void aHeartbeatPostponesOfflineAndExpiry() {
        api.ok("PATCH", "/assets/van", "{'offline_after_seconds':50000}");
        moveTo(0);
        long pingMillis = clock.nowMillis();
        for (int halfDay = 0; halfDay < 4; halfDay++) {
            test.pass(Duration.ofHours(12), Duration.ofHours(1));
            report("van", 0, pingMillis);
        }
        test.drain();
        assertThat(events()).isEmpty();
        assertThat(api.get("/assets/van").get("last_seen_at").asText()).isEqualTo(Times.iso(clock.nowMillis()));
        assertThat(api.column("/assets/van/track", "heard_until")).containsExactly(Times.iso(clock.nowMillis()));

        test.pass(Duration.ofHours(14), Duration.ofHours(1));
        report("van", 0, pingMillis);
        test.pass(Duration.ofHours(25), Duration.ofHours(1));
        report("van", 0, pingMillis);
        test.drain();
        assertThat(events()).containsExactly("van offline", "van online", "van offline");
        assertThat(api.get("/assets/van").get("position").isNull()).isTrue();
    }

    @Test
    void anExitThatAChangeOfTagsCausesGoesToThoseWhoFollowTheFormerTags() {
        api.ok("PATCH", subscriptionPath, "{'asset_tag':'cold'}");
        addFence("yard", 0, "'asset_tags':['cold']");
        moveTo(0);
        assertThat(api.get("/fences/yard/explain?asset_id=van&lat=50.005&lng=10.005")
                        .get("verdict")
                        .asText())
                .isEqualTo("missing_tag");
        api.ok("PATCH", "/assets/van", "{'tags':['cold']}");
        moveTo(0);
        api.ok("PATCH", "/assets/van", "{'tags':null}");
        moveTo(0);
        assertThat(attempts()).containsExactly("enter yard fence_changed", "exit yard fence_removed");
    }

    @Test
    void onlyAnAssetThatAFenceNewlyNamesEntersByThatEdit() {
        addFence("yard", 0, "'assets':['bus']");
        report("bus", 1, clock.nowMillis());
        moveTo(0);
        api.ok("PATCH", "/fences/yard", "{'assets':['bus','van']}");
        moveTo(0);
        report("bus", 0, clock.nowMillis());
        test.drain();
        assertThat(attempts()).containsExactly("enter yard fence_changed", "enter yard moved");
    }
}
