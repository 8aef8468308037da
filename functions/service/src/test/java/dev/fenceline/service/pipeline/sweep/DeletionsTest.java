package dev.fenceline.service.pipeline.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Downtime;
import dev.fenceline.service.Backend;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeletionsTest extends SweepFixture {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void eachFenceGoesAtItsTime() {
        api.ok(
                "POST",
                "/fences",
                Samples.collection(IntStream.of(1, 2, 3)
                        .mapToObj(hours -> Samples.fence(
                                "f" + hours,
                                0,
                                "'active':" + (hours != 2) + ",'delete_at':" + in(Duration.ofHours(hours))))));

        wokenAfter(HOUR.minusMillis(1));
        assertThat(fenceIds()).containsExactly("f1", "f2", "f3");
        wokenAfter(Duration.ofMillis(1));
        assertThat(fenceIds()).containsExactly("f2", "f3");
        wokenAfter(HOUR);
        assertThat(fenceIds()).containsExactly("f3");
        wokenAfter(HOUR);
        assertThat(fenceIds()).isEmpty();
    }

    @Test
    void theLatestDeleteAtCounts() {
        List.of("later", "never", "renewed").forEach(id -> addFence(id, "'delete_at':" + in(HOUR)));
        api.ok("PATCH", "/fences/later", "{'delete_at':" + in(HOUR.multipliedBy(2)) + "}");
        api.ok("PATCH", "/fences/never", "{'delete_at':null}");
        api.ok("DELETE", "/fences/renewed", "");
        addFence("renewed", "");

        wokenAfter(HOUR);
        assertThat(fenceIds()).containsExactly("later", "never", "renewed");
        wokenAfter(HOUR);
        assertThat(fenceIds()).containsExactly("never", "renewed");
    }

    @Test
    void aDeletedFenceIsForgottenWithinDaysUnlessAnAssetIsStillInside() {
        addFence("parked", "'name':'Parked','assets':['van'],'delete_at':" + in(HOUR));
        addFence("vacant", "'name':'Vacant','assets':['other'],'delete_at':" + in(HOUR));
        report(0, List.of("van"));

        for (int day = 0; day < 4; day++) {
            test.pass(Duration.ofDays(1), HOUR);
            addFence("daily", "'assets':['other'],'day':" + day);
        }

        var catalogues = new Catalogues(test.memory.rows, test.memory.blobs);
        String remembered = catalogues.read(
                Authenticator.DEFAULT_OWNER,
                catalogue -> catalogue.routing("vacant").name());
        assertThat(remembered).isEqualTo("vacant");
        report(Samples.NOWHERE, List.of("van"));
        assertThat(api.column("/events?event_type=exit", "fence_name")).containsExactly("Parked");
    }

    @Test
    void afterAnOutageDevicesGetTimeToCatchUp() {
        addFence("job", "'delete_at':" + in(HOUR));
        var downtime = new Downtime(List.of(new Downtime.Outage(in(MINUTE), in(HOUR.multipliedBy(2)))));
        Backend real = test.backend;
        var restarted = new Backend(
                real.stream(),
                real.assets(),
                real.rows(),
                real.blobs(),
                real.queue(),
                real.telemetry(),
                real.clock(),
                real.settings(),
                () -> downtime);

        clock.advance(HOUR.multipliedBy(2).plus(MINUTE));
        wokenBy(restarted);
        assertThat(fenceIds()).containsExactly("job");
        clock.advance(MINUTE);
        wokenBy(restarted);
        assertThat(fenceIds()).isEmpty();
    }

    @Test
    void aVisitIsMissedThoughTheSweeperFirstRunsAfterDeleteAt() {
        addFence("job", job("'absent'"));

        clock.advance(HOUR.multipliedBy(2));
        test.pass(MINUTE.multipliedBy(3), MINUTE);

        assertThat(api.column("/events", "event_type")).containsExactly("missed");
        assertThat(fenceIds()).isEmpty();
    }

    @Test
    void aFenceWaitsForTheDebounceThatDecidesItsLastVisit() {
        addFence("job", job("'van'") + ",'debounce_seconds':30");
        test.pass(HOUR.minusSeconds(10), MINUTE);
        report(0, List.of("van"));

        test.pass(MINUTE.multipliedBy(8), Duration.ofSeconds(10));

        assertThat(api.column("/events", "event_type")).containsExactly("enter", "exit");
        assertThat(fenceIds()).isEmpty();
    }

    @Test
    void aBacklogIsJudgedAgainstAnEndedFenceUntilItIsDeleted() {
        addFence("job", "'active_until':" + in(HOUR) + ",'delete_at':" + in(HOUR.multipliedBy(5)));
        long visitMillis = in(MINUTE);
        report(Samples.NOWHERE, List.of("van"));
        test.pass(HOUR.multipliedBy(4), HOUR);
        report(Samples.NOWHERE, List.of("van"));

        api.ok(
                "POST",
                "/locations",
                Samples.updates(
                        Samples.ping("van", 0, visitMillis + 600_000),
                        Samples.ping("van", Samples.NOWHERE, visitMillis + 1_200_000)));
        test.pass(HOUR.multipliedBy(2), MINUTE);

        assertThat(fenceIds()).isEmpty();
        assertThat(api.column("/visits?fence_id=job", "duration_seconds")).containsExactly("600");
    }

    @Test
    void aFenceOutlivesTheTimersThatCameDueUnderIt() {
        addFence("job", "'dwell_seconds':60,'active_until':" + in(HOUR) + ",'delete_at':" + in(HOUR.plusSeconds(1)));
        report(0, List.of("van"));

        assertThat(wokenAfter(HOUR.multipliedBy(2))).containsExactly("van");
        assertThat(fenceIds()).containsExactly("job");
        test.pass(MINUTE, MINUTE);

        assertThat(fenceIds()).isEmpty();
        assertThat(api.column("/events", "event_type")).containsExactly("enter", "dwell", "exit");
    }

    /** Ends in an hour, and is to be deleted a second later. */
    private String job(String assets) {
        return "'expect_visit':true,'assets':[" + assets + "],'active_until':" + in(HOUR) + ",'delete_at':"
                + in(HOUR.plusSeconds(1));
    }
}
