package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.BoundingBox;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What happened, why, and what to bill: an asset's day, and reports. */
class YesterdayIT extends OnEmbeddedServer {
    private static final long MINUTE_MILLIS = 60_000;

    @Test
    void anAssetsDayMarksGapsStraysCorrectionsAndInferredTimeAndExplainsAPing() {
        save(
                fence("p0", 0, "'name':'North yard'"),
                fence("p1", 1, "'name':'Tunnel dock'"),
                fence("p2", 2, "'name':'Quarry'"));
        api("PATCH", "/assets/v7", "{'name':'Blue van'}");
        stay("v7", 0, "08:00", "08:30");
        send("{'asset_id':'v7','lat':53,'lng':10,'ts':" + (at("08:30") + 20_000) + "}");
        stay("v7", 0, "08:31", "09:00");
        stay("v7", 3, "09:01", "09:20");
        stay("v7", 3, "09:51", "10:00");
        stay("v7", 2, "11:00", "12:00");
        awaitItems("/visits", 2);
        stay("v7", 1, "09:21", "09:50");

        open("asset?id=v7");
        button("See its day").click();
        assertThat(field("Day")).hasValue(day.toString());
        assertThat(rows("What happened")).containsText(new String[] {
            "visitNorth yard08:00 – 09:011 h 1 min",
            "strayA ping that was not believed08:30",
            "correctedTunnel dockfrom late pings09:21 – 09:5130 min",
            "gapNo pings10:00 – 11:001 h",
            "visitQuarry12 h inferred (in no total until it ends), still inside11:00 – 00:00"
        });
        assertThat(rows("Legend")).hasText(new String[] {
            "Visit", "Corrected", "Inferred", "Trip", "Stop", "Stop at an unknown site", "No pings", "Stray"
        });

        // The axis runs from just before 08:00 to midnight, where the open visit is cut.
        BoundingBox axis = page.locator(".ticks").boundingBox();
        BoundingBox bar = field("Quarry").locator(".bar").boundingBox();
        assertThat(bar.width / axis.width).isCloseTo(13 / 16.27, within(0.01));

        field("Tunnel dock").locator(".corrected").click();
        Locator explained = field("Chosen ping");
        assertThat(explained).containsText("The ping at 09:21:00");
        assertThat(explained.locator(".card")).containsText("so the asset enters");
        field("Time").press("ArrowRight");
        assertThat(explained.locator(".card")).containsText("already in, and stays in");
        expectAddress("at=");
        page.reload();
        assertThat(explained).containsText("The ping at 09:22:00");

        field("Time").press("Home");
        assertThat(explained).containsText("The ping at 08:00:00");
        rows("What happened").nth(1).click();
        assertThat(explained).containsText("A stray");
        field("Time").press("End");
        assertThat(explained).containsText("The ping at 12:00:00");
        page.navigate("/#/day?asset=v7&map=14/50.005/10.005");
        assertThat(rows("What happened")).hasCount(5);
        clickMap(0, 0);
        assertThat(explained.locator(".card")).containsText("North yard");

        button("Day before").click();
        expectText("Nothing is recorded");
        button("Day after").click();
        assertThat(rows("What happened")).hasCount(5);
    }

