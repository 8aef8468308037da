package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.fenceline.service.testing.Street;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The customer's page, on a phone. */
class TrackPageIT extends OnEmbeddedServer {
    private final long nowMillis = System.currentTimeMillis();

    @Override
    Browser.NewContextOptions profile() {
        return new Browser.NewContextOptions()
                .setViewportSize(375, 667)
                .setIsMobile(true)
                .setHasTouch(true);
    }

    @Test
    void followsTheVanToTheDoorAndNoFarther() {
        List<String> requests = new ArrayList<>();
        page.onRequest(request -> requests.add(request.url()));
        api("PATCH", "/assets/van", "{'name':'Blue van'}");
        String key = order().get("key").asText();
        page.navigate("/track#" + key + ".");
        assertThat(sentence()).hasText("Blue van has no position yet.");

        report(-3100, -60);
        report(-2500, 0);
        assertThat(sentence()).hasText("Blue van is about 4 minutes away.");
        assertThat(page.locator("#note")).containsText("1.5 miles");
        assertThat(page.locator(".asset")).isInViewport();
        assertThat(page.getByText("Door")).isInViewport();
        assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        screenshot("trackPageOnTheWay");

        report(0, 100);
        report(1000, 200);
        assertThat(sentence()).hasText("Blue van has arrived.");
        assertThat(page.locator(".asset")).hasCount(0);
        assertThat(requests)
                .noneMatch(url ->
                        url.contains("/console/") || url.replaceFirst("#.*", "").contains(key));
    }

    @Test
    void tellsAnOldPlaceALostConnectionAndAnEnd() {
        api("PATCH", "/assets/van", "{'name':'" + MARKUP + "'}");
        page.navigate("/track#" + order().get("key").asText());
        report(-2500, -7200);
        assertThat(sentence()).hasText(MARKUP + " was last seen 2 hours ago, 1.5 miles away.");
        assertThat(page.locator("#map")).containsText(MARKUP);
        screenshot("trackPageStale");

        page.route("**/share", Route::abort);
        assertThat(page.locator("#note")).containsText("no connection");
        api("DELETE", "/fences/door", "");
        page.unroute("**/share");
        assertThat(sentence()).hasText("This link has ended.");
        assertThat(page.locator("#map")).isHidden();
    }

    @Test
    void tellsALinkThatDoesNotWork() {
        JsonNode link = order();
        page.navigate("/track#" + link.get("key").asText());
        assertThat(sentence()).hasText("Your driver has no position yet.");
        api("DELETE", "/keys/" + link.get("id").asText(), "");
        assertThat(sentence()).hasText("This link has expired, or is not complete.");
        assertThat(page.locator("#map")).isHidden();

        page.navigate("/track");
        assertThat(sentence()).hasText("This link has expired, or is not complete.");
    }

    private JsonNode order() {
        save(Street.door("'assets':['van'],'approach_seconds':300"));
        return api(
                "POST",
                "/keys",
                "{'scope':'share','asset_id':'van','fence_id':'door','expires_at':'"
                        + Instant.now().plusSeconds(3600) + "'}");
    }

    private void report(int meters, int seconds) {
        send(Street.ping(meters, nowMillis + 1000L * seconds));
    }

    private Locator sentence() {
        return page.locator("h1");
    }
}
