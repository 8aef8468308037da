package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Times;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Backdating and restoring. The van is in the depot from 0 to 20, next door from 20 to 40, and then elsewhere. */
class MendingTest extends LiveFixture {
    private static final String FROM_THE_START = "/fences/depot?effective_from=" + millisAt(0);

    @BeforeEach
    void aMorning() {
        startLive(ACME);
        drive(IN, 0, 10);
        drive(OUT, 20, 30);
        drive(10.06, 40);
    }

    @Test
    void aWrongFenceIsMendedForItsOwnCustomerAndRaisesNoOldAlarm() {
        waitUntil(50);
        api.ok("PUT", FROM_THE_START, movedDepot(BOLT + ",'dwell_seconds':60"));
        assertThat(api.column("/fences/depot/revisions", "settled")).containsExactly("false", "true");
        waitUntil(52);

        assertThat(events()).containsExactly("enter 0", "exit 20", "correction 0-20>none", "correction none>20-40");
        assertThat(lastEvent().get("reason").asText()).isEqualTo("fence_changed");
        assertThat(lastEvent().at("/consumers/0").asText()).isEqualTo("acme");
        assertThat(api.column("/fences/depot/revisions", "settled")).containsExactly("true", "true");
    }

    @Test
    void aNewSiteGetsItsPastAndSaysWhereTheAssetIsNow() {
        String site = Samples.fence("site", 1, BOLT).replace("10.03", "10.07");
        editAt(50, "PUT", "/fences/site?effective_from=" + millisAt(25), site);

        assertThat(visits()).containsExactly("0-20", "25-");
        assertThat(events()).endsWith("exit 20", "late enter 25");
        assertThat(lastEvent().at("/consumers/0").asText()).isEqualTo("bolt");
    }

    @Test
    void aBackdatedDeletionEndsAVisitThen() {
        editAt(50, "DELETE", "/fences/depot?effective_from=" + millisAt(5), "");

        assertThat(visits()).containsExactly("0-5");
    }

    @Test
    void anUnchangedSaveIsARevisionOnlyIfItReachesFurtherBack() {
        editAt(50, "PUT", "/fences/depot", movedDepot(""));
        for (int minute : new int[] {30, 30, 35, 25}) {
            api.ok("PUT", "/fences/depot?effective_from=" + millisAt(minute), movedDepot(""));
        }

        assertThat(api.column("/fences/depot/revisions?limit=1", "effective_from"))
                .containsExactly(Times.iso(millisAt(25)), Times.iso(millisAt(30)), "null", "null");
    }

    @Test
    void aBackdatedPatchCarriesNoOtherChangeBack() {
        editAt(50, "PATCH", "/fences/depot", "{'debounce_seconds':30}");

        assertThat(api.call("PATCH", FROM_THE_START, "{'dwell_seconds':60}")
                        .json()
                        .get("code")
                        .asText())
                .isEqualTo("past_differs");
        api.ok("PATCH", FROM_THE_START, "{'dwell_seconds':60,'debounce_seconds':30}");
    }

    @Test
    void theFutureCannotBeMended() {
        assertThat(api.call("DELETE", "/fences/depot?effective_from=" + millisAt(41), "")
                        .status())
                .isEqualTo(400);
        assertThat(api.call("POST", "/fences/restore", "{'to':" + millisAt(41) + "}")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aRestoreGivesTheVisitsThatWouldHaveBeenAndCanItselfBeUndone() {
        editAt(50, "PUT", FROM_THE_START, movedDepot(""));
        editAt(51, "PUT", "/fences/site", Samples.fence("site", 9, ""));
        String restore = "{'to':" + millisAt(50);

        assertThat(api.ok("POST", "/fences/restore", restore + ",'dry_run':true}")
                        .get("items")
                        .toString()
                        .replace('"', '\''))
                .isEqualTo(
                        "[{'id':'depot','action':'restored','voided':[2]},{'id':'site','action':'deleted','voided':[1]}]");
        assertThat(visits()).containsExactly("20-40");

        editAt(60, "POST", "/fences/restore", restore + "}");
        assertThat(visits()).containsExactly("0-20");
        assertThat(api.column("/fences", "id")).containsExactly("depot");
        assertThat(api.column("/fences/depot/revisions", "void")).containsExactly("", "true", "");
        assertThat(api.ok("POST", "/fences/restore", restore + "}").get("items"))
                .isEmpty();

        editAt(70, "POST", "/fences/restore", "{'id':'depot','to':" + millisAt(60) + "}");
        assertThat(visits()).containsExactly("20-40");
    }

    @Test
    void aRestoreLeavesAFenceThatDeletedItself() {
        editAt(50, "PUT", "/fences/job", Samples.fence("job", 9, "'delete_at':" + millisAt(55)));
        editAt(60, "POST", "/fences/restore", "{'to':" + millisAt(52) + "}");

        assertThat(api.column("/fences", "id")).containsExactly("depot");
        assertThat(api.column("/fences/job/revisions", "key_id")).containsExactly("null", "operator");
    }

    @ParameterizedTest
    @CsvSource({"-11, ''", "49, depot", "50, Moved", "60, Moved Site", "70, Site"})
    void fencesAreListedAsTheyHadBeenSaved(int minute, String names) {
        editAt(50, "PUT", FROM_THE_START, movedDepot("'name':'Moved'"));
        editAt(60, "PUT", "/fences/site", Samples.fence("site", 9, "'name':'Site'"));
        editAt(70, "DELETE", "/fences/depot", "");

        assertThat(api.items("/fences?limit=1&as_of=" + millisAt(minute)).stream()
                        .map(fence -> fence.at("/properties/name").asText("depot"))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(names);
    }

    @Test
    void aRevisionGoesWithTheHistory() {
        editAt(50, "PUT", "/fences/depot", movedDepot(""));
        test.memory.clock.advance(Duration.ofDays(89));
        assertThat(api.column("/fences/depot/revisions", "revision")).containsExactly("2", "1");

        test.memory.clock.advance(Duration.ofDays(3));
        assertThat(api.column("/fences/depot/revisions", "revision")).containsExactly("2");
        assertThat(api.call("POST", "/fences/restore", "{'to':" + millisAt(50) + "}")
                        .json()
                        .get("code")
                        .asText())
                .isEqualTo("revisions_gone");
    }

    @Test
    void aLongerDebounceFiresNoTimerAheadOfTheClock() {
        api.ok("PUT", "/fences/hall", Samples.fence("hall", 0, "'active_until':" + millisAt(60)));
        drive(IN, 50);

        editAt(52, "PUT", FROM_THE_START, Samples.fence("depot", 0, ACME + ",'debounce_seconds':900"));

        assertThat(api.column("/visits?fence_id=hall", "ended_by")).containsExactly("open");
    }

    @Test
    void aRestoreTellsOneCustomerNothingOfAnother() {
        api.ok("PATCH", "/fences/depot", "{'name':'Acme yard'}");
        editAt(50, "PUT", "/fences/depot", movedDepot(BOLT));
        drive(OUT, 55);
        drive(10.06, 56);
        drive(OUT, 57);

        editAt(60, "POST", "/fences/restore", "{'to':" + millisAt(50) + "}");

        assertThat(visits()).containsExactly("0-20");
        assertThat(api.column("/events?consumer=bolt", "event_type")).contains("correction");
        assertThat(api.items("/events?consumer=bolt").toString()).doesNotContain("Acme yard", "\"A\"");
    }
}
