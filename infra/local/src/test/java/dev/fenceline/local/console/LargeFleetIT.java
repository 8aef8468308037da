package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Response;
import dev.fenceline.formats.value.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The console stays smooth by asking only for what is in view. These count what it asks for, and time nothing. */
class LargeFleetIT extends OnEmbeddedServer {
    private static final int PINGS_PER_REQUEST = 5_000;

    @Test
    void tenThousandAssetsAreAllDrawnAndCloseUpOnlyThoseInViewAreAskedFor() {
        sendAll(
                10_000,
                i -> pingAt(
                        "van-" + (10_000 + i), 50 + Math.floorDiv(i, 100) * 0.002, 10 + i % 100 * 0.003, at("08:00")));
        open("assets?map=11/50.1/10.15");
        assertThat(page.locator(".leaflet-assets-pane")).hasAttribute("aria-label", "10,000 assets");
        assertThat(page.locator("#notices")).isEmpty();
        assertThat((int) page.evaluate("document.querySelectorAll('#map *').length"))
                .isLessThan(300);
        screenshot("tenThousandAssets");

        // The last by id, in the far corner.
        field("Search").fill("van-19999");
        field("Search").press("Enter");
        assertThat(page.locator(".leaflet-assets-pane"))
                .hasAttribute("aria-label", Pattern.compile("^\\d\\d? assets$"));
        assertThat(page.locator(".asset-name").getByText("van-19999")).isVisible();
    }

    @Test
    void aTrackOfAHundredThousandPingsIsThinnedAndFilledInWhereTheMapLooks() {
        save(fence("yard", 0, "'name':'Yard'"));
        IntFunction<String> driving =
                i -> pingAt("van", 50.005 + 0.004 * Math.sin(i / 300.0), 9.5 + i * 1e-5, at("01:00") + i * 500L);
        sendAll(100_000, driving);
        awaitItems("/assets/van/track?since=" + (at("01:00") + 99_999 * 500L), 1);
        List<Response> answers = new ArrayList<>();
        page.onResponse(response -> {
            if (response.url().contains("/track?")) {
                answers.add(response);
            }
        });

        open("day?asset=van");
        expectText("pings thinned to one in 34 s");
        assertThat(rows("What happened")).containsText("Yard");
        assertThat(answers.stream().mapToInt(LargeFleetIT::itemsIn).sum()).isBetween(1_000, 3_000);
        screenshot("longTrack");

        rows("What happened").click();
        assertThat(field("Chosen ping").locator(".card")).containsText("so the asset enters");
        long arrivalMillis =
                Instant.parse(get("/visits").at("/items/0/arrival").asText()).toEpochMilli();
        assertThat(field("Time")).hasValue(Long.toString(arrivalMillis));
        field("Time").press("ArrowRight");
        assertThat(field("Time")).hasValue(Long.toString(arrivalMillis + 500));
        Response detail = page.waitForResponse(
                Pattern.compile("/track\\?.*bbox=10\\.00"),
                () -> page.navigate("/#/day?asset=van&map=18/50.005/10.009"));
        assertThat(detail.url()).doesNotContain("step_seconds");
        assertThat(itemsIn(detail)).isBetween(50, 1_000);
    }

    private static int itemsIn(Response response) {
        return Json.parseObject(response.body()).get("items").size();
    }

    private void sendAll(int count, IntFunction<String> pingNumbered) {
        for (int first = 0; first < count; first += PINGS_PER_REQUEST) {
            send(IntStream.range(first, first + PINGS_PER_REQUEST)
                    .mapToObj(pingNumbered)
                    .toArray(String[]::new));
        }
    }

    private static String pingAt(String asset, double lat, double lng, long timeMillis) {
        return String.format(
                Locale.ROOT, "{'asset_id':'%s','lat':%.6f,'lng':%.6f,'ts':%d}", asset, lat, lng, timeMillis);
    }
}
