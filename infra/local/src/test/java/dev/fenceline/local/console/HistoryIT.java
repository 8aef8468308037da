package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.fenceline.service.keys.Scope;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** A fence's revisions, backdated edits, and restoring. */
class HistoryIT extends OnEmbeddedServer {
    private static final String SECOND_PLOT = "50, 10.02\n50, 10.03\n50.01, 10.03\n50.01, 10.02";

    @Test
    void aHistorySaysWhoChangedWhatAndRestoresADeletedFence() {
        adminKey = api("POST", "/keys", "{'scope':'admin','name':'Night shift'}")
                .get("key")
                .asText();
        save(fence("yard", 0, "'name':'North yard'"));
        awaitNextSecond();
        save(fence("yard", 1, "'name':'North yard','dwell_seconds':60"));
        open("fence?id=yard");
        button("History").click();
        assertThat(rows("Revisions")).containsText(new String[] {"2. Savedby Night shift", "1. Createdby Night shift"});
        assertThat(field("Changes").locator("tbody")).hasText("Dwell after (s)–60");
        assertThat(drawnOutlines()).hasText(new String[] {"Revision 2", "Revision 1"});
        assertThat(page.locator(".fence-label").or(button("Restore this revision")))
                .hasCount(0);
        screenshot("history");

        button("‹ North yard").click();
        button("Delete").click();
        assertThat(questions).singleElement().asString().contains("Each asset inside exits now.");
        button("See its history").click();
        expectText("This fence is deleted.");
        rows("Revisions").getByText("1. Created").click();
        button("Restore this revision").click();
        assertThat(rows("Fences to restore")).hasText("North yardrevisions 2 and 3goes back");
        screenshot("restore");
        button("Restore: put back 1 fence").click();
        expectText("The visits have settled.");
        assertThat(rows("Revisions")).containsText(new String[] {"4. Restored to", "undone", "undone", "1. Created"});
        assertThat(get("/fences/yard").at("/geometry/coordinates/0/0/0").asDouble())
                .isEqualTo(10);

        open("history?id=yard&revision=1", key(Scope.READ));
        expectText("read only");
        assertThat(rows("Revisions")).hasCount(4);
        assertThat(button("Restore this revision")).hasCount(0);
    }

    @Test
    void aDayDrawsTheRevisionThatJudgedItThroughAnEditABackdatingAndARestore() {
        save(fence("yard", 0, "'name':'Yard'"));
        send(ping("van", 0, at("08:00")), ping("van", 1, at("08:10")), ping("van", 5, at("08:15")));
        awaitItems("/events", 2);
        awaitNextSecond();
        String beforeEdits = Instant.now().toString();
        open("edit-fence?id=yard");
        field("Points").fill(SECOND_PLOT);
        button("Save").click();
        expectText("Saved.");
        openDay();
        assertThat(drawnOutlines()).hasText("Yard, revision 1");
        assertThat(page.locator(".fence-label")).hasCount(0);
        assertThat(rows("What happened").first()).containsText("visitYard08:00 – 08:10");
        screenshot("dayAsItWas");
        page.navigate("/#/day?asset=van&date=" + day + "&map=15/50.002/10.002");
        assertThat(drawnOutlines()).hasCount(1);
        clickMap(0, 0);
        expectAddress("history\\?id=yard&revision=1");

        // The edit names no shape, so the service will not carry the new one back unasked.
        page.navigate("/#/edit-fence?id=yard");
        field("Takes effect").selectOption("past");
        expectText("Visits since then will be corrected");
        button("Save").click();
        expectText("“Holds from” needs a date and time that have passed.");
        field("Holds from").fill(day.toString());
        button("Save").click();
        expectText("The fence has had other edits since");
        screenshot("backdating");
        button("Save").click();
        expectText("The visits have settled.");
        openDay();
        assertThat(drawnOutlines()).hasText("Yard");
        assertThat(rows("What happened"))
                .containsText(new String[] {"correctedYardfrom an edit of the fence08:10 – 08:15"});

        api("POST", "/fences/restore", "{'to':'" + beforeEdits + "'}");
        assertThat(rows("What happened").first()).containsText("correctedYardfrom an edit of the fence08:00 – 08:10");
        assertThat(drawnOutlines()).hasText("Yard");
        assertThat(get("/assets/van/track/fences?since=" + at("08:00") + "&until=" + at("09:00"))
                        .at("/items/0/feature/geometry/coordinates/0/0/0")
                        .asDouble())
                .isEqualTo(10);
    }

