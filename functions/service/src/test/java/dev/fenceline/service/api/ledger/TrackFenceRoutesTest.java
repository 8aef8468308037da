package dev.fenceline.service.api.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrackFenceRoutesTest extends PipelineFixture {
    private static final String FENCES = "/assets/van/track/fences";
    private static final long HOUR_MILLIS = 3_600_000;

    private final long startMillis = clock.nowMillis();

    @Test
    void eachTimeHasTheRevisionsThatWereInForceNearTheAsset() {
        addFence("yard", 0, "");
        addFence("gone", 5, "");
        addFence("far", 20, "");
        spendAnHourIn(0);
        api.ok("PATCH", "/fences/yard", "{'dwell_seconds':60}");
        spendAnHourIn(0);
        spendAnHourIn(5);
        api.ok("DELETE", "/fences/gone", "");
        spendAnHourIn(5);

        assertThat(revisions(0, 1)).containsExactly("yard 1 former");
        assertThat(revisions(0, 4)).containsExactly("gone 1 former", "yard 1 former", "yard 2");
        assertThat(revisions(4, 5)).isEmpty();
        JsonNode first = api.get(FENCES + hours(0, 4) + "&limit=2");
        assertThat(api.column(
                        FENCES + hours(0, 4) + "&cursor=" + first.get("next").asText(), "revision"))
                .containsExactly("2");
    }

    @Test
    void aBackdatedRevisionTakesThePlaceOfAnotherUntilARestoreUndoesIt() {
        addFence("yard", 0, "");
        spendAnHourIn(0);
        String editedAt = Times.iso(clock.nowMillis());
        api.ok("PUT", "/fences/yard?effective_from=" + startMillis, Samples.fence("yard", 0, "'dwell_seconds':60"));
        spendAnHourIn(0);
        assertThat(revisions(0, 1)).containsExactly("yard 2");

        api.ok("POST", "/fences/restore", "{'to':'" + editedAt + "'}");
        spendAnHourIn(0);

        JsonNode items = api.get(FENCES + hours(0, 1)).get("items");
        assertThat(items.findValuesAsText("current")).containsExactly("true");
        assertThat(items.findValues("dwell_seconds")).isEmpty();
    }

    @Test
    void aFenceThatCameAndWentRoundAParkedAssetIsThereWithNoPing() {
        spendAnHourIn(0);
        clock.advance(Duration.ofHours(1));
        addFence("order", 0, "");
        test.pass(Duration.ofMinutes(20), Duration.ofMinutes(1));
        api.ok("DELETE", "/fences/order", "");
        test.pass(Duration.ofMinutes(20), Duration.ofMinutes(1));

        assertThat(api.column("/visits", "fence_id")).containsExactly("order");
        assertThat(revisions(0, 1)).isEmpty();
        assertThat(revisions(1, 3)).containsExactly("order 1 former");
    }

    @Test
    void aTimeOfOverTwoDaysIsRefused() {
        assertThat(revisions(0, 48)).isEmpty();
        assertThat(api.call("GET", FENCES + hours(0, 49), "").status()).isEqualTo(400);
        assertThat(api.call("GET", FENCES, "").status()).isEqualTo(400);
    }

    private void spendAnHourIn(int plot) {
        clock.advance(Duration.ofMinutes(30));
        report("van", plot, clock.nowMillis());
        test.drain();
        clock.advance(Duration.ofMinutes(30));
    }

    private String hours(int since, int until) {
        return "?since=" + (startMillis + since * HOUR_MILLIS) + "&until=" + (startMillis + until * HOUR_MILLIS - 1000);
    }

    private List<String> revisions(int sinceHour, int untilHour) {
        return api.get(FENCES + hours(sinceHour, untilHour))
                .get("items")
                .valueStream()
                .map(item -> item.at("/feature/id").asText() + " " + item.get("revision")
                        + (item.get("current").asBoolean() ? "" : " former"))
                .toList();
    }
}
