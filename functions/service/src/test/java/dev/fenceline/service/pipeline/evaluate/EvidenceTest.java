package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bills and alerts rest on what pings show, and on nothing else. */
class EvidenceTest extends LiveFixture {
    @ParameterizedTest
    @CsvSource({"25, ''", "26, 2023-11-01T00:10:00Z"})
    void silenceOfOverAQuarterHourBeforeAnExitIsInferred(int exitMinute, String lastPingAt) {
        start(Settings.DEFAULTS, "");
        send(at(IN, 0, 10), at(OUT, exitMinute));

        assertThat(api.column("/visits", "last_ping_at")).containsExactly(lastPingAt);
    }

    @Test
    void aLatePingThatFillsTheSilenceIsACorrection() {
        start(Settings.DEFAULTS, "");
        send(at(IN, 0, 10), at(OUT, 60));
        assertThat(api.column("/visits/totals", "inferred_seconds")).containsExactly("3000");

        send(at(IN, 50));
        test.settle();

        assertThat(events()).endsWith("correction 0-60>0-60");
        assertThat(api.column("/visits/totals", "inferred_seconds")).containsExactly("0");
    }

    @Test
    void aFixThatTheNextOnesJumpBackFromWasAStray() {
        start(Settings.DEFAULTS, "");
        send(at(IN, 0, 1), at(FAR, 60));
        assertThat(visits()).containsExactly("0-60");

        send(at(IN, 61, 62, 63), at(OUT, 70));

        assertThat(visits()).containsExactly("0-70");
        assertThat(asset().get("stray_pings").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'lat':0,'lng':0", "'lat':1,'lng':2,'valid':false", "'lat':null,'lng':null"})
    void aReportWithNoFixIsHeardAndVouchesForNothing(String fix) {
        startLive(Settings.DEFAULTS.withAssetTtl(Duration.ofHours(1)).withOfflineAfter(Duration.ofMinutes(50)), "");
        drive(OUT, 0);
        drive(IN, 10);
        for (int minute = 50; minute <= 170; minute += 40) {
            waitUntil(minute);
            assertThat(api.call("POST", "/locations", "{'asset_id':'v'," + fix + "}")
                            .status())
                    .isEqualTo(400);
            test.drain();
        }
        assertThat(asset().get("last_seen_at").asText()).isEqualTo(Times.iso(millisAt(170)));
        drive(OUT, 200);
        assertThat(events()).containsExactly("enter 10", "exit 200");

        send(at(IN, 5));

        assertThat(visits()).containsExactly("5-200");
        assertThat(api.column("/visits", "last_ping_at")).containsExactly(Times.iso(millisAt(10)));
    }

    @Test
    void aReportWithNoFixMakesNoAsset() {
        startLive("");
        api.call("POST", "/locations", "{'asset_id':'v','lat':0,'lng':0}");
        test.drain();

        assertThat(visits()).isEmpty();
        assertThat(api.column("/assets?expired=true", "last_seen_at")).allMatch("null"::equals);
    }

    @Test
    void anErasedAssetCanBeLoadedAgain() {
        start(Settings.DEFAULTS, "");
        send(at(IN, 0, 10), at(OUT, 20));
        api.ok("DELETE", "/assets/v?erase=true", "");
        test.memory.clock.advance(Duration.ofSeconds(1));

        send(at(IN, 0, 10), at(OUT, 15));
        pass(Duration.ofMinutes(20));

        assertThat(visits()).containsExactly("0-15");
    }

    @Test
    void afterARestoredBackupOtherContentGetsAnotherId() {
        List<String> ids = new ArrayList<>();
        for (double lon : new double[] {IN, IN, IN + 0.001}) {
            start(Settings.DEFAULTS, "");
            send(at(lon, 0));
            ids.addAll(api.column("/events", "id"));
        }

        assertThat(ids.get(0)).isEqualTo(ids.get(1)).isNotEqualTo(ids.get(2));
    }

    @Test
    void aPassageThatSeparateCorrectionsSplitHasEachOfItsCrosses() {
        start(Settings.DEFAULTS, "'detect_cross':true");
        send(at(9.99, 0), at(10.02, 4));
        for (List<Ping> late : List.of(at(10.02, 1), at(9.99, 2))) {
            send(late);
            test.settle();
        }

        assertThat(events()).filteredOn(event -> event.contains("cross")).hasSize(3);
    }
}
