package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.BoundingBox;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.local.files.FenceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drawing, editing, importing and testing fences. */
class FencesIT extends InBrowser {
    @Test
    void drawAFenceSendAPingAndSeeTheEvent() {
        api("POST", "/fences", fence("site", 0, "'active':false"));
        open(adminKey);
        button("New fence").click();
        field("Name").fill("North yard");
        clickMap(-100, -100);
        clickMap(100, -100);
        clickMap(100, 100);
        clickMap(-100, 100);
        clickMap(-100, -100);
        button("Save").click();
        expectText("Saved.");

        button("Test ping").click();
        expectText("real events");
        clickMap(0, 0);
        expectText("That reaches the enter margin of 15 m, so the asset enters.");
        expectText("The fence is inactive");
        assertThat(rows("Recent events")).hasCount(1);
        clickMap(104, 0);
        expectText("An exit needs more than 25 m, so the asset stays in.");

        button("‹ North yard").click();
        assertThat(rows("Assets inside")).containsText("console-test-asset");
        tab("Events").click();
        field("Type").selectOption("exit");
        expectText("No event matches");
        field("Type").selectOption("enter");
        rows("Events").click();
        expectText("It was the first ping of this asset.");
        assertThat(page.locator(".mark")).isInViewport();
    }

    @Test
    void drawACircleACorridorAndAPolygonThatIsLeftOpen() {
        api("POST", "/fences", fence("site", 0, ""));
        open(adminKey);
        draw("circle", List.of(0, 100));
        draw("corridor", List.of(-150, 0, 150, 150));
        draw("polygon", List.of(-150, 0, 150));

        // The map opened at zoom 16, where a pixel is 1.54 m.
        assertThat(api("GET", "/fences/circle", "")
                        .at("/properties/radius_meters")
                        .asDouble())
                .isCloseTo(125 * 1.54, within(3.0));
        assertThat(api("GET", "/fences/corridor", "")
                        .at("/geometry/coordinates")
                        .size())
                .isEqualTo(3);
    }

    @Test
    void anEditChangesOnlyWhatWasTouchedAndRefusalsShowInPlace() {
        api("POST", "/fences", fence("50%?", 0, "'colour':'red','debounce_seconds':30,'assets':['a,b']"));
        JsonNode before = api("GET", "/fences", "").at("/items/0");
        open(adminKey);
        clickMap(0, 0);
        button("Edit").click();
        field("Exit margin (m)").fill("5");
        button("Save").click();
        expectText("must exceed enter_margin_meters");
        assertThat(field("Exit margin (m)")).hasAttribute("aria-invalid", "true");
        field("Exit margin (m)").fill("40");
        field("Debounce (s)").clear();
        button("Save").click();
        expectText("Exit band, 40 m.");

        JsonNode after = api("GET", "/fences", "").at("/items/0");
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
        JsonNode ring = api("GET", "/fences", "").at("/items/0/geometry/coordinates/0");
        assertThat(ring.size()).isEqualTo(5);
        assertThat(ring.at("/0/0").asDouble()).isGreaterThan(10.0005);

        button("Delete").click();
        expectText("No fences yet.");
    }

    @Test
    void aNewFenceDoesNotReplaceAnotherAndASmallOneWarns() {
        api("POST", "/fences", fence("site", 0, ""));
        open(adminKey);
        button("New fence").click();
        field("Shape").selectOption("circle");
        field("Points").fill("50.005, 10.005");
        field("Radius (m)").fill("20");
        field("Id").fill("site");
        button("Save").click();
        expectText("Another fence has the id");
        field("Id").fill("gate");
        button("Save").click();
        assertThat(page.locator(".note.warning")).containsText("too narrow");
        expectText("Enter band, 5 m.");
    }

