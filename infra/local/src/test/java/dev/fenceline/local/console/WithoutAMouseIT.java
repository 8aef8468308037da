package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.options.BoundingBox;
import dev.fenceline.service.keys.Scope;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** On a phone's screen, by touch and by keyboard. */
class WithoutAMouseIT extends OnEmbeddedServer {
    private static final int WIDTH_PIXELS = 360;
    private static final int MAX_TAB_PRESSES = 60;

    @Override
    Browser.NewContextOptions profile() {
        return new Browser.NewContextOptions()
                .setViewportSize(WIDTH_PIXELS, 740)
                .setHasTouch(true)
                .setIsMobile(true);
    }

    @Test
    void createEditAndTestAFenceByKeyboard() {
        open("fences?map=16/50/10");
        press(button("New fence"));
        tabTo(field("Name"));
        page.keyboard().type("Gate");
        press(page.locator("#map"));
        for (String arrow : List.of("ArrowRight", "ArrowUp")) {
            page.keyboard().press(arrow);
            assertThat(page.locator(".leaflet-pan-anim")).hasCount(0);
            page.keyboard().press("Enter");
        }
        assertThat(field("Points").inputValue().lines().distinct()).hasSize(3);
        press(button("Save"));
        assertThat(title()).hasText("Gate");
        assertThat(title()).isFocused();

        press(button("Edit"));
        tabTo(field("Points"));
        page.keyboard().press("ControlOrMeta+A");
        page.keyboard().type("51, 11\n51, 11.01\n51.01, 11.01\n51.01, 11");
        press(button("Save"));
        expectText("Saved.");

        press(button("Test ping"));
        expectText("That sends nothing.");
        press(page.locator("#map"));
        expectText("so the asset enters");
        press(button("Send this ping"));
        expectText("Sent a ping");
        press(tab("Events"));
        press(rows("Events").locator("a"));
        press(button("See the asset’s day"));
        press(rows("What happened").locator("button"));
        tabTo(field("Time"));
        page.keyboard().press("Home");
        expectText("so the asset enters");
    }

    @Test
    void everyViewFitsAPhoneAndLongNamesHideNoDuration() {
        String name = "Loading-dock-".repeat(9);
        save(fence(name, 0, ""));
        String subscription = api("POST", "/subscriptions", "{'callback_url':'" + url() + "/" + name + "'}")
                .get("id")
                .asText();
        send(ping(name, 0, at("08:00")), ping(name, 1, at("08:42")));
        awaitItems("/deliveries", 2);
        open("events");
        assertThat(rows("Events").getByText("42 min"))
                .isInViewport(new LocatorAssertions.IsInViewportOptions().setRatio(1));

        String delivery = get("/deliveries").at("/items/0/id").asText();
        for (String address : List.of(
                "events?since=2020-01-01T10:00:00Z",
                "fences",
                "fence?id=" + name,
                "history?id=" + name,
                "restore?to=" + day + "T00:00:00Z",
                "share?fence=" + name,
                "assets",
                "asset?id=" + name,
                "day?asset=" + name,
                "day?list=journey&asset=" + name,
                "edit-asset?id=" + name,
                "report?by=fence",
                "report?by=day",
                "report?by=visit",
                "report?by=distance",
                "subscriptions",
                "subscription?id=" + subscription,
                "edit-subscription?id=" + subscription,
                "deliveries",
                "delivery?id=" + delivery,
                "keys",
                "audit",
                "edit-fence?id=" + name)) {
            page.navigate("/#/" + address);
            title().waitFor();
            assertThat(page.locator("#panel")).not().containsText(Pattern.compile("(Loading|Adding up)…"));
            screenshot("phone-" + address.replaceAll("\\?(by|list)=", "-").replaceAll("[?&].*", ""));
            expectNoSidewaysScrolling();
        }
        unfold("When it is active");
        field("Tuesday 09:00").tap();
        assertThat(field("Opens")).hasValue("09:00");
        expectNoSidewaysScrolling();
        screenshot("phone-week");
        button("Cancel").tap();
        button("Test ping").tap();
        expectText("That sends nothing.");
        tapMap(15, 30);
        assertThat(page.locator(".card")).containsText("so the asset enters");
        assertThat(page.locator(".card")).isInViewport();
    }

