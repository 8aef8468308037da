package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An edit changes nothing before its instant, and needs no ping after it. */
class EditedPastTest extends LiveFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', emptyValue = "", textBlock = """
        DELETE | /fences/depot | ``
        PATCH  | /fences/depot | {'active':false}
        PATCH  | /fences/depot | {'geometry':{'type':'Point','coordinates':[3,3]},'properties':{'radius_meters':99}}
        PATCH  | /assets/v     | {'tags':['dry']}
        """)
    void aBacklogIsJudgedByWhatWasInForce(String method, String target, String body) {
        startLive("'asset_tags':['cold']");
        api.ok("PATCH", "/assets/v", "{'tags':['cold']}");
        drive(OUT, 0);
        drive(IN, 10);
        editAt(490, method, target, body);
        assertThat(visits()).containsExactly("10-490");

        send(at(IN, 20, 30), at(OUT, 40));

        assertThat(visits()).containsExactly("10-40");
    }

    @Test
    void aWiderFenceDoesNotStretchThePast() {
        startLive("");
        drive(IN, 0, 10);
        drive(OUT, 20, 30);
        drive(10.06, 40);
        editAt(50, "PUT", "/fences/depot", Samples.fence("depot", 0, "").replace("10.01", "10.04"));

        send(at(OUT, 25));

        assertThat(visits()).containsExactly("0-20");
        assertThat(events()).containsExactly("enter 0", "exit 20");
        assertThat(api.get("/assets/v/track/explain?ts=" + millisAt(10)).findValuesAsText("revision"))
                .containsExactly("1");
    }

    @Test
    void newHoursDoNotSplitAnEarlierVisit() {
        startLive("");
        drive(IN, 0, 60, 120);
        drive(OUT, 130);
        editAt(
                140,
                "PATCH",
                "/fences/depot",
                "{'active_hours':{'timezone':'UTC','windows':[{'from':'00:30','to':'00:40'}]}}");

        send(at(IN, 35));

        assertThat(visits()).containsExactly("0-130");
    }

    @Test
    void aDeletedFenceEndsItsVisitAndLearnsNoLaterPlace() {
        startLive(ACME);
        drive(IN, 0);
        editAt(60, "DELETE", "/fences/depot", "");
        assertThat(events()).containsExactly("enter 0", "exit 60");

        drive(10.7, 800);

        JsonNode exit = lastEvent();
        assertThat(exit.get("reason").asText()).isEqualTo("fence_removed");
        assertThat(exit.at("/geometry/coordinates/0").asDouble()).isEqualTo(IN);
        assertThat(exit.get("last_ping_at").asText()).isEqualTo(Times.iso(millisAt(0)));
    }

    @Test
    void aNewFenceFindsAParkedAsset() {
        startLive("");
        drive(OUT, 0);

        editAt(60, "PUT", "/fences/depot", movedDepot(""));

        assertThat(events()).containsExactly("enter 60");
        assertThat(lastEvent().get("reason").asText()).isEqualTo("fence_changed");
    }

    @ParameterizedTest
    @CsvSource({"10.03, 1-", "10.06, ''"})
    void anAssetThatWasJustHeardMayOnlyBePassing(double nextLon, String visit) {
        startLive("");
        drive(OUT, 0);
        editAt(1, "PUT", "/fences/depot", movedDepot(""));
        assertThat(events()).isEmpty();

        drive(nextLon, 2);

        assertThat(String.join("", visits())).isEqualTo(visit);
    }

    @Test
    void aVisitStaysWithTheCustomerOfItsArrival() {
        startLive(ACME);
        drive(OUT, 0);
        drive(IN, 10);
        editAt(15, "PUT", "/fences/depot", Samples.fence("depot", 0, BOLT));
        drive(OUT, 20);
        send(at(IN, 5));
        drive(IN, 30);

        assertThat(events()).containsExactly("enter 10", "exit 20", "correction 10-20>5-20", "enter 30");

        assertThat(api.items("/events").stream()
                        .map(event -> event.get("event_type").asText() + " "
                                + event.at("/consumers/0").asText()))
                .containsExactlyInAnyOrder("enter acme", "exit acme", "correction acme", "enter bolt");
        assertThat(api.items("/events?consumer=acme"))
                .extracting(event -> event.at("/data/fence/job").asText())
                .containsExactly("A", "A", "A");
    }

    @Test
    void aSpeedingGoesToThoseWhoHadTheArrivalOfItsVisit() {
        startLive(ACME + ",'speed_limit_kph':30");
        drive(IN, 0, 1);
        editAt(2, "PATCH", "/fences/depot", "{" + BOLT + "}");
        drive(IN, 3);
        waitUntil(5);

        api.ok(
                "POST",
                "/locations",
                "{'device_id':'v','lat':50.005,'lng':" + IN + ",'speed_kph':80,'ts':" + millisAt(5) + "}");
        waitUntil(8);

        assertThat(api.column("/events?consumer=acme", "event_type")).containsExactly("enter", "speeding");
        assertThat(api.items("/events?consumer=bolt")).isEmpty();
    }

    @Test
    void anAssetWithOnlyOldTimesMeetsAnEditJustAfterItsLatestPing() {
        start(Settings.DEFAULTS, "");
        send(at(IN, 0, 10));
        test.memory.clock.advance(Duration.ofSeconds(1));
        api.ok("PUT", "/fences/depot", movedDepot(""));
        test.memory.clock.advance(Duration.ofSeconds(1));

        send(at(OUT, 20), at(IN, 30), at(OUT, 5));

        assertThat(visits()).containsExactly("0-5", "10-10", "20-30");
    }

    @Test
    void withNoTracksAnEditHoldsAtOnceAndNothingIsBackdated() {
        startLive(Settings.DEFAULTS.withTrackRetention(Duration.ZERO), "");
        drive(IN, 0);
        editAt(10, "DELETE", "/fences/depot", "");

        assertThat(events()).containsExactly("enter 0", "exit 10");
        assertThat(api.call("PUT", "/fences/depot?effective_from=" + millisAt(0), movedDepot(""))
                        .json()
                        .get("code")
                        .asText())
                .isEqualTo("no_tracks_kept");
    }

    @Test
    void aLongBacklogAfterTheLastPingInOrderMeetsTheEditsOfItsTime() {
        startLive("");
        drive(OUT, 0);
        editAt(10, "PUT", "/fences/depot", movedDepot(""));
        editAt(60, "DELETE", "/fences/depot", "");

        send(at(OUT, IntStream.rangeClosed(1, 30).asDoubleStream().toArray()), at(10.06, 31));

        assertThat(visits()).containsExactly("10-31");
    }

    @Test
    void anEditThatIsReplacedWithinItsSecondDoesNothing() {
        startLive("");
        drive(OUT, 0);
        waitUntil(60);
        api.ok("PUT", "/fences/depot", movedDepot(""));
        test.memory.clock.advance(Duration.ofMillis(500));
        api.ok("DELETE", "/fences/depot", "");
        waitUntil(70);

        assertThat(events()).isEmpty();
    }
}