    @Test
    void aReportAddsUpInAChosenZoneAndDownloads() throws IOException {
        String closing = Instant.ofEpochMilli(at("15:00")).toString();
        save(
                fence("p0", 0, "'name':'North yard'"),
                fence("p1", 1, "'name':'=Quarry','active_until':'" + closing + "'"));
        api("PATCH", "/assets/v7", "{'name':'Blue van'}");
        // 00:30 in Berlin is the day before in London.
        send(
                ping("v7", 0, at("00:30")),
                ping("v7", 0, at("01:20")),
                ping("v7", 5, at("01:30")),
                ping("v7", 1, at("12:00")),
                ping("v7", 1, at("14:00")),
                ping("v7", 5, at("16:00")));
        send(ping("v8", 0, at("09:00")), ping("v8", 0, at("09:10")), ping("v8", 5, at("09:20")));
        awaitItems("/events", 6);

        open("report");
        Locator lines = field("Totals").locator("tbody tr");
        assertThat(lines).hasText(new Pattern[] {Pattern.compile(day.getYear() + "33:20:001:00:00$")});
        assertThat(page.locator(".column")).hasCount(7);
        field("Time zone").fill("europe/london");
        field("Time zone").press("Enter");
        assertThat(lines).containsText(new String[] {"10:30:00–", "22:50:001:00:00"});
        screenshot("reportByDay");

        field("Show").selectOption("asset");
        assertThat(lines).hasText(new String[] {"Blue van23:00:001:00:00", "v810:20:00–"});
        button("Blue van").click();
        assertThat(lines).hasText(new String[] {"=Quarry12:00:001:00:00", "North yard11:00:00–"});
        assertThat(page.locator(".beam .inferred")).hasCount(1);
        screenshot("reportByFence");
        Download totals = page.waitForDownload(() -> button("Download CSV").click());
        assertThat(Files.readString(totals.path()))
                .contains("'=Quarry,1,7200,3600")
                .doesNotContain("v8");

        field("Show").selectOption("visit");
        assertThat(rows("Visits")).containsText(new String[] {"Blue van at North yard", "1 h inferred"});
        screenshot("reportOfVisits");
        Download visits = page.waitForDownload(() -> button("Download CSV").click());
        assertThat(Files.readAllLines(visits.path())).hasSize(3);
        rows("Visits").last().click();
        expectText("Europe/London time");
        assertThat(field("Chosen ping")).containsText("The ping at 11:00:00");
    }

    @Test
    void daysBeginWhereTheirZoneSaysAlsoWhenTheClocksChange() {
        open("fences");
        assertThat(page.evaluate("""
                        async () => {
                          const { instantOf, iso } = await import('/console/ui/calendar.js');
                          return [['2024-03-31', '00:00', 'Europe/Berlin'], ['2024-04-01', '00:00', 'Europe/Berlin'],
                            ['2024-09-08', '00:00', 'America/Santiago'], ['2024-10-27', '02:30', 'Europe/Berlin'],
                            ['2024-05-20', '00:00', 'Asia/Kathmandu']].map((each) => iso(instantOf(...each)).slice(0, 16));
                        }"""))
                .isEqualTo(List.of(
                        "2024-03-30T23:00",
                        "2024-03-31T22:00",
                        "2024-09-08T04:00",
                        "2024-10-27T00:30",
                        "2024-05-19T18:15"));
    }

    @Test
    void everyActionOfAReportUsesWhatIsTypedAndNoneRunsOnAnInvalidForm() throws IOException {
        save(fence("p0", 0, "'name':'North yard'"), fence("p1", 1, "'name':'Quarry'"));
        send(ping("van", 0, at("08:00")), ping("van", 1, at("08:10")), ping("van", 5, at("08:20")));
        awaitItems("/events", 4);
        open("report?from=" + day + "&to=" + day);
        field("Time zone").fill("europe/london");
        field("Fence").fill("quarry");
        Download file = page.waitForDownload(() -> button("Download CSV").click());
        assertThat(Files.readString(file.path())).contains("Quarry").doesNotContain("North yard");
        assertThat(file.suggestedFilename()).isEqualTo("totals-" + day + "-to-" + day + "-Europe-London.csv");

        List<String> downloads = new ArrayList<>();
        page.onRequest(request -> {
            if (request.url().contains("format=csv")) {
                downloads.add(request.url());
            }
        });
        field("Time zone").fill("Mars");
        button("Download CSV").click();
        expectText("“Mars” is no time zone.");
        button("Last month").click();
        assertThat(field("From")).hasValue(day.toString());

        // It is already the next day there.
        page.clock().setFixedTime("2030-03-31T12:00:00Z");
        field("Time zone").fill("Pacific/Kiritimati");
        field("Fence").fill("north yard");
        button("Today").click();
        assertThat(field("From")).hasValue("2030-04-01");
        expectAddress("fence_id=p0");
        assertThat(downloads).isEmpty();
    }