    @Test
    void theEditorWorksOnAPhoneHeldSideways() {
        page.setViewportSize(740, WIDTH_PIXELS);
        open("edit-fence?map=16/50/10");
        assertThat(page.locator("#map").boundingBox().height).isEqualTo(WIDTH_PIXELS);
        field("Name").fill("Gate");
        field("Shape").selectOption("circle");
        tapMap(0, 0);
        field("Radius (m)").fill("150");
        Stream.of(field("Name"), field("Radius (m)"), button("Save"))
                .forEach(control -> assertThat(control).isInViewport());
        screenshot("phone-sideways");
        button("Save").tap();
        expectText("circle, radius 150 m");
    }

    @Test
    void theKeyboardKeepsItsPlaceWhenItsButtonGoes() {
        key(Scope.INGEST);
        save(IntStream.range(0, 51).mapToObj(i -> fence("f" + i, i, "")).toArray(String[]::new));
        open("fences");
        button("Next page").press("Enter");
        assertThat(rows("Fences in view")).hasCount(1);
        expectFocusInPanel();

        tab("Keys").tap();
        page.locator("li:has-text('ingest') button").press("Enter");
        expectText("is revoked.");
        assertThat(rows("Keys")).hasCount(1);
        expectFocusInPanel();
    }

    @Test
    void aDaysLanesAndRemarksAreNotCut() {
        save(fence("yard", 0, "'name':'Zilker Metropolitan Park, north gate'"));
        send(ping("van", 0, at("08:00")), ping("van", 0, at("08:01")));
        awaitItems("/visits", 1);
        open("day?asset=van");
        for (Locator text : List.of(
                page.locator(".lanes .lane-name").last(), rows("What happened").locator("small"))) {
            assertThat(text).containsText(Pattern.compile("north gate|still inside"));
            assertThat(text.evaluate(
                            "(text) => text.scrollWidth <= text.clientWidth && text.scrollHeight <= text.clientHeight"))
                    .isEqualTo(true);
        }
        rows("What happened").scrollIntoViewIfNeeded();
    }

    @Test
    void aNewSecretTakesTheFocusAndLeavingItAsks() {
        String id = api("POST", "/subscriptions", "{'callback_url':'" + url() + "/" + "hook/".repeat(40) + "'}")
                .get("id")
                .asText();
        open("subscription?id=" + id);
        button("Rotate secret").tap();
        assertThat(field("Signing secret")).isFocused();
        assertThat(field("Signing secret")).isInViewport();
        screenshot("phone-secret");
        agrees = false;
        tab("Fences").tap();
        assertThat(questions).last().isEqualTo("Leave? The signing secret is not shown again.");
        button("Done").tap();
        tab("Fences").tap();
        assertThat(title()).hasText("Fences");
    }

    private void tapMap(int right, int down) {
        BoundingBox map = page.locator("#map").boundingBox();
        page.touchscreen().tap(map.x + map.width / 2 + right, map.y + map.height / 2 + down);
    }

    private void expectNoSidewaysScrolling() {
        for (String part : List.of("html", "nav", "#panel")) {
            assertThat((int) page.locator(part).evaluate("(part) => part.scrollWidth"))
                    .as(part)
                    .isLessThanOrEqualTo(WIDTH_PIXELS);
        }
    }

    private void press(Locator control) {
        tabTo(control);
        page.keyboard().press("Enter");
    }

    private void tabTo(Locator control) {
        for (int presses = 0; presses < MAX_TAB_PRESSES; presses++) {
            String key = (String) control.evaluate("""
                    (control) => control === document.activeElement ? ''
                      : control.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING ? 'Shift+Tab' : 'Tab'""");
            if (key.isEmpty()) {
                return;
            }
            page.keyboard().press(key);
        }
        throw new AssertionError("The Tab key does not reach " + control);
    }
}
