package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.Geolocation;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Getting around: the search box, addresses, pages of lists, and the map at any scale. */
class FindingIT extends OnEmbeddedServer {
    @Test
    void theSearchBoxFindsFencesAnywhereAssetsCoordinatesAndMyLocation() {
        save(fence("park-130", 0, "'name':'North yard'"));
        api("PATCH", "/assets/v7", "{'name':'Yard tractor'}");
        context.grantPermissions(List.of("geolocation"));
        context.setGeolocation(new Geolocation(50.012, 10.005));
        open("fences?map=15/-33.9/18.4");
        expectText("No fences in this part of the map.");

        page.keyboard().press("/");
        page.keyboard().type("yard");
        assertThat(suggestions()).containsText(new String[] {"North yard", "Yard tractor"});
        screenshot("search");
        page.keyboard().press("ArrowDown");
        page.keyboard().press("Enter");
        assertThat(title()).hasText("North yard");
        expectAddress("map=16/50\\.005\\d+/10\\.00[45]");
        search("tractor");
        assertThat(title()).hasText("Yard tractor");

        search("52.522 N, 13.403 E");
        assertThat(title()).hasText("52.522000, 13.403000");
        expectAddress("map=16/52\\.52[12]\\d+/13\\.40[23]");
        field("Search").click();
        suggestions().getByText("My location").click();
        assertThat(rows("Fences nearby")).containsText("222 m away");

        button("New fence here").click();
        field("Name").fill("Home");
        search("48.1, 11.5");
        expectAddress("edit-fence.*map=16/48\\.");
        assertThat(field("Name")).hasValue("Home");
    }

    @Test
    void coordinatesAreReadAsPeoplePasteThem() {
        open("fences");
        Stream.of(
                        "-33.925, -18.425",
                        "(−33.925 −18.425)",
                        "-33,925; -18,425",
                        "-33,925, -18,425",
                        "33.925° S, 18.425° W",
                        "18.425W 33.925S",
                        "s 33.925 w 18.425",
                        "33°55′30″S 18°25′30″W",
                        "-33°55'30\", -18°25'30\"",
                        "S33°55.5' W18°25.5'",
                        "33 55 30 S 18 25 30 W",
                        "geo:-33.925,-18.425;u=30",
                        "https://maps.example/maps/@-33.925,-18.425,15z",
                        "https://maps.example/place/@1.5,2.5,17z/data=!3d-33.925!4d-18.425",
                        "https://maps.example/maps/place/-33.925,-18.425",
                        "https://maps.example/maps/search/-33.925,+-18.425/@1.5,2.5,17z?entry=tts",
                        "https://maps.example/place?coordinate=-33.925%2C-18.425&name=Pin",
                        "https://maps.example/#map=15/-33.925/-18.425")
                .forEach(text -> assertThat(placeIn(text)).as(text).isEqualTo("-33.9250 -18.4250"));
        Stream.of("", "van 7", "52.5", "52,5,13,4,1", "91, 10", "52 N 13 S", "52°61' N 13 E", "2024-05-20")
                .forEach(text -> assertThat(placeIn(text)).as(text).isEqualTo("none"));
    }

    @Test
    void backReloadAndAPastedLinkKeepTheViewThePageAndTheMap() {
        save(fence("yard", 0, "'name':'North yard'"));
        send(IntStream.range(100, 220)
                .mapToObj(i -> ping("van-" + i, 0, at("08:00") + i * 1000L))
                .toArray(String[]::new));
        awaitItems("/events?limit=1000", 120);
        open("events?map=12/50.1/10.1");
        field("Fence").fill("north yard");
        field("Fence").press("Enter");
        expectAddress("fence_id=yard");
        button("Next page").click();
        assertThat(rows("Events").first()).containsText("van-169");
        assertThat(rows("Events").first()).isInViewport();
        String position = mapPosition();
        String link = page.url();

        rows("Events").nth(40).click();
        expectText("already inside at its first ping");
        page.reload();
        assertThat(button("van-129")).isVisible();
        page.goBack();
        assertThat(rows("Events").nth(40)).containsText("van-129");
        assertThat(rows("Events").nth(40)).isInViewport();
        assertThat(mapPosition()).isEqualTo(position);

        button("Next page").click();
        assertThat(rows("Events")).hasCount(20);
        button("Previous").click();
        assertThat(rows("Events").first()).containsText("van-169");

        page.navigate("about:blank");
        page.navigate(link);
        assertThat(rows("Events").first()).containsText("van-169");
        assertThat(field("Fence")).hasValue("North yard");
        assertThat(mapPosition()).isEqualTo(position);
        button("Previous").click();
        assertThat(rows("Events").first()).containsText("van-219");
    }

    @Test
    void backAsksBeforeWorkIsLost() {
        open("fences");
        button("New fence").click();
        field("Name").fill("Half done");
        agrees = false;
        page.evaluate("history.back()");
        page.waitForCondition(() -> !questions.isEmpty());
        expectAddress("#/edit-fence");
        assertThat(field("Name")).hasValue("Half done");
    }

