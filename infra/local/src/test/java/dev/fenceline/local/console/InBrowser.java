package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.RequestOptions;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.keys.Scope;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/**
 * Each test is a new owner in a new browser profile. It fails on a script error, on a breach of the content security
 * policy, and on a request to anywhere but the service, and leaves a screenshot in target/screenshots.
 */
abstract class InBrowser {
    static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
    static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

    private static final double PATIENCE_MILLIS = Integer.getInteger("fenceline.patienceMillis", 60_000);

    private static Chromium chromium;

    final String owner = Ids.random("owner-");
    final List<String> outsideRequests = new ArrayList<>();
    /** What the console has asked the user to confirm. */
    final List<String> questions = new ArrayList<>();

    private final List<String> errors = new ArrayList<>();
    boolean agrees = true;
    String adminKey;
    BrowserContext context;
    Page page;

    /** Where the console is served, with no slash at the end. */
    abstract URI url();

    abstract String key(Scope scope);

    @BeforeAll
    static void startBrowser() throws IOException, InterruptedException {
        chromium = new Chromium();
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    }

    @AfterAll
    static void stopBrowser() {
        if (chromium != null) {
            chromium.close();
        }
    }

    @BeforeEach
    void newProfile() {
        adminKey = key(Scope.ADMIN);
        context = chromium.browser.newContext(
                profile().setBaseURL(url().toString()).setLocale("en-GB").setTimezoneId(ZONE.getId()));
        context.setDefaultTimeout(PATIENCE_MILLIS);
        context.onRequest(request -> {
            if (!request.url().contains(url() + "/")) {
                outsideRequests.add(request.url());
            }
        });
        context.addInitScript(
                "addEventListener('securitypolicyviolation', (event) => console.error('CSP', event.violatedDirective))");
        page = context.newPage();
        page.onDialog(dialog -> {
            questions.add(dialog.message());
            if (agrees) {
                dialog.accept();
            } else {
                dialog.dismiss();
            }
        });
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            // The browser logs the API's failures too, and the console shows those to the user.
            boolean isFailedCall = message.text().startsWith("Failed to load resource")
                    && !message.location().contains("/console/");
            if (message.type().equals("error") && !isFailedCall) {
                errors.add(message.text() + " at " + message.location());
            }
        });
    }

    @AfterEach
    void checkAndClose(TestInfo test) {
        screenshot(test.getTestMethod().orElseThrow().getName());
        context.close();
        assertThat(errors).isEmpty();
        assertThat(outsideRequests).isEmpty();
    }

    Browser.NewContextOptions profile() {
        return new Browser.NewContextOptions().setViewportSize(1280, 800);
    }

    void screenshot(String name) {
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/screenshots", name + ".png")));
    }

    /** Signs in as the admin, at an address such as {@code fence?id=yard}. Returns once the view is shown. */
    void open(String address) {
        open(address, adminKey);
    }

    void open(String address, String key) {
        page.navigate("/#/" + address + (address.contains("?") ? "&" : "?") + "key=" + key);
        title().waitFor();
    }

    /** Calls the API as the owner's admin. A single quote in {@code body} stands for a double one. */
    JsonNode api(String method, String target, String body) {
        RequestOptions request = RequestOptions.create()
                .setMethod(method)
                .setHeader("Authorization", "Bearer " + adminKey)
                .setHeader("Content-Type", "application/json");
        APIResponse response = context.request()
                .fetch(
                        target,
                        body.isEmpty()
                                ? request
                                : request.setData(body.replace('\'', '"').getBytes(UTF_8)));
        assertThat(response.ok()).as(response.text()).isTrue();
        return response.body().length == 0 ? Json.MAPPER.missingNode() : Json.parseObject(response.body());
    }

    JsonNode get(String target) {
        return api("GET", target, "");
    }

    /** Waits until a list of the API has this many items. */
    void awaitItems(String target, int count) {
        Awaitility.await()
                .pollInSameThread()
                .atMost(Duration.ofMillis(Math.round(PATIENCE_MILLIS)))
                .untilAsserted(() ->
                        assertThat(get(target).get("items").size()).as(target).isEqualTo(count));
    }

    Locator title() {
        return page.locator("#panel h2").first();
    }

    /** A button or a link. */
    Locator button(String name) {
        var named = new Page.GetByRoleOptions().setName(name).setExact(true);
        return page.getByRole(AriaRole.BUTTON, named).or(page.getByRole(AriaRole.LINK, named));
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

    Locator suggestions() {
        return page.locator("[role=listbox]:visible [role=option]");
    }

    /** Opens a folded part of a form. */
    void unfold(String group) {
        page.locator("summary").getByText(group).click();
    }

    void expectText(String text) {
        assertThat(page.locator("main:visible")).containsText(text);
    }

    void expectFocusInPanel() {
        assertThat(page.locator("#panel:focus-within")).hasCount(1);
    }

    /** In pixels right of and below the map's centre. */
    void clickMap(int right, int down) {
        BoundingBox map = page.locator("#map").boundingBox();
        page.mouse().click(map.x + map.width / 2 + right, map.y + map.height / 2 + down);
    }

    /** Has a test ping explained, by typing its place. */
    void typePing(double lat, double lng) {
        field("Place").fill(lat + ", " + lng);
        field("Place").press("Enter");
        page.locator(".outcome .card").first().waitFor();
    }

    /** The map's {@code zoom/latitude/longitude}, as the address has it. */
    String mapPosition() {
        return page.evaluate("new URLSearchParams(location.hash).get('map')").toString();
    }

    void expectAddress(String regex) {
        assertThat(page).hasURL(Pattern.compile(regex));
    }

    /** The next such request reaches the service, and its answer is lost. */
    void loseNextAnswer(String method, String urlGlob) {
        var isLost = new AtomicBoolean();
        page.route(urlGlob, route -> {
            if (route.request().method().equals(method) && !isLost.getAndSet(true)) {
                route.fetch();
                route.abort();
            } else {
                route.resume();
            }
        });
    }

    void drop(String name, String content) {
        page.evaluate("""
                ([name, content]) => {
                  const dataTransfer = new DataTransfer();
                  dataTransfer.items.add(new File([content], name));
                  document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
                }""", List.of(name, content.replace('\'', '"')));
    }
}