    @Test
    void aBackdatedImportShowsUntilItHasSettledAndAllOfItCanBeUndone() {
        send(ping("van", 0, at("08:00")), ping("van", 5, at("08:10")));
        awaitItems("/assets/van/track", 2);
        // The real state may last for too short a time to be seen.
        var isHeldBack = new AtomicBoolean(true);
        page.route("**/revisions?*", route -> {
            String body = route.fetch().text();
            route.fulfill(new Route.FulfillOptions()
                    .setContentType("application/json")
                    .setBody(isHeldBack.get() ? body.replace("\"settled\":true", "\"settled\":false") : body));
        });
        open("fences");
        drop("yards.csv", "id,name,lat,lng,radius_meters\np1,Yard,50.005,10.005,100\np2,Quay,51,10,100\n");
        expectText("Nothing is saved yet.");
        field("Takes effect").selectOption("past");
        page.waitForResponse(
                response -> response.url().contains("effective_from"),
                () -> field("Holds from").fill(day.toString()));
        screenshot("importFromADate");
        button("Import: add 2").click();
        expectText("Visits are being corrected");
        isHeldBack.set(false);
        expectText("The visits have settled.");
        assertThat(get("/visits").findValuesAsText("fence_id")).containsExactly("p1");

        tab("Fences").click();
        button("Undo the edits since a time").click();
        field("Undo edits from").fill(day.toString());
        button("Show what it undoes").click();
        assertThat(rows("Fences to restore")).hasCount(2);
        save(fence("p3", 3, ""));
        button("Restore: delete 2 fences").click();
        expectText("Nothing was restored, because fences have been edited meanwhile.");
        button("Restore: delete 3 fences").click();
        expectText("The visits have settled.");
        assertThat(get("/visits").get("items").size()).isZero();
        page.unrouteAll();
    }

    @Test
    void eventsSayWhatAnEditDidAndThatASilenceIsInferred() {
        send(ping("van", 0, at("08:00")));
        awaitItems("/assets", 1);
        save(fence("yard", 0, "'name':'Yard'"));
        send(ping("van", 0, at("08:06")), ping("van", 0, at("08:10")), ping("van", 5, at("09:00")));
        awaitItems("/events", 2);
        api("PATCH", "/fences/yard", "{'dwell_seconds':60}");
        open("events?event_type=exit");
        rows("Events").click();
        expectText("after a silence. The asset was last heard inside at");
        expectText("The map shows the fence as it is today");
        button("See the asset’s day").click();
        assertThat(rows("What happened").first()).containsText("50 min inferred");

        send(ping("van", 0, at("10:00")));
        awaitItems("/events?event_type=enter", 2);
        api("DELETE", "/fences/yard", "");
        awaitItems("/events?event_type=exit", 2);
        page.navigate("/#/events?event_type=exit");
        rows("Events").first().click();
        expectText("at an edit, from the last known place.");
        expectText("Yard, since deleted");
    }

    /** The outline asks for an animation frame, and the move draws it before then. A script error fails the test. */
    @Test
    void anOutlineCanBeDrawnMovedAndRemovedWithinOneFrame() {
        save(fence("yard", 0, ""));
        open("fences");

        Object canvases = page.evaluate("""
                async (feature) => {
                  const { Stage } = await import('/console/map/stage.js');
                  const { drawOutlines, OUTLINES } = await import('/console/map/outlines.js');
                  const element = document.getElementById('map').cloneNode();
                  document.getElementById('map').replaceWith(element);
                  const stage = new Stage();
                  const count = () => element.querySelectorAll('.leaflet-fences-pane canvas').length;
                  const view = new AbortController();
                  drawOutlines(stage, view.signal, [{ fence: JSON.parse(feature), style: OUTLINES.usual, text: 'Yard' }]);
                  stage.moveTo({ zoom: 14, lat: 50, lng: 10 });
                  const whileOpen = count();
                  view.abort();
                  await new Promise(requestAnimationFrame);
                  return [whileOpen, count()];
                }""", get("/fences/yard").toString());

        assertThat(canvases).isEqualTo(List.of(1, 0));
    }

    private void openDay() {
        page.navigate("/#/day?asset=van&date=" + day + "&map=13/50.005/10.02");
    }

    private Locator drawnOutlines() {
        return page.locator(".outline-label");
    }

    /** A restore goes by whole seconds. */
    private static void awaitNextSecond() {
        long second = Instant.now().getEpochSecond();
        Awaitility.await().until(() -> Instant.now().getEpochSecond() > second);
    }
}
