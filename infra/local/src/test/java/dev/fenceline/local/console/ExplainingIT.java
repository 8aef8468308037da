package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import java.util.List;
import java.util.regex.Pattern;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Why a ping does or does not fire: the bands, and the words of a test ping. */
class ExplainingIT extends OnEmbeddedServer {
    @Test
    void aTestPingNamesWhatHeldItBackInTheScreensWords() {
        save(
                fence("a", 0, "'debounce_seconds':30"),
                fence("b", 0, "'trigger_on':'exit'"),
                fence("c", 0, "'assets':['b7']"),
                fence("d", 0, "'asset_tags':['cold']"),
                fence("e", 0, "'active_from':'2999-01-01T00:00:00Z'"),
                fence("f", 0, "'active':false"));
        api("PATCH", "/assets/b7", "{'name':'Bus seven'}");
        open("test-ping");
        typePing(50.005, 10.005);
        assertThat(page.locator(".card")).containsText(new String[] {
            "An enter is pending, because of the debounce of 30 s.",
            "The enter is not published, because the fence publishes exits only.",
            "only for certain assets",
            "only for assets with certain tags",
            "outside its active time",
            "The fence is inactive"
        });
        field("Asset").fill("bus seven");
        button("Explain").click();
        expectText("If Bus seven pinged there now");
        assertThat(page.locator(".card").nth(2)).containsText("so the asset enters");
        assertThat(page.locator("#panel")).not().containsText("_");
    }

    @Test
    void aDepthIsNotRoundedUpToTheMarginThatItMisses() {
        api("PUT", "/fences/round", "{'type':'circle','center_lat':60,'center_lng':10,'radius_meters':200}");
        open("test-ping?fence=round");
        GeodesicData place = Geodesic.WGS84.Direct(60, 10, 0, 200 - 14.97);
        typePing(place.lat2, place.lon2);
        expectText("The ping is 14.97 m inside the line. An enter needs a depth of 15 m, so the asset stays out.");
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
        open("test-ping?fence=shape&map=18/60/10");
        expectBand(bearing, 16.5, "Inside");
        expectBand(bearing, 13.5, "Enter band");
        expectBand(bearing, 1.5, "Enter band");
        expectBand(bearing, -1.5, "Exit band");
        expectBand(bearing, -23.5, "Exit band");
        expectBand(bearing, -26.5, "none");
    }

    @Test
    void aFenceAcrossTheAntimeridianTakesTheShortWay() {
        api(
                "PUT",
                "/fences/strait",
                "{'type':'Polygon','coordinates':[[[179.99,-17],[-179.99,-17],[-179.99,-16.99],[179.99,-16.99]]]}");
        open("fences");
        clickMap(40, 0);
        assertThat(title()).hasText("strait");
        button("Test ping").click();
        expectText("That sends nothing.");
        for (int right : List.of(-40, 40)) {
            clickMap(right, 0);
            assertThat(field("Place")).hasValue(Pattern.compile(right < 0 ? ", 179" : ", -179"));
            expectText("so the asset enters");
            assertThat(page.locator(".mark")).isInViewport();
        }
    }

    @Test
    void aClosedFenceIsSaidToBeClosedWhateverItsDebounce() {
        save(fence("yard", 0, "'debounce_seconds':30,'active_from':'2999-01-01T00:00:00Z'"));
        open("test-ping");
        typePing(50.005, 10.005);
        assertThat(page.locator(".card")).containsText("outside its active time");
        assertThat(page.locator(".card")).not().containsText("pending");
    }

    @Test
    void theLegendGivesTheEnterMarginOnce() {
        save(fence("yard", 0, "'enter_margin_meters':7.5"));
        open("fence?id=yard");
        expectText("Enter band, 7.5 m.");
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