    @Test
    void anOpenReportSaysWhichAssetsAreUnsettledAndRefreshes() {
        save(fence("yard", 0, ""));
        send(ping("van", 0, at("08:00")), ping("van", 5, at("08:10")));
        awaitItems("/events", 2);
        // The real state lasts for too short a time to be sure of seeing it.
        var isUnsettled = new AtomicBoolean(true);
        page.route(
                "**/assets?expired=*",
                route -> route.fulfill(new Route.FulfillOptions()
                        .setContentType("application/json")
                        .setBody("{\"items\":[{\"id\":\"van\",\"settled\":" + !isUnsettled.get()
                                + "}],\"next\":null}")));
        open("report?by=asset");
        Locator total = field("Totals").locator("tfoot");
        assertThat(total).hasText("Total10:10:00–");
        expectText("1 asset is unsettled: van.");
        screenshot("reportUnsettled");

        send(ping("van", 0, at("09:00")), ping("van", 5, at("09:05")));
        awaitItems("/events", 4);
        isUnsettled.set(false);
        assertThat(total).hasText("Total20:15:00–");
        assertThat(field("Report")).not().containsText("unsettled");
    }

    @Test
    void aChartSaysThatItLeavesDaysOutAndADeadTrackersTotalsSayWhyTheyLackItsTime() {
        save(fence("yard", 0, ""));
        send(ping("van", 0, at("08:00")), ping("van", 0, at("09:00")));
        awaitItems("/visits", 1);
        open("report?from=" + day.minusDays(499) + "&to=" + day);
        expectText("Time inside, by day: the last 400 of 500 days");

        page.navigate("/#/day?asset=van&date=" + day);
        assertThat(rows("What happened").first()).containsText("15 h inferred (in no total until it ends)");
        button("Day after").click();
        button("Totals for this day").click();
        expectText("One that is still open counts only up to its last ping.");
    }

    @Test
    void aCorrectionGivesSecondsAndWhatChanged() {
        save(fence("yard", 0, ""));
        send(ping("van", 1, at("08:00")), ping("van", 0, at("08:05:30")), ping("van", 1, at("08:15")));
        awaitItems("/events", 2);
        send(ping("van", 0, at("08:05:15")));
        open("events?event_type=correction");
        rows("Events").click();
        assertThat(page.locator("dl"))
                .containsText(
                        Pattern.compile("Before.*08:05:30.*After.*08:05:15.*Changedthe arrival is 15.s earlier$"));
    }

    @Test
    void aRemovedAssetIsFoundByNameForItsLastBill() throws IOException {
        save(fence("yard", 0, ""));
        api("PATCH", "/assets/v7", "{'name':'Blue van'}");
        send(ping("v7", 0, at("08:00")), ping("v7", 1, at("08:10")), ping("v8", 0, at("08:00")));
        awaitItems("/events", 3);
        api("DELETE", "/assets/v7", "");
        awaitItems("/assets?expired=true", 1);
        open("report?by=asset");
        field("Asset").fill("blue van");
        Download file = page.waitForDownload(() -> button("Download CSV").click());
        assertThat(Files.readString(file.path())).endsWith(",Blue van\n").doesNotContain("v8");
        page.reload();
        assertThat(field("Asset")).hasValue("Blue van");
        assertThat(field("Totals").locator("tbody")).hasText("Blue van10:10:00–");
    }

    /** A ping a minute, both ends included. */
    private void stay(String asset, int plot, String from, String to) {
        send(LongStream.iterate(at(from), millis -> millis <= at(to), millis -> millis + MINUTE_MILLIS)
                .mapToObj(millis -> ping(asset, plot, millis))
                .toArray(String[]::new));
    }
}