    @Test
    void aTestPingNamesWhatHeldItBack() {
        api(
                "POST",
                "/fences",
                collection(Stream.of(
                        fence("a", 0, "'debounce_seconds':30"),
                        fence("b", 0, "'trigger_on':'exit'"),
                        fence("c", 0, "'assets':['bus']"))));
        open(adminKey);
        button("Test ping").click();
        typePing(50.005, 10.005);
        assertThat(page.locator(".card")).containsText(new String[] {
            "An enter is pending, because of the debounce of 30 s.",
            "the fence's trigger_on is “exit”",
            "console-test-asset is not among them"
        });
        field("Explain for asset").fill("bus");
        button("Explain only").click();
        assertThat(page.locator(".card").last()).containsText("so the asset enters");
        assertThat(api("GET", "/assets", "").findValuesAsText("id")).containsExactly("console-test-asset");
    }

    /** Each shape's boundary lies 2 km from 60° N, 10° E in the given direction, where a spherical Earth is metres out. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            90 | {'type':'circle','center_lat':60,'center_lng':10,'radius_meters':2000}
             0 | {'type':'LineString','coordinates':[[9.9,60],[10.1,60]],'radius_meters':2000}
             0 | {'type':'Polygon','coordinates':[[[9.9,59.9],[10.1,59.9],[10.1,60.017951],[9.9,60.017951]]]}
            """)
    void bandsAreDrawnInTrueMetres(int bearing, String shape) {
        api("PUT", "/fences/shape", shape);
        open(adminKey);
        rows("Fences in view").click();
        button("Test ping").click();
        field("Explain for asset").fill("nobody");
        while (!page.locator(".leaflet-control-scale-line")
                .first()
                .textContent()
                .matches("[23]0 m")) {
            String scale = page.locator(".leaflet-control-scale-line").first().textContent();
            button("Zoom in").click();
            assertThat(page.locator(".leaflet-control-scale-line").first())
                    .not()
                    .hasText(scale);
            assertThat(page.locator(".leaflet-zoom-anim")).hasCount(0);
        }
        expectBand(bearing, 16.5, "Inside");
        expectBand(bearing, 13.5, "Enter band");
        expectBand(bearing, 1.5, "Enter band");
        expectBand(bearing, -1.5, "Exit band");
        expectBand(bearing, -23.5, "Exit band");
        expectBand(bearing, -26.5, "none");
    }

    @Test
    void aDroppedFileIsSentInPiecesAndOnlyWhatIsInViewIsDrawn() {
        String padding = "x".repeat(1_800);
        String file = collection(
                Stream.concat(
                        IntStream.range(0, 2_500)
                                .mapToObj(
                                        i -> "{'type':'Feature','properties':{'name':'Stop','radius_meters':60,'note':'"
                                                + padding + "'},'geometry':{'type':'Point','coordinates':["
                                                + (10 + i % 50 / 100.0) + "," + (50 + Math.floorDiv(i, 50) / 200.0)
                                                + "]}}"),
                        Stream.of(
                                "{'type':'Feature','properties':{'name':'A pin'},'geometry':{'type':'Point','coordinates':[1,1]}}")));
        open(adminKey);
        drop("stops.geojson", file);
        button("Import 2,500 fences").click();
        expectText("Saved 2,500 fences.");
        expectText("A pin");
        assertThat(page.locator("#notices")).containsText("Only 2,000 fences");
        button("Zoom in").click();
        assertThat(page.locator("#notices")).isEmpty();
    }

    @Test
    void importingAgainReplacesAndOtherFilesAreExplained() {
        String file =
                "{'type':'Feature','properties':{'Name':'Gate','radius_meters':50,'serial':12345678901234567891,'share':0.12345678901234567891},'geometry':{'type':'Point','coordinates':[10,50]}}";
        open(adminKey);
        for (String name : List.of("first.json", "second.json")) {
            drop(name, "\uFEFF" + file);
            expectText(name);
            button("Import 1 fence").click();
            expectText("Saved 1 fence.");
        }
        JsonNode fences = api("GET", "/fences", "");
        assertThat(fences.findValuesAsText("id")).containsExactly("Gate");
        assertThat(fences.findValuesAsText("serial")).containsExactly("12345678901234567891");
        assertThat(fences.findValuesAsText("share")).containsExactly("0.12345678901234567891");

        drop("yards.kml", "<kml/>");
        expectText("fenceline fences import");
        drop("swapped.geojson", file.replace("[10,50]", "[30,-97]"));
        button("Import 1 fence").click();
        expectText("swapped");
    }

    @Test
    void featuresWithoutIdsGetThoseThatTheCommandLineGives(@TempDir Path folder) throws IOException {
        List<String> names = List.of(
                "'name':'Gate'",
                "'NAME':' Gate '",
                "'name':'Gate-2'",
                "'id':'Dock'",
                "'name':'Dock'",
                "'name':null",
                "'name':'a\\tb'");
        String features = collection(names.stream()
                .map(name -> "{'type':'Feature','properties':{'radius_meters':50," + name
                        + "},'geometry':{'type':'Point','coordinates':[10.5,50]}}"));
        Path file = Files.writeString(folder.resolve("yards.geojson"), features.replace('\'', '"'));
        open(adminKey);
        page.waitForFileChooser(() -> button("Import file").click()).setFiles(file);
        button("Import 7 fences").click();
        expectText("Saved 7 fences.");
        assertThat(api("GET", "/fences", "")
                        .get("items")
                        .valueStream()
                        .map(fence -> fence.get("id").asText()))
                .containsExactlyInAnyOrderElementsOf(FenceFile.read(file).drafts().stream()
                        .map(FenceDraft::id)
                        .toList());
    }

    @Test
    void aFenceAcrossTheAntimeridianTakesTheShortWay() {
        api(
                "PUT",
                "/fences/strait",
                "{'type':'Polygon','coordinates':[[[179.99,-17],[-179.99,-17],[-179.99,-16.99],[179.99,-16.99]]]}");
        open(adminKey);
        clickMap(40, 0);
        button("Test ping").click();
        for (int right : List.of(-40, 40)) {
            clickMap(right, 0);
            expectText(right < 0 ? "so the asset enters" : "stays in");
            assertThat(page.locator(".mark")).isInViewport();
        }
    }

    private void draw(String kind, List<Integer> clicksRight) {
        tab("Fences").click();
        button("New fence").click();
        field("Id").fill(kind);
        field("Shape").selectOption(kind);
        clicksRight.forEach(right -> clickMap(right, right == 0 ? 0 : 75));
        button("Save").click();
        expectText("Saved.");
    }

    private void drop(String name, String content) {
        page.evaluate("""
                ([name, content]) => {
                  const dataTransfer = new DataTransfer();
                  dataTransfer.items.add(new File([content], name));
                  document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
                }""", List.of(name, content.replace('\'', '"')));
    }

    /** Reads the colour under the ping's mark, and looks it up in the legend. */
    private void expectBand(int bearing, double depthMeters, String band) {
        GeodesicData place = Geodesic.WGS84.Direct(60, 10, bearing, 2000 - depthMeters);
        typePing(place.lat2, place.lon2);
        expectText(Math.abs(depthMeters) + " m " + (depthMeters > 0 ? "inside" : "outside"));
        Locator mark = page.locator(".mark");
        page.waitForCondition(() -> mark.evaluate("""
                (mark) => {
                  const ring = mark.getBoundingClientRect();
                  const [x, y] = [ring.x + ring.width / 2, ring.y + ring.height / 2];
                  for (const tile of document.querySelectorAll('.leaflet-bands-pane canvas')) {
                    const box = tile.getBoundingClientRect();
                    if (box.width !== tile.width || x < box.left || x >= box.right || y < box.top || y >= box.bottom) continue;
                    const [r, g, b, alpha] = tile.getContext('2d').getImageData(x - box.left, y - box.top, 1, 1).data;
                    const swatch = [...document.querySelectorAll('.legend i')].find((i) => i.style.background === `rgb(${r}, ${g}, ${b})`);
                    return alpha === 0 ? 'none' : swatch?.nextSibling.textContent ?? 'another colour';
                  }
                  return 'not painted yet';
                }""").toString().startsWith(band));
    }
}
