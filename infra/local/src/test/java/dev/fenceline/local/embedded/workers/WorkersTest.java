package dev.fenceline.local.embedded.workers;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.service.testing.Samples.NOWHERE;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.workers.Workers.Stage;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.testing.ApiClient;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The real pipeline on SQLite. The tests give its stages their turns, so no thread and no real time decides anything. */
class WorkersTest extends ScratchStore {
    private Service service;
    private Workers workers;
    private ApiClient api;
    private ApiClient other;

    @BeforeEach
    void twoOwnersWithAYardEach() {
        wire();
        other = new ApiClient(
                service.wholeApi(),
                service.keys().create("other", Scope.ADMIN, null).key());
        api.ok("POST", "/fences", fence("yard", 0, ""));
        other.ok("POST", "/fences", fence("yard", 0, ""));
    }

    @Test
    void aFloodLeavesAnotherOwnerTheSecondTurnOfEachStage() {
        enter(api, 5_000);
        enter(other, 1);

        turns(Stage.EVALUATE, 2);
        turns(Stage.DISPATCH, 2);

        assertThat(other.column("/events", "asset_id")).containsExactly("v0");
        assertThat(api.column("/events?limit=1000", "asset_id")).hasSizeBetween(1, 999);
    }

    @Test
    void oneRequestWithVeryManyEventsIsLeftMidwayForAnotherOwner() {
        api.ok("POST", "/fences", overlapping(300));
        api.ok(
                "POST",
                "/locations",
                updates(IntStream.range(0, 20)
                        .mapToObj(n -> ping("van", n % 2, T - (20 - n) * 60_000L))
                        .toArray(String[]::new)));
        enter(other, 1);

        turns(Stage.EVALUATE, 2);
        turns(Stage.DISPATCH, 2);

        assertThat(other.column("/events", "asset_id")).containsExactly("v0");
        assertThat(telemetry.total(Metric.EVENTS)).isLessThan(2_000);
        drain(Stage.EVALUATE);
        assertThat(telemetry.total(Metric.EVENTS)).isEqualTo(20 * 301 + 1);
    }

    @Test
    void onlyAnOwnerWhosePingsOrEventsHaveWaitedTooLongIsPushedBack() {
        enter(api, 1_000);
        for (Stage stage : Stage.values()) {
            turns(stage, 1);
            assertThat(pushBack("default")).isZero();

            clock.sleep(Workers.MAX_WAIT_MILLIS + 1);

            assertThat(pushBack("default")).isPositive();
            assertThat(pushBack("other")).isZero();
            drain(stage);
        }
        assertThat(pushBack("default")).isZero();
    }

    @Test
    void anOwnersBacklogDelaysNoOthersTimersAndGetsNoRepeatedTicks() {
        api.ok("PATCH", "/fences/yard", "{'properties':{'dwell_seconds':1}}");
        other.ok("PATCH", "/fences/yard", "{'properties':{'dwell_seconds':30}}");
        var sweep = new Sweep(store, service.sweeper(), workers.consumer(Stage.EVALUATE));
        clock.sleep(600_000);
        sweep.run();
        enter(api, 3_000);
        enter(other, 1);
        drain(Stage.EVALUATE);
        clock.sleep(5_000);
        sweep.run();
        long lastTickId = store.stream().lastAppendedId();

        clock.sleep(30_000);
        sweep.run();

        assertThat(store.stream().after(lastTickId))
                .extracting(chunk -> chunk.owner())
                .containsExactly("other");
    }

    @Test
    void aCrashLosesNoUnsavedPingAndRepeatsNoEvent() {
        for (int n = 0; n < 300; n++) {
            api.ok("POST", "/locations", updates(ping("van", n < 20 ? NOWHERE : 0, T - (300 - n) * 3_600_000L)));
            drain(Stage.EVALUATE);
            drain(Stage.DISPATCH);
            clock.sleep(1_000);
            if (n == 10) {
                workers.trim();
            }
        }
        String before = api.get("/assets/van").toString();

        restart();
        wire();
        assertThat(api.get("/assets/van").toString()).isNotEqualTo(before);
        drain(Stage.EVALUATE);
        drain(Stage.DISPATCH);

        assertThat(api.get("/assets/van").toString()).isEqualTo(before);
        assertThat(api.column("/events", "event_type")).containsExactly("enter");
    }

    private void wire() {
        service = new Service(store.backend(), ADMIN_KEY);
        workers = new Workers(store, service, (url, headers, body) -> WebhookClient.Answer.status(200));
        api = new ApiClient(service.wholeApi(), ADMIN_KEY);
    }

    private Duration pushBack(String owner) {
        return store.backend().stream().pushBack(owner);
    }

    private void turns(Stage stage, int count) {
        IntStream.range(0, count).forEach(turn -> workers.consumer(stage).run());
    }

    private void drain(Stage stage) {
        assertThat(IntStream.range(0, 10_000)
                        .anyMatch(turn -> workers.consumer(stage).run() > 0))
                .isTrue();
    }

    private static String overlapping(int count) {
        return collection(IntStream.range(0, count).mapToObj(n -> fence("zone-" + n, 0, "")));
    }

    private static void enter(ApiClient owner, int assets) {
        owner.ok(
                "POST",
                "/locations",
                updates(IntStream.range(0, assets)
                        .mapToObj(n -> ping("v" + n, 0, T))
                        .toArray(String[]::new)));
    }
}
