package dev.fenceline.service.api.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.tracks.Journey;
import java.time.Duration;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

/** Stops and distances go by the fences and tags of their time. */
class JourneyEditsTest extends JourneyFixture {
    @Test
    void aLegIsCutAtTheInstantOfEachEdit() {
        addFence("old", 0, "'name':'Before'");
        at(0);
        after(100);
        addFence("new", 0, "");
        after(100);
        api.ok("PUT", "/fences/old", Samples.fence("old", 5, "'name':'After'"));
        after(100);
        api.ok("DELETE", "/fences/new", "");
        after(200);
        at(10);

        assertThat(steps("")).containsExactly("null 10", "new 4", "old 4");
        assertThat(api.column(DISTANCES, "fence_name")).containsExactly("null", "new", "Before");
    }

    /** The track then has many chunks, and each leg an edit of the fence or of the tags. */
    @Test
    void everyEditOfALongTrackCountsInEveryWindow() {
        long startMillis = clock.nowMillis();
        retag("'cold'");
        at(0);
        for (int leg = 0; leg < 400; leg++) {
            after(45);
            switch (leg % 4) {
                case 0 -> addFence("cold", 0, "'asset_tags':['cold']");
                case 1 -> retag("");
                case 2 -> retag("'cold'");
                default -> api.ok("DELETE", "/fences/cold", "");
            }
            after(105);
            at(leg % 2 == 0 ? 10 : 0);
        }

        assertThat(steps("")).containsExactly("null 4000", "cold 2000");
        for (int leg = 0; leg < 400; leg += 13) {
            long sinceMillis = startMillis + 150_000L * leg;
            assertThat(steps("?since=" + sinceMillis + "&until=" + (sinceMillis + 150_000)))
                    .containsExactly("null 10", leg % 2 == 0 ? "cold 7" : "cold 3");
        }
    }

    @Test
    void aLegIsCutAtARetag() {
        addFence("cold", 0, "'asset_tags':['cold']");
        at(0);
        after(100);
        retag("'cold'");
        after(150);
        retag("");
        after(250);
        at(10);

        assertThat(steps("")).containsExactly("null 10", "cold 3");
    }

    @Test
    void anEditLeavesThePastAloneUnlessItIsBackdatedAndARestoreUndoesThat() {
        long startMillis = clock.nowMillis();
        at(0);
        after(500);
        at(10);
        after(60);
        addFence("yard", 0, "");
        assertThat(steps("")).containsExactly("null 10");

        after(60);
        long mendedMillis = clock.nowMillis();
        api.ok("PUT", "/fences/yard?effective_from=" + (startMillis + 150_000), Samples.fence("yard", 0, ""));
        assertThat(steps("")).containsExactly("null 10", "yard 7");

        after(60);
        api.ok("POST", "/fences/restore", "{'to':" + mendedMillis + "}");
        assertThat(steps("")).containsExactly("null 10");
    }

    @Test
    void aStopHasEachFenceThatHeldItsPlaceAtSomeTimeDuringIt() {
        addFence("gone-before", 0, "");
        after(10);
        api.ok("DELETE", "/fences/gone-before", "");
        after(10);
        at(5);
        after(600);
        addFence("brief", 0, "");
        after(600);
        api.ok("DELETE", "/fences/brief", "");
        after(600);
        at(5);
        after(10);
        addFence("later", 0, "");
        test.pass(Duration.ofDays(5), Duration.ofDays(1));

        assertThat(api.items(TRIPS))
                .singleElement()
                .satisfies(stop -> assertThat(stop.get("fence_ids")).hasToString("[\"brief\"]"));
    }

    @Test
    void aFenceThatMovesEachDayIsFoundWhereItWasOnEach() {
        for (int day = 0; day < 6; day++) {
            api.ok("PUT", "/fences/site", Samples.fence("site", day, ""));
            after(60);
            at(20 * day);
            after(500);
            at(20 * day + 20);
            test.pass(Duration.ofSeconds(86_400 - 560), Duration.ofDays(1));
        }

        assertThat(steps("").stream().filter(row -> row.startsWith("site")))
                .hasSize(6)
                .containsOnly("site 10");
        assertThat(steps("?by=month")).containsExactly("null 120", "site 60");
    }

    @Test
    void editsThatAreSavedDuringAnAnswerPlayNoPartInIt() {
        addFence("yard", 0, "");
        at(0);
        after(500);
        at(10);
        var key = new AssetKey(Authenticator.DEFAULT_OWNER, "van");
        var journey = new Journey(
                backend.settings().judge(),
                "van",
                tracks.reader(key, assets.get(key).track(), clock.nowMillis()),
                true,
                catalogues.hold(key.owner()));

        after(10);
        addFence("ordinary", 0, "");
        api.ok("PUT", "/fences/yard?effective_from=2023-11-01", Samples.fence("yard", 5, ""));
        boolean isSeen = catalogues.read(key.owner(), catalogue -> catalogue.has("ordinary"));
        assertThat(isSeen).isTrue();

        var question = new DistanceByFence.Question(CalendarPeriod.DAY, ZoneOffset.UTC, 0, Long.MAX_VALUE, 300_000);
        assertThat(DistanceByFence.totals(journey.believed(), journey.fences(), question))
                .extracting(DistanceByFence.Total::fenceId)
                .containsExactly(null, "yard");
    }
}
