package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stops, trips and distances, and an order on its way. Neighbouring plots are 1,434 m apart, and half that wide. */
class JourneysIT extends OnEmbeddedServer {
    @Test
    void aDayListsStopsAndTripsAndAnUnknownSiteBecomesAFenceWithItsVisit() {
        save(fence("yard", 0, "'name':'North yard'"));
        drive("van");
        open("day?asset=van");
        assertThat(field("Journey").locator(".bar")).hasCount(3);
        button("Stops and trips").click();
        assertThat(rows("Stops and trips")).containsText(new String[] {
            "stopNorth yard08:00 – 08:1010 min", "trip2,8", "stopUnknown site50.005000, 10.04500008:14 – 08:2410 min"
        });
        page.reload();
        assertThat(rows("Stops and trips")).hasCount(3);
        screenshot("stopsAndTrips");

        button("Make a fence here").click();
        assertThat(field("Points")).hasValue("50.005000, 10.045000");
        field("Name").fill("Quarry");
        field("Takes effect").selectOption("past");
        assertThat(field("Holds from")).hasValue(day.toString());
        button("Save").click();
        expectText("The visits have settled.");
        page.navigate("/#/day?asset=van&list=journey");
        assertThat(rows("Stops and trips").last()).containsText("stopQuarry");
        assertThat(button("Make a fence here")).hasCount(0);
        assertThat(field("Quarry").locator(".bar")).hasCount(1);
    }

    @Test
    void distanceByFenceAddsUpOneAssetOrAllAndDownloadsTheSame() throws IOException {
        save(fence("mid", 1, "'name':'Toll zone'"));
        drive("van");
        drive("bus");
        open("report?by=distance&fence_id=elsewhere");
        assertThat(field("Distances").locator("tbody tr, tfoot tr"))
                .hasText(new String[] {"Toll zone1.43 km–", "Whole distance5.74 km–"});
        assertThat(field("Fence")).isHidden();
        screenshot("distances");
        Download file = page.waitForDownload(() -> button("Download CSV").click());
        List<String> lines = Files.readAllLines(file.path());
        assertThat(lines.stream().map(line -> line.split(",", -1)[1]))
                .containsExactly("asset_id", "bus", "bus", "van", "van");

        field("Asset").fill("van");
        field("Asset").press("Enter");
        assertThat(field("Distances").locator("tfoot")).hasText("Whole distance2.87 km–");
    }

    @Test
    void anOrdersFenceGivesNoticeOfAnApproachAndALinkForItsCustomer() {
        api("PATCH", "/assets/v7", "{'name':'Blue van'}");
        save(fence("order", 2, "'name':'Order 17','assets':['v7']"));
        open("edit-fence?id=order");
        unfold("Alerts");
        field("Approach notice (s)").fill("600");
        button("Save").click();
        expectText("Approach notice10 min ahead");
        long nowMillis = System.currentTimeMillis();
        send(ping("v7", -1, nowMillis - 240_000), ping("v7", 0, nowMillis - 120_000), ping("v7", 1, nowMillis));
        rows("Recent events").getByText("approach").click();
        expectText("away and getting nearer, due in about");

        page.goBack();
        button("Share a link").click();
        assertThat(field("Asset")).hasValue("Blue van");
        button("Create link").click();
        String link = field("Link").inputValue();
        assertThat(link).startsWith(url() + "/track#");
        screenshot("shareLink");
        button("Done").click();
        tab("Keys").click();
        expectText("only Blue van on its way to Order 17");

        page.navigate(link);
        assertThat(page.locator("body")).containsText("Blue van");
    }

    /** Ten minutes in the first plot, and ten in the third. */
    private void drive(String asset) {
        send(
                ping(asset, 0, at("08:00")),
                ping(asset, 0, at("08:05")),
                ping(asset, 0, at("08:10")),
                ping(asset, 1, at("08:12")),
                ping(asset, 2, at("08:14")),
                ping(asset, 2, at("08:19")),
                ping(asset, 2, at("08:24")));
        awaitItems("/assets/" + asset + "/track", 7);
    }
}
