package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.options.BoundingBox;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.keys.Scope;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Drawing and editing fences. */
class FenceEditorIT extends OnEmbeddedServer {
    /** At this zoom and latitude, a pixel is 1.54 m. */
    private static final String NEW_FENCE = "edit-fence?map=16/50.005/10.005";

    @Test
    void aNewFenceNeedsANameIsNotLostByCancelAndIsSavedOnce() {
        open(NEW_FENCE);
        clickMap(-100, -100);
        clickMap(100, -100);
        clickMap(100, 100);
        clickMap(-100, 100);
        clickMap(-100, -100);
        agrees = false;
        button("Cancel").click();
        assertThat(questions).containsExactly("Discard the changes to this fence?");

        button("Save").click();
        expectText("Give the fence a name.");
        assertThat(field("Name")).isFocused();
        field("Name").fill("North yard");
        loseNextAnswer("PUT", "**/fences/-?*");
        button("Save").click();
        expectText("The service cannot be reached.");
        button("Save").click();
        expectText("Saved.");
        assertThat(get("/fences").findValuesAsText("name")).containsExactly("North yard");
        assertThat(get("/fences").at("/items/0/geometry/coordinates/0").size()).isEqualTo(5);
    }

    @Test
    void aCircleTakesItsRadiusFromTheKeyboardOrTheMap() {
        open(NEW_FENCE);
        assertThat(radiusDrawn("clicked-first", () -> {
                    clickMap(0, 0);
                    page.keyboard().type("150");
                }))
                .isEqualTo(150);
        assertThat(radiusDrawn("typed-first", () -> {
                    field("Radius (m)").fill("150");
                    clickMap(0, 0);
                    clickMap(200, 0);
                }))
                .isEqualTo(150);
        assertThat(radiusDrawn("clicked-twice", () -> {
                    clickMap(0, 0);
                    clickMap(100, 75);
                }))
                .isCloseTo(125 * 1.54, within(3.0));
    }

    @Test
    void aCorridorAndAPolygonThatIsLeftOpen() {
        open(NEW_FENCE);
        draw("corridor", "corridor", () -> {
            clickMap(-150, 75);
            field("Radius (m)").fill("40");
            List.of(0, 150, 150).forEach(right -> clickMap(right, right == 0 ? 0 : 75));
        });
        draw("open", "polygon", () -> List.of(-150, 0, 150).forEach(right -> clickMap(right, right == 0 ? 0 : 75)));
        assertThat(get("/fences/corridor").at("/geometry/coordinates").size()).isEqualTo(3);
        assertThat(get("/fences/open").at("/geometry/coordinates/0").size()).isEqualTo(4);
    }

    @Test
    void anEditChangesOnlyWhatWasTouchedAndRefusalsUseTheScreensWords() {
        save(fence("50%?", 0, "'name':'Park','colour':'red','debounce_seconds':30,'assets':['a,b']"));
        JsonNode before = get("/fences").at("/items/0");
        open("fences");
        clickMap(0, 30);
        button("Edit").click();
        assertThat(field("Enter margin (m)")).hasAttribute("placeholder", "15");
        field("Exit margin (m)").fill("5");
        button("Save").click();
        assertThat(page.locator("#panel .note.error"))
                .containsText(Pattern.compile("^[^_%]*“Exit margin”.*“Enter margin”[^_%]*$"));
        assertThat(field("Exit margin (m)")).hasAttribute("aria-invalid", "true");
        field("Exit margin (m)").fill("40");
        field("Debounce (s)").clear();
        button("Save").click();
        expectText("Exit band, 40 m.");

        JsonNode after = get("/fences").at("/items/0");
        assertThat(after.get("geometry").toString())
                .isEqualTo(before.get("geometry").toString());
        assertThat(after.get("properties").toString())
                .contains("\"colour\":\"red\"", "[\"a,b\"]")
                .doesNotContain("debounce");

        button("Edit").click();
        BoundingBox handle =
                page.locator(".marker-icon:not(.marker-icon-middle)").first().boundingBox();
        page.mouse().move(handle.x + 7, handle.y + 7);
        page.mouse().down();
        page.mouse().move(handle.x + 30, handle.y - 20);
        page.mouse().move(handle.x + 57, handle.y - 40);
        page.mouse().up();
        button("Save").click();
        expectText("Saved.");
        JsonNode ring = get("/fences").at("/items/0/geometry/coordinates/0");
        assertThat(ring.size()).isEqualTo(5);
        assertThat(ring.at("/0/0").asDouble()).isGreaterThan(10.0005);

        button("Delete").click();
        expectText("No fences yet.");
    }

