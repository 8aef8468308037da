package dev.fenceline.local.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.RequestOptions;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each test is a new owner in a new browser profile. It fails on a script error, on a breach of the content security
 * policy, and on a request to anywhere but the service, and leaves a screenshot in target/screenshots.
 */
abstract class InBrowser {
    private static final double PATIENCE_MILLIS = 60_000;

    static EmbeddedServer server;
    private static Chromium chromium;

    final String owner = Ids.random("owner-");
    final List<String> outsideRequests = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private BrowserContext context;
    String adminKey;
    Page page;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        chromium = new Chromium();
        Settings settings = Settings.DEFAULTS.withPrivateWebhooks().withRetryDelays(List.of(Duration.ZERO));
        server = EmbeddedServer.start(folder.resolve("data"), settings, Ids.random("operator-"));
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    }

    @AfterAll
    static void stop() {
        if (chromium != null) {
            chromium.close();
        }
        if (server != null) {
            server.close();
        }
    }

    @BeforeEach
    void newProfile() {
        adminKey = key(Scope.ADMIN);
        context = chromium.browser.newContext(profile().setBaseURL(server.url().toString()));
        context.setDefaultTimeout(PATIENCE_MILLIS);
        context.route(url -> !url.startsWith(server.url() + "/"), route -> {
            outsideRequests.add(route.request().url());
            route.fulfill(new Route.FulfillOptions()
                    .setContentType("image/svg+xml")
                    .setBody("<svg xmlns='http://www.w3.org/2000/svg'/>"));
        });
        context.addInitScript(
                "addEventListener('securitypolicyviolation', (event) => console.error('CSP', event.violatedDirective))");
        page = context.newPage();
        page.onDialog(Dialog::accept);
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            // The browser logs the API's refusals too, and the console shows those to the user.
            boolean isRefusal = message.text().matches(".*responded with a status of 4.*")
                    && !message.location().contains("/console/");
            if (message.type().equals("error") && !isRefusal) {
                errors.add(message.text() + " at " + message.location());
            }
        });
    }

    @AfterEach
    void checkAndClose(TestInfo test) {
        String name = test.getTestMethod().orElseThrow().getName();
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/screenshots", name + ".png")));
        context.close();
        assertThat(errors).isEmpty();
        assertThat(outsideRequests).isEmpty();
    }

    Browser.NewContextOptions profile() {
        return new Browser.NewContextOptions().setViewportSize(1280, 800);
    }

    String key(Scope scope) {
        return server.keys().create(owner, scope, null).key();
    }

    /** Returns once the map has opened on the owner's fences. */
    void open(String key) {
        page.waitForResponse("**/fences?bbox=*", () -> page.navigate("/#key=" + key));
    }

    /** Calls the API as the owner's admin. A single quote in {@code body} stands for a double one. */
    JsonNode api(String method, String target, String body) {
        RequestOptions request =
                RequestOptions.create().setMethod(method).setHeader("Authorization", "Bearer " + adminKey);
        APIResponse response = context.request()
                .fetch(
                        target,
                        body.isEmpty()
                                ? request
                                : request.setData(body.replace('\'', '"').getBytes(UTF_8)));
        assertThat(response.ok()).as(response.text()).isTrue();
        return Json.parseObject(response.body());
    }

    Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator tab(String name) {
        return page.locator("nav").getByText(name);
    }

    Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    Locator rows(String listLabel) {
        return page.getByRole(
                        AriaRole.LIST,
                        new Page.GetByRoleOptions().setName(listLabel).setExact(true))
                .getByRole(AriaRole.LISTITEM);
    }

    void expectText(String text) {
        PlaywrightAssertions.assertThat(page.locator("main:visible")).containsText(text);
    }

    /** In pixels right of and below the map's centre. */
    void clickMap(int right, int down) {
        BoundingBox map = page.locator("#map").boundingBox();
        page.mouse().click(map.x + map.width / 2 + right, map.y + map.height / 2 + down);
    }

    /** Pings by typing, and waits for the explanation. */
    void typePing(double lat, double lng) {
        field("Latitude").fill(Double.toString(lat));
        field("Longitude").fill(Double.toString(lng));
        field("Longitude").press("Enter");
        page.locator(".outcome .card").first().waitFor();
    }
}