    @Test
    void eventsAreFilteredByARangeOfDaysOrTimes() {
        save(fence("yard", 0, ""));
        send(ping("eve", 0, at("00:00") - 1000), ping("dawn", 0, at("06:00")), ping("night", 0, at("23:59")));
        send(ping("morrow", 0, at("23:59") + 120_000));
        open("events");
        assertThat(rows("Events")).hasCount(4);
        unfold("Time");
        // Whichever comes first, day or month, the year ends after four digits.
        field("From").pressSequentially("0303201503");
        assertThat(field("From")).not().hasValue(Pattern.compile("^\\d{5}"));
        field("From").fill(day.toString());
        field("To").fill(day.toString());
        assertThat(rows("Events")).containsText(new String[] {"night", "dawn"});
        assertThat(rows("Events")).hasCount(2);
        field("To, time").fill("12:00");
        assertThat(rows("Events")).hasCount(1);
        page.reload();
        assertThat(field("To, time")).hasValue("12:00");
        assertThat(rows("Events")).containsText("dawn");
        field("From, time").fill("13:00");
        expectText("“To” must be after “From”.");
    }

    @Test
    void aRareEventIsFoundPastManyEmptyPages() {
        save(fence("yard", 0, "'dwell_seconds':60"));
        send(ping("van", 0, at("08:00")), ping("van", 0, at("08:05")));
        awaitItems("/events?event_type=dwell", 1);
        // As the service answers when it has examined its share of a long history and found nothing.
        page.route("**/events?*", route -> {
            String url = route.request().url();
            int empty = url.contains("cursor=") ? Integer.parseInt(url.replaceAll(".*cursor=", "")) : 0;
            if (empty < 8) {
                route.fulfill(new Route.FulfillOptions()
                        .setContentType("application/json")
                        .setBody("{\"items\":[],\"next\":\"" + (empty + 1) + "\"}"));
            } else {
                route.resume(new Route.ResumeOptions().setUrl(url.replaceAll("&cursor=.*", "")));
            }
        });
        open("events?event_type=dwell");
        rows("Events").click();
        expectText("The asset stayed inside for the fence’s dwell time.");
        assertThat(page.locator("dl")).not().containsText("moved");
    }

    @Test
    void farOutSmallFencesKeepAPinAndANameAndAnEventBringsTheMapIn() {
        save(
                fence("park-130", 0, "'name':'North yard'"),
                fence("park-131", 1, "'name':'South yard'"),
                fence("park-140", 40, "'name':'Far yard'"));
        send(ping("van", 0, at("08:00")), ping("truck", 0, at("08:00")), ping("bus", 1, at("08:00")));
        awaitItems("/events", 3);
        open("assets?map=8/50.005/10.805");
        assertThat(page.locator(".fence-label").getByText("Far yard")).isVisible();
        assertThat(page.locator(".asset-name").first()).isVisible();
        assertThat((boolean) page.locator(".map-label").evaluateAll("""
                        (labels) => labels.map((label) => label.getBoundingClientRect()).some((a, index, all) =>
                          all.slice(0, index).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom))"""))
                .as("labels overprint")
                .isFalse();
        screenshot("farOut");
        clickMap(0, 0);
        assertThat(title()).hasText("Far yard");

        page.navigate("about:blank");
        page.navigate(url() + "/#/assets?map=15/-33.9/18.4");
        assertThat(rows("Assets").first()).containsText("in South yard");
        page.navigate("/#/events?asset_id=bus&map=11/50.05/10.05");
        assertThat(rows("Events")).hasCount(1);
        rows("Events").click();
        expectAddress("map=16/50\\.005\\d+/10\\.02[45]");
        assertThat(page.locator(".mark")).isInViewport();
        assertThat(page.locator(".leaflet-bands-pane canvas").first()).isAttached();
    }

    @Test
    void theExactNameComesFirstAndWordsMatchInAnyOrder() {
        save(IntStream.range(0, 8)
                .mapToObj(i -> fence("w" + i, i, "'name':'Warehouse" + (i < 7 ? " " + i : "") + "'"))
                .toArray(String[]::new));
        save(fence("z", 9, "'name':'Park, Zilker Metro'"), fence("g", 10, "'name':'Zilker gate'"));
        open("fences");
        search("warehouse");
        assertThat(title()).hasText("Warehouse");
        field("Search").fill("zilker park");
        assertThat(suggestions()).containsText("Park, Zilker Metro");
    }

    @Test
    void aLatitudeOutOfRangeIsToldTheRangeAndTheOrderWhereverItIsTyped() {
        String advice = "A latitude is from -90 to 90, not 120. Put the latitude before the longitude.";
        open("test-ping");
        field("Search").fill("120, 30");
        assertThat(page.locator("#search")).containsText(advice);
        Locator panel = page.locator("#panel");
        field("Place").fill("120, 30");
        button("Explain").click();
        assertThat(panel).containsText(advice);
        page.navigate("/#/edit-fence");
        field("Points").fill("120, 30");
        assertThat(panel).containsText("Line 1: " + advice);
        field("Points").fill("{\"type\": \"Point\", \"coordinates\": [30, 120]}");
        assertThat(panel).containsText("-90 to 90, not 120. GeoJSON has the longitude first.");
        page.navigate("/#/place?at=120,30");
        assertThat(panel).containsText(advice);
    }

    private void search(String text) {
        field("Search").fill(text);
        field("Search").press("Enter");
    }

    private String placeIn(String text) {
        return page.evaluate("""
                async (text) => {
                  const place = (await import('/console/map/coordinates.js')).readPlace(text);
                  return place ? `${place.lat.toFixed(4)} ${place.lng.toFixed(4)}` : 'none';
                }""", text).toString();
    }
}
