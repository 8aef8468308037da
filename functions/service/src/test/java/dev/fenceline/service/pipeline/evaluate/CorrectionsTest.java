package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What late pings do to the visits of a kept track. */
class CorrectionsTest extends LedgerFixture {
    private static final Settings SHORT_TTL = Settings.DEFAULTS.withAssetTtl(Duration.ofMinutes(5));

    @BeforeEach
    void plainDepot() {
        start(Settings.DEFAULTS, "");
    }

    @Test
    void aBacklogThatComesNewestFirstIsJudgedOnce() {
        send(at(OUT, 0, 200));
        for (int minute = 199; minute >= 10; minute--) {
            send(at(minute > 120 ? OUT : IN, minute));
        }
        assertThat(asset().get("settled").asBoolean()).isFalse();

        assertThat(visits()).containsExactly("10-121");
        assertThat(events()).containsExactly("correction none>10-121");
        assertThat(asset().get("late_pings").asInt()).isEqualTo(190);
    }

    @Test
    void latePingsThatKeepComingAreJudgedWithinMinutes() {
        send(at(OUT, 0, 500));
        for (int minute = 1; minute <= 30; minute++) {
            send(at(IN, minute));
            test.pass(Duration.ofSeconds(5), Duration.ofSeconds(5));
        }
        assertThat(events()).containsExactly("correction none>1-500");
    }

    @Test
    void aStayIsSplitInTwo() {
        send(at(OUT, 0), at(IN, 1, 60), at(OUT, 70));
        send(at(OUT, 10), at(IN, 50));
        assertThat(visits()).containsExactly("1-10", "50-70");
        assertThat(events()).endsWith("correction 1-70>1-10", "correction none>50-70");
    }

    @Test
    void jumpsThatALatePingBearsOutDoNotDateTheAssetsArrivalInTheFuture() {
        send(at(FAR, 0, 1), at(IN, 9, 10));
        long heardMillis = test.memory.clock.nowMillis();
        send(at(IN, 8));
        assertThat(visits()).containsExactly("8-");
        assertThat(Instant.parse(asset().get("last_seen_at").asText()).toEpochMilli())
                .isEqualTo(heardMillis);

        api.ok("DELETE", "/assets/v?erase=true", "");
        test.drain();
        assertThat(api.items("/fences/depot/assets")).isEmpty();
    }

    @Test
    void theHeartbeatOfAStrayPostponesExpiryInACorrectionToo() {
        start(SHORT_TTL, "");
        send(at(IN, 1, 2), at(FAR, 5));
        pass(Duration.ofMinutes(2));
        send(at(FAR, 5));
        send(at(IN, 8), at(OUT, 9));
        assertThat(visits()).containsExactly("1-9");

        send(at(IN, 0));

        assertThat(visits()).containsExactly("0-9");
    }

    @Test
    void anOpenVisitBeganEarlier() {
        send(at(OUT, 0), at(IN, 60));
        send(at(IN, 20, 30));
        assertThat(visits()).containsExactly("20-");
        send(at(OUT, 70));
        assertThat(visits()).containsExactly("20-70");
        assertThat(events()).containsExactly("enter 60", "correction 60->20-", "exit 70");
    }

    @Test
    void onlyAnEnterOrAnExitSaysThatTheAssetIsInOrOutAfterAll() {
        send(at(OUT, 0), at(ON_LINE, 60));
        send(at(IN, 30));
        assertThat(visits()).containsExactly("30-");
        send(at(OUT, 40));
        assertThat(visits()).containsExactly("30-40");
        assertThat(events()).containsExactly("late enter 30", "late exit 40");
    }

    @Test
    void anOpenVisitThatNeverHappenedExitsAtItsArrivalAndIsRemoved() {
        start(Settings.DEFAULTS, "'debounce_seconds':30");
        send(at(OUT, 0), at(IN, 1), at(ON_LINE - 0.0001, 30));
        send(at(OUT, 1.1));
        assertThat(visits()).isEmpty();
        assertThat(events()).containsExactly("enter 1", "late exit 1", "correction 1-1>none");
        assertThat(api.column("/events?event_type=exit", "reason")).containsExactly("late_pings");
    }

    @Test
    void historyCanBeSentAfterADeviceGoesLive() {
        send(at(IN, 60));
        send(at(OUT, 0), at(IN, 5), at(OUT, 9), at(IN, 40));
        assertThat(visits()).containsExactly("5-9", "40-");
    }

