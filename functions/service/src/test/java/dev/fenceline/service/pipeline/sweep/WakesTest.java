package dev.fenceline.service.pipeline.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.Backend;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WakesTest extends SweepFixture {
    private static final String JOB = "'expect_visit':true,'active_until':2e9,'assets':";
    private static final Duration SECOND = Duration.ofSeconds(1);

    @Test
    void anExpectedAssetIsWokenAtOnceAndAMinuteLater() {
        addFence("job", JOB + "['b','a']");

        assertThat(wokenAfter(Duration.ZERO)).containsExactly("a", "b");
        assertThat(wokenAfter(Duration.ofSeconds(59))).isEmpty();
        assertThat(wokenAfter(SECOND)).containsExactly("a", "b");
        assertThat(wokenAfter(Duration.ofHours(1))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'name':'Job'                    | ``
            'speed_limit_kph':20            | inside
            'active':false                  | inside
            'dwell_seconds':600             | inside
            'debounce_seconds':30           | inside
            'assets':['inside','new']       | inside new
            'active_until':2.1e9            | absent inside
            """)
    void anEditWakesThoseThatItConcerns(String patch, String woken) {
        addFence("job", JOB + "['inside','absent']");
        report(0, List.of("inside", "unlisted"));
        test.pass(Duration.ofMinutes(2), MINUTE);

        api.ok("PATCH", "/fences/job", "{" + patch + "}");

        assertThat(String.join(" ", wokenAfter(SECOND))).isEqualTo(woken);
    }

    @Test
    void aDwellTimeThatIsAddedTakesEffectForASilentAsset() {
        addFence("yard", "");
        report(0, List.of("van"));
        test.pass(MINUTE, MINUTE);

        api.ok("PATCH", "/fences/yard", "{'dwell_seconds':600}");
        test.pass(MINUTE.multipliedBy(10), MINUTE);

        assertThat(api.column("/events", "event_type")).containsExactly("enter", "dwell");
    }

    @Test
    void theSecondWakeFindsAnOccupantThatDispatchHadNotYetRecorded() {
        addFence("yard", "");
        test.pass(MINUTE.multipliedBy(2), MINUTE);
        api.ok("POST", "/locations", Samples.updates(Samples.ping("van", 0, clock.nowMillis())));
        List<byte[]> outboxes = test.evaluateAndTakeOutboxes();
        api.ok("PATCH", "/fences/yard", "{'dwell_seconds':6000}");
        assertThat(wokenAfter(SECOND)).isEmpty();

        test.dispatcher.dispatch(outboxes);

        assertThat(wokenAfter(MINUTE)).containsExactly("van");
    }

    @Test
    void aCrowdIsWokenOverSeveralSweepsAndHoldsUpNoOtherOwner() {
        List<String> crowd = IntStream.range(0, OwnerShare.ALLOWANCE_TICKS + 500)
                .mapToObj(i -> "van" + i)
                .toList();
        addFence("yard", "");
        test.pass(MINUTE.multipliedBy(2), MINUTE);
        report(0, crowd);
        api.ok("PATCH", "/fences/yard", "{'dwell_seconds':6000}");
        clock.advance(SECOND);
        test.clientFor("other", Scope.ADMIN).ok("POST", "/fences", Samples.fence("job", 0, JOB + "['courier']"));

        List<String> woken = new ArrayList<>(wokenAfter(SECOND));

        assertThat(woken.remove("courier")).isTrue();
        assertThat(woken).hasSizeBetween(10_000, OwnerShare.ALLOWANCE_TICKS);
        test.drain();
        woken.addAll(wokenAfter(SECOND));
        assertThat(woken.stream().sorted().toList())
                .isEqualTo(crowd.stream().sorted().toList());
    }

    @Test
    void anOwnerWhoseCatalogueIsLostHoldsUpNoOther() {
        addFence("job", JOB + "['mine']");
        test.memory.blobs.list("fences/").forEach(test.memory.blobs::delete);
        clock.advance(SECOND);
        test.clientFor("other", Scope.ADMIN).ok("POST", "/fences", Samples.fence("job", 0, JOB + "['theirs']"));

        assertThat(wokenAfter(SECOND)).containsExactly("theirs");
        assertThat(wokenAfter(SECOND)).isEmpty();
        assertThat(test.memory.telemetry.warnings()).hasSize(1);
        wokenAfter(MINUTE);
        assertThat(test.memory.telemetry.warnings()).hasSize(2);
    }

    @Test
    void theFirstSweepsOfAStoreWithNoMarkerWakeEveryAssetOnce() {
        List<String> fleet = IntStream.range(0, OwnerShare.ALLOWANCE_TICKS + 500)
                .mapToObj(i -> "van" + i)
                .sorted()
                .toList();
        report(0, fleet);
        test.memory.rows.write(RowWrite.delete(SettingsWatch.MARKER));

        List<String> woken = new ArrayList<>(wokenAfter(SECOND));

        assertThat(woken).hasSize(OwnerShare.ALLOWANCE_TICKS);
        woken.addAll(wokenAfter(SECOND));
        assertThat(woken).isEqualTo(fleet);
        assertThat(wokenAfter(MINUTE)).isEmpty();
    }

    @Test
    void aChangedSettingWakesEveryAssetOnce() {
        report(0, List.of("a", "b"));
        test.clientFor("other", Scope.ADMIN)
                .ok("POST", "/locations", Samples.updates(Samples.ping("c", 0, clock.nowMillis())));
        test.drain();
        Settings settings = Settings.DEFAULTS;
        assertThat(wokenBy(test.memory.backend(settings.withPrivateWebhooks()))).isEmpty();

        for (Settings changed : List.of(
                settings.withOfflineAfter(Duration.ofHours(1)), settings, settings.withAssetTtl(Duration.ofDays(2)))) {
            Backend backend = test.memory.backend(changed);

            assertThat(wokenBy(backend)).containsExactlyInAnyOrder("a", "b", "c");
            assertThat(wokenBy(backend)).isEmpty();
        }
    }
}
