package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.fenceline.service.keys.Scope;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Signing in, keys, settings, and a service that stops answering. */
class AccountIT extends OnEmbeddedServer {
    @Test
    void signsInWithAKeyThatStaysInTheTabAndOutlastsAnOutage() {
        page.navigate("/#/events?event_type=dwell");
        signIn("wrong");
        expectText("The key is unknown or revoked.");
        signIn(key(Scope.INGEST));
        expectText("That is an ingest key");
        signIn(" " + adminKey + " ");
        assertThat(field("Type")).hasValue("dwell");

        page.route("**/me", route -> route.fulfill(new Route.FulfillOptions().setStatus(503)));
        page.reload();
        assertThat(page.locator("#starting")).containsText("status 503. You are still signed in");
        page.unrouteAll();
        assertThat(field("Type")).hasValue("dwell");
        assertThat(page.evaluate("JSON.stringify(localStorage) + document.cookie + location.href")
                        .toString())
                .doesNotContain(adminKey);

        button("Settings").click();
        button("Sign out").click();
        assertThat(field("API key")).isVisible();
    }

    @Test
    void aServiceThatHangsIsNoticed() {
        send(ping("van", 0, System.currentTimeMillis()));
        awaitItems("/assets", 1);
        open("fences");
        assertThat(page.locator(".asset-name")).hasText("van");
        var isHanging = new AtomicBoolean(true);
        page.route("**/assets?*", route -> {
            if (!isHanging.get()) {
                route.resume();
            }
        });
        assertThat(page.locator("#alerts")).containsText("Not live. The service does not answer. Positions are from");
        screenshot("notLive");
        isHanging.set(false);
        button("Zoom out").click();
        assertThat(page.locator("#alerts")).hasText("");
    }

    @Test
    void aReadKeyFromTheAddressLooksAndExplainsButChangesNothing() {
        save(fence("yard", 0, ""));
        page.navigate("/#key=" + key(Scope.READ));
        expectText("read only");
        expectAddress("/#/fences\\?map=[\\d./]+$");
        assertThat(button("New fence").or(tab("Keys"))).hasCount(0);
        rows("Fences in view").click();
        expectText("Nobody is inside.");
        assertThat(button("Edit").or(button("Delete"))).hasCount(0);
        button("Test ping").click();
        expectText("That sends nothing.");
        clickMap(0, 0);
        expectText("so the asset enters");
        assertThat(button("Send this ping")).hasCount(0);
        page.navigate("/#/edit-fence?id=yard");
        expectText("no page of the console that your key can open");
    }

    @Test
    void aDoubleClickMakesOneKeyWhichStaysUntilItIsCopied() {
        open("keys");
        field("Asset").fill("van");
        button("Create key").dblclick(new Locator.DblclickOptions().setDelay(100));
        String created = field("New key").inputValue();
        assertThat(rows("Keys")).hasCount(2);
        expectText("only van");
        expectText("No tracked asset has the id “van”, so this key matches nothing");

        agrees = false;
        Locator revokeAdmin = page.locator("li:has-text('admin') button");
        revokeAdmin.click();
        tab("Fences").click();
        assertThat(questions).hasSize(2);
        assertThat(field("New key")).hasValue(created);
        assertThat(get("/keys").get("items").size()).isEqualTo(2);
        screenshot("newKey");

        agrees = true;
        button("Done").click();
        revokeAdmin.click();
        assertThat(field("API key")).isVisible();
    }

    @Test
    void tilesAreAskedForOnlyOnceChosen() throws IOException {
        var png = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(256, 256, BufferedImage.TYPE_INT_ARGB), "png", png);
        List<String> asked = new CopyOnWriteArrayList<>();
        try (var tiles = new LoopbackServer(exchange -> {
            asked.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            LoopbackServer.answer(exchange, 200, png.toByteArray());
        })) {
            open("settings?map=10/52.52/13.40");
            assertThat(page.locator(".degrees").first()).isAttached();
            assertThat(outsideRequests).isEmpty();

            field("Tile URL").fill(tiles.url() + "/{z}/{x}/{y}.png?key={apikey}");
            button("Use this URL").click();
            expectText("takes no other placeholder");
            field("Tile URL").fill(tiles.url() + "/{z}/{x}/{y}.png");
            field("Attribution").fill(MARKUP);
            button("Use this URL").click();
            assertThat(page.locator(".leaflet-control-attribution")).hasText(MARKUP);
            assertThat(page.locator("img.leaflet-tile-loaded[src$='/10/550/335.png']"))
                    .isAttached();
            assertThat(page.locator(".degrees")).hasCount(0);
            assertThat(asked).contains("/10/550/335.png null");

            // The test answers in OpenStreetMap's place.
            page.route(
                    "https://tile.openstreetmap.org/**",
                    route -> route.fulfill(new Route.FulfillOptions().setBodyBytes(png.toByteArray())));
            button("No tiles").click();
            button("Add OpenStreetMap").click();
            assertThat(page.locator(".leaflet-control-attribution a")).hasText("© OpenStreetMap contributors");
            assertThat(page.locator("img.leaflet-tile-loaded[src^='https://tile.openstreetmap.org/']")
                            .first())
                    .isAttached();
            button("No tiles").click();
            page.reload();
            assertThat(page.locator(".degrees").first()).isAttached();
            assertThat(page.locator("img.leaflet-tile")).hasCount(0);
            outsideRequests.clear();
        }
    }

    private void signIn(String key) {
        field("API key").fill(key);
        button("Open the console").click();
    }
}