    @Test
    void aChangeMadeElsewhereIsKeptOrShown() {
        api(
                "PUT",
                "/fences/gate",
                "{'type':'circle','name':'Gate','center_lat':50,'center_lng':10,'radius_meters':100}");
        open("edit-fence?id=gate");
        api("PATCH", "/fences/gate", "{'radius_meters':300,'dwell_seconds':60}");
        field("Name").fill("Main gate");
        field("Dwell after (s)").fill("90");
        button("Save").click();
        expectText("someone else changed “Dwell after” to 60");
        assertThat(get("/fences/gate").at("/properties/name").asText()).isEqualTo("Gate");

        button("Save").click();
        assertThat(title()).hasText("Main gate");
        expectText("radius 300 m");
        expectText("1 min 30 s");
    }

    @Test
    void aNewFenceDoesNotReplaceAnotherAndASmallOneWarns() {
        save(fence("site", 0, "'name':'Building site'"));
        open("edit-fence?at=50.005,10.005");
        field("Name").fill("Gate");
        field("Radius (m)").fill("20");
        field("Id").fill("site");
        button("Save").click();
        expectText("The fence “Building site” already has this id.");
        field("Id").fill("gate");
        button("Save").click();
        assertThat(page.locator("#panel .note.warning")).containsText("too narrow");
        expectText("Enter band, 5 m.");
    }

    @Test
    void everyRuleHasAnEditor() {
        save(fence("yard", 0, "'name':'Yard'"));
        api("PATCH", "/assets/v7", "{'name':'Blue van'}");
        open("edit-fence?id=yard");
        unfold("Which assets");
        field("These assets").fill("Blue van");
        field("These assets").press("Enter");
        assertThat(rows("These assets, chosen")).containsText("Blue van");
        field("Assets with a tag").fill("cold");

        unfold("When it is active");
        field("Monday 08:00").dragTo(field("Friday 16:00"));
        field("Closes").fill("17:30");
        assertThat(field("Friday 17:00")).hasAttribute("aria-checked", "mixed");
        field("Sunday 23:00").click();
        field("Monday 00:00").press("Space");
        page.keyboard().press("Shift+ArrowRight");
        field("Time zone").fill("new york");
        suggestions().getByText("America/New_York").click();
        field("Active from").fill("2090-01-01");
        field("Active until").fill("2090-01-31");
        field("Delete on").fill("2090-03-01");
        field("Delete on, time").fill("12:30");
        screenshot("weekGrid");

        unfold("Alerts");
        field("Speed limit (km/h)").fill("30");
        field("Expect a visit").check();
        unfold("For subscribers");
        field("Data for events").fill("{\"order\": 12345678901234567891}");
        button("Save").click();
        expectText("Mon–Fri 08:00–17:30");
        expectText("Blue van, assets tagged cold");

        JsonNode saved = get("/fences/yard").get("properties");
        Json.parseObject("""
                {"assets": ["v7"], "asset_tags": ["cold"], "speed_limit_kph": 30, "expect_visit": true,
                 "active_from": "2089-12-31T23:00:00Z", "active_until": "2090-01-31T23:00:00Z",
                 "delete_at": "2090-03-01T11:30:00Z", "event_data": {"order": 12345678901234567891},
                 "active_hours": {"timezone": "America/New_York", "windows": [
                   {"days": ["mon", "tue", "wed", "thu", "fri"], "from": "08:00", "to": "17:30"},
                   {"days": ["sun"], "from": "23:00", "to": "02:00"}]}}""".getBytes(UTF_8))
                .forEachEntry((name, value) ->
                        assertThat(saved.path(name).toString()).as(name).isEqualTo(value.toString()));

        button("Edit").click();
        assertThat(field("Active until")).hasValue("2090-01-31");
        assertThat(field("Data for events")).hasValue("{\"order\":12345678901234567891}");
        button("Save").click();
        expectText("Saved.");
        assertThat(get("/fences/yard").get("properties").toString()).isEqualTo(saved.toString());
    }