    @Test
    void aLatePingCanBeAStrayOrMakeOneTrue() {
        send(at(IN, 1, 2), at(FAR, 3), at(IN, 6, 7));
        assertThat(asset().get("stray_pings").asInt()).isEqualTo(1);
        send(at(FAR, 1.5));
        assertThat(visits()).containsExactly("1-1", "2-3", "6-");
        assertThat(asset().get("stray_pings").asInt()).isZero();
        send(at(IN, 1.2));
        assertThat(visits()).containsExactly("1-");
        assertThat(api.column("/assets/v/track", "stray")).containsExactly("", "", "true", "", "true", "", "");
    }

    @Test
    void anExpiryWasOnlyAGap() {
        start(SHORT_TTL, "");
        send(at(IN, 1, 12));
        send(at(IN, 4, 8));
        assertThat(visits()).containsExactly("1-");
        assertThat(events()).endsWith("correction 1-6>none", "correction 12->1-");
    }

    @Test
    void aNewestPingThatATimerHasOvertakenMendsIt() {
        start(SHORT_TTL, "");
        send(at(IN, 1));
        pass(Duration.ofMinutes(6));
        send(at(IN, 3));
        assertThat(events()).containsExactly("enter 1", "exit 6", "enter 3");
        assertThat(visits()).containsExactly("1-");
    }

    @Test
    void aDebounceThatSilenceConfirmedIsNotWithdrawnForAPingThatAgrees() {
        start(Settings.DEFAULTS, "'debounce_seconds':30");
        send(at(OUT, 0), at(IN, 1));
        pass(Duration.ofMinutes(6));
        send(at(IN, 1.2));
        assertThat(visits()).containsExactly("1-");
        assertThat(events()).containsExactly("enter 1");
    }

    @Test
    void aClosingStaysReached() {
        start(Settings.DEFAULTS, "'active_until':'2023-11-01T00:10:00Z'");
        send(at(IN, 1));
        pass(Duration.ofMinutes(10));
        send(at(IN, 5));
        assertThat(visits()).containsExactly("1-10");
        assertThat(api.column("/visits", "last_ping_at")).containsExactly("2023-11-01T00:05:00Z");
        send(at(OUT, 7));
        assertThat(visits()).containsExactly("1-7");
    }

    @Test
    void editsAndRepeatsRewriteNothing() {
        Runnable live = () -> send(at(OUT, 0), at(IN, 10), at(OUT, 20, 30, 40), at(ON_LINE, 500), at(OUT, 510));
        live.run();
        api.ok("DELETE", "/fences/depot", "");
        api.ok("POST", "/fences", Samples.fence("new", 1, "'enter_margin_meters':0,'exit_margin_meters':0"));
        live.run();
        assertThat(asset().get("settled").asBoolean()).isTrue();
        send(at(IN, 15));
        assertThat(visits()).containsExactly("10-20");
        assertThat(events()).containsExactly("enter 10", "exit 20");
        assertThat(asset().get("late_pings").asInt()).isEqualTo(1);
    }

    @Test
    void aRedundantLatePingInAFenceThatWasDrawnSinceChangesNothing() {
        send(at(10.025, IntStream.range(0, 600).asDoubleStream().toArray()));
        api.ok("POST", "/fences", Samples.fence("new", 1, ""));
        send(at(10.025, 600));
        for (int minute = 590; minute > 0; minute -= 37) {
            send(at(10.025, minute + 0.5));
            assertThat(visits()).containsExactly("599-");
        }
    }

    @Test
    void aLongStayIsSplitInPiecesAndItsCheckpointsAreRenewed() {
        for (int from = 0; from < 15_000; from += 5000) {
            send(at(IN, IntStream.range(from, from + 5000).asDoubleStream().toArray()));
        }
        send(at(OUT, 100.5));
        assertThat(visits()).containsExactly("0-100", "101-");
        send(at(OUT, 14_000.5));
        assertThat(visits()).containsExactly("0-100", "101-14000", "14001-");
    }

    @Test
    void aBacklogOfThousandsOfVisitsReplacesAnOpenOne() {
        send(at(IN, 0, 3000));
        send(IntStream.range(1, 3000)
                .mapToObj(minute -> at(minute % 2 == 0 ? IN : OUT, minute).get(0))
                .toList());
        assertThat(visits()).hasSize(1501).startsWith("0-1", "2-3").endsWith("2998-2999", "3000-");
        assertThat(events()).hasSize(1502);
    }
}
