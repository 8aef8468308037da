package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Assets and their profiles, and users' text wherever it is shown. */
class AssetsIT extends OnEmbeddedServer {
    @Test
    void anAssetMovesOnTheMapAndOnlyOneThatExistsCanBeRemoved() {
        send("{'asset_id':'van','lat':50.005,'lng':10.002}");
        open("asset?id=ghost&map=16/50.005/10.005");
        expectText("No asset has this id.");
        assertThat(button("Remove asset").or(button("Erase with its history"))).hasCount(0);

        assertThat(page.locator(".asset-name")).hasText("van");
        send("{'asset_id':'van','lat':50.005,'lng':10.005}");
        page.waitForFunction("""
                () => document.querySelector('.asset-name').getBoundingClientRect().x
                    > document.querySelector('#map').getBoundingClientRect().x + document.querySelector('#map').clientWidth / 2""");
        clickMap(0, 0);
        button("Remove asset").click();
        expectText("This asset is not tracked");
        assertThat(button("Remove asset")).hasCount(0);
        assertThat(page.locator(".asset-name")).hasCount(0);
    }

    @Test
    void aProfileIsMadeBeforeTheFirstPingAndEdited() {
        open("assets");
        button("New asset").click();
        field("Id").fill("v7");
        field("Name").fill("Blue van");
        field("Tags").fill("cold");
        field("Tags").press("Enter");
        field("Tags").fill("north");
        field("Top speed (km/h)").fill("200");
        field("Offline after (s)").fill("5");
        field("Data for events").fill("{driver: 7}");
        button("Save").click();
        expectText("“Data for events” must be a JSON object");
        field("Data for events").fill("{\"driver\": 7}");
        button("Save").click();
        assertThat(page.locator("#panel .note.error")).containsText("“Offline after”");
        field("Offline after (s)").fill("600");
        screenshot("profileEditor");
        button("Save").click();
        assertThat(title()).hasText("Blue van");
        expectText("none at present");

        button("Edit profile").click();
        button("Remove north").click();
        field("Top speed (km/h)").clear();
        button("Save").click();
        button("cold").click();
        assertThat(rows("Assets")).containsText("Blue van");
        assertThat(get("/assets/v7").toString())
                .contains("\"tags\":[\"cold\"]", "\"offline_after_seconds\":600", "\"event_data\":{\"driver\":7}")
                .doesNotContain("\"max_speed_kph\":200");
    }

    @Test
    void namesWithMarkupStayText() {
        save(fence(MARKUP, 0, "'name':'" + MARKUP + "','consumers':['" + MARKUP + "']"));
        send("{'asset_id':'" + MARKUP + "','lat':50.008,'lng':10.002,'ts':" + at("08:00") + "}");
        awaitItems("/visits", 1);
        open("fences");
        assertThat(page.locator(".asset-name")).hasText(MARKUP);
        assertThat(page.locator(".fence-label")).hasText(MARKUP);
        page.locator("#map").hover();
        assertThat(page.locator(".pointed-at")).hasText(MARKUP);
        field("Search").fill("bold");
        assertThat(suggestions()).hasCount(2);
        expectMarkupAsText("#search");

        suggestions().first().click();
        assertThat(rows("Assets inside")).containsText(MARKUP);
        button("Edit").click();
        assertThat(rows("Consumers, chosen")).containsText(MARKUP);
        expectMarkupAsText("#panel");
        tab("Events").click();
        rows("Events").click();
        button("See the asset’s day").click();
        expectMarkupAsText(".card");
        expectMarkupAsText(".timeline");
        button("Totals for this day").click();
        expectMarkupAsText(".chart");
    }

    @Test
    void aNewAssetReplacesNoOtherAndItsTagsMayBeTypedWithCommas() {
        api("PATCH", "/assets/v7", "{'tags':['cold']}");
        open("edit-asset");
        field("Id").fill("v7");
        field("Tags").fill("reefer, north");
        button("Save").click();
        expectText("An asset with no name already has this id.");
        assertThat(get("/assets/v7").get("tags").toString()).isEqualTo("[\"cold\"]");

        field("Id").fill("v8");
        loseNextAnswer("PATCH", "**/assets/-?*");
        button("Save").click();
        expectText("The service cannot be reached.");
        button("Save").click();
        expectText("Saved.");
        assertThat(get("/assets/v8").get("tags").toString()).isEqualTo("[\"reefer\",\"north\"]");
    }

    @Test
    void anAssetThatIsErasedElsewhereLeavesTheOpenPages() {
        save(fence("yard", 0, ""));
        api("PATCH", "/assets", "{'items':[{'id':'v7','name':'Blue van'},{'id':'v8','name':'Red van'}]}");
        send(ping("v7", 0, at("08:00")), ping("v7", 0, at("08:01")), ping("v8", 0, at("08:00")));
        awaitItems("/visits", 2);
        open("day?asset=v7");
        rows("What happened").first().click();
        expectText("The ping at 08:00:00");
        api("DELETE", "/assets/v7?erase=true", "");
        expectText("Nothing is recorded");
        assertThat(title()).hasText("v7’s day");
        assertThat(field("Chosen ping")).isEmpty();
        assertThat(field("Timeline")).isHidden();

        tab("Assets").click();
        assertThat(rows("Assets")).hasCount(1);
        rows("Assets").click();
        assertThat(rows("Recent events")).hasCount(1);
        api("DELETE", "/assets/v8?erase=true", "");
        assertThat(title()).hasText("v8");
        assertThat(page.locator("#console")).not().containsText("Red van");
    }

    private void expectMarkupAsText(String part) {
        assertThat(page.locator(part)).containsText(MARKUP);
        assertThat(page.locator("img[src=x], b")).hasCount(0);
    }
}