    @Test
    void aCircleReplacesThePolygonThatAnotherMadeOfIt() {
        api(
                "PUT",
                "/fences/gate",
                "{'type':'circle','name':'Gate','center_lat':50,'center_lng':10,'radius_meters':100}");
        open("edit-fence?id=gate");
        save(fence("gate", 0, "'name':'Gate'"));
        field("Points").fill("50.001, 10");
        button("Save").click();
        expectText("someone else changed “Shape”");
        button("Save").click();
        expectText("circle, radius 100 m");
    }

    @Test
    void anEditOutlastsTheFencesDeletionAndTheKeysRevocation() {
        save(fence("yard", 0, "'name':'Yard','colour':'red','debounce_seconds':30"));
        String firstKey = get("/keys").at("/items/0/id").asText();
        open("edit-fence?id=yard");
        field("Name").fill("North yard");
        api("DELETE", "/fences/yard", "");
        button("Save").click();
        expectText("this fence was deleted");

        adminKey = key(Scope.ADMIN);
        api("DELETE", "/keys/" + firstKey, "");
        expectText("Sign in again to go on where you were.");
        screenshot("signInAgain");
        field("API key").fill(adminKey);
        button("Open the console").click();
        button("Save as new").click();
        assertThat(title()).hasText("North yard");
        assertThat(get("/fences/yard").get("properties").toString())
                .contains("\"colour\":\"red\"", "\"debounce_seconds\":30");
    }

    @Test
    void aWindowWithoutDaysIsRefusedAndADeletionThatIsDueAsksFirst() {
        save(fence(
                "yard",
                0,
                "'active_hours':{'timezone':'UTC','windows':[{'days':['mon'],'from':'08:00','to':'17:00'}]}"));
        open("edit-fence?id=yard");
        button("Monday").click();
        button("Save").click();
        expectText("A window of “Active hours” has no day.");
        button("Tuesday").click();

        agrees = false;
        field("Delete on").fill(LocalDate.now(ZONE).toString());
        button("Save").click();
        expectText("Nothing was saved.");
        assertThat(questions).singleElement().asString().contains("deleted at once");
        assertThat(get("/fences/yard").get("properties").toString()).doesNotContain("delete_at", "tue");
    }

    @Test
    void onlyNamedAssetsAreSaidToBeExpectedAndTaggedOnesCanBeNamed() {
        api("PATCH", "/assets/v7", "{'name':'Blue van','tags':['cold']}");
        save(fence(
                "yard",
                0,
                "'assets':['v1'],'asset_tags':['cold'],'expect_visit':true,'active_until':'2090-01-01T00:00:00Z'"));
        open("fence?id=yard");
        expectText("Only named assets are expected.");
        screenshot("expectedByTag");
        button("Name them in the editor").click();
        button("Remove v1").click();
        button("Save").click();
        assertThat(page.locator("#panel .note.error")).containsText("“Expect a visit” needs “These assets”");
        button("Name the tagged assets").click();
        expectText("Named 1 tagged asset.");
        screenshot("namingTagged");
        button("Save").click();
        expectText("Blue van, assets tagged cold");
    }

    @Test
    void aFenceThatStartsAsACircleCanBeDrawnAsAPolygon() {
        open("edit-fence?at=50.005,10.005&map=16/50.005/10.005");
        field("Shape").selectOption("corridor");
        field("Shape").selectOption("circle");
        assertThat(field("Points")).hasValue("50.005000, 10.005000");
        draw("yard", "polygon", () -> List.of(-150, 0, 150).forEach(right -> clickMap(right, right == 0 ? 0 : 75)));
        assertThat(get("/fences/yard").at("/geometry/coordinates/0").size()).isEqualTo(4);
    }

    private double radiusDrawn(String id, Runnable drawing) {
        draw(id, "circle", drawing);
        JsonNode fence = get("/fences/" + id);
        assertThat(fence.at("/geometry/coordinates/0").asDouble()).isCloseTo(10.005, within(0.0001));
        return fence.at("/properties/radius_meters").asDouble();
    }

    /** Leaves the editor open on another new fence. */
    private void draw(String id, String kind, Runnable drawing) {
        field("Name").fill(id);
        field("Id").fill(id);
        field("Shape").selectOption(kind);
        drawing.run();
        button("Save").click();
        expectText("Saved.");
        tab("Fences").click();
        button("New fence").click();
    }
}
