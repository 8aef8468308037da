package dev.fenceline.local.embedded.workers;

import static dev.fenceline.service.delivery.SendResult.Action.DEAD_LETTER;
import static dev.fenceline.service.delivery.SendResult.Action.DELETE;
import static dev.fenceline.service.delivery.SendResult.Action.RETRY;
import static dev.fenceline.service.delivery.SendResult.Action.SET_ASIDE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.HeldSends.Send;
import dev.fenceline.service.delivery.DeliveryTicket;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.DeliveryQueue.Message;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SendSchedulerTest extends ScratchStore {
    private HeldSends sends;

    @BeforeEach
    void startScheduler() {
        sends = new HeldSends(store);
    }

    @AfterEach
    void endSends() {
        sends.endAll();
    }

    @Test
    void aLaneHangingOnTenThousandAssetsDelaysNoOther() {
        store.queue().enqueue(messages("hanging", 10_000));
        assertThat(sends.schedule()).hasSize(Lane.MAX_IN_FLIGHT);

        store.queue().enqueue(messages("other", 20));

        assertThat(sends.schedule()).hasSize(20).allMatch(send -> send.body().startsWith("other"));
    }

    @Test
    void aThousandHangingLanesLeaveAHealthyOneItsWholeShare() {
        store.queue().enqueue(messages("healthy", 1));
        sends.schedule().get(0).end(DELETE, 0);
        store.queue()
                .enqueue(IntStream.range(0, 1_000)
                        .boxed()
                        .flatMap(lane -> messages("hanging" + lane, 3).stream())
                        .toList());
        assertThat(sends.schedule()).hasSizeLessThan(1_000);

        store.queue().enqueue(messages("healthy", 100));

        assertThat(sends.schedule())
                .hasSize(Lane.MAX_IN_FLIGHT)
                .allMatch(send -> send.body().startsWith("healthy"));
    }

    @Test
    void lanesAtACeilingTakeTurns() {
        IntStream.range(0, 10).forEach(lane -> store.queue().enqueue(messages("lane" + lane, 100)));
        List<Send> hanging = sends.schedule();
        clock.advance(Duration.ofSeconds(5));

        List<String> served = hanging.stream()
                .limit(10)
                .map(send -> {
                    send.end(DELETE, 0);
                    return sends.schedule().get(0).body().split("-", -1)[0];
                })
                .toList();

        assertThat(served).doesNotHaveDuplicates();
    }

    @Test
    void aRetryWaitsItsDelay() {
        store.queue().enqueue(messages("lane", 1));
        sends.schedule().get(0).end(RETRY, 30_000);

        clock.advance(Duration.ofSeconds(29));
        assertThat(sends.schedule()).isEmpty();
        clock.advance(Duration.ofSeconds(1));
        assertThat(sends.schedule()).hasSize(1);
    }

    @Test
    void afterARestartTheSenderSeesEveryWaitAgain() {
        store.queue().enqueue(messages("lane", 1));
        sends.schedule().get(0).end(RETRY, 6_480_000);

        sends = new HeldSends(store);

        assertThat(sends.schedule()).hasSize(1);
    }

    @Test
    void aNewDeliveryWaitsNeitherForRetriesNorForFailuresBeforeIt() {
        store.queue()
                .enqueue(IntStream.range(0, 3_000)
                        .mapToObj(n -> ticket("retried" + n).toRedrivenMessage())
                        .toList());
        assertThat(sends.schedule()).hasSize(Lane.MAX_IN_FLIGHT);
        store.queue().enqueue(List.of(ticket("bad").toMessage()));
        sends.schedule().get(0).end(SET_ASIDE, 0);

        store.queue().enqueue(List.of(ticket("good").toMessage()));

        assertThat(sends.schedule())
                .extracting(Send::body)
                .containsExactly(ticket("good").toMessage().body());
    }

    @Test
    void retriesYieldWhileTheirSubscriptionIsBusyWithNewDeliveries() {
        store.queue().enqueue(messages("lane", Lane.MAX_IN_FLIGHT));
        List<Send> fresh = sends.schedule();

        store.queue().enqueue(messages("lane" + DeliveryQueue.RETRY_LANE_SUFFIX, 100));

        assertThat(sends.schedule()).hasSize(Lane.MAX_IN_FLIGHT_WHEN_YIELDING);
        fresh.forEach(send -> send.end(DELETE, 0));
        assertThat(sends.schedule()).hasSize(Lane.MAX_IN_FLIGHT - Lane.MAX_IN_FLIGHT_WHEN_YIELDING);
    }

    @Test
    void aGroupGoesOnAtOnceInAnotherLane() {
        store.queue().enqueue(List.of(new Message("one", "g", "1", "first"), new Message("other", "g", "2", "second")));

        sends.schedule().get(0).end(DELETE, 0);

        assertThat(sends.schedule()).extracting(Send::body).containsExactly("second");
    }

    @Test
    void whatWasInFlightAtACrashIsReadyAtOnce() {
        store.queue().enqueue(messages("lane", 3));
        assertThat(sends.schedule()).hasSize(3);

        var restarted = new HeldSends(store);

        assertThat(restarted.schedule()).hasSize(3);
        restarted.endAll();
    }

    @Test
    void aDeadLetterFreesItsGroup() {
        store.queue().enqueue(List.of(new Message("lane", "g", "1", "first"), new Message("lane", "g", "2", "second")));

        sends.schedule().get(0).end(DEAD_LETTER, 0);

        assertThat(sends.schedule()).extracting(Send::body).containsExactly("second");
    }

    @Test
    void findsWhatAnotherProcessQueued() {
        assertThat(sends.schedule()).isEmpty();
        try (SqliteStore other = openAgain()) {
            other.queue().enqueue(messages("lane", 1));
        }

        clock.advance(Duration.ofMillis(Workers.OTHER_PROCESS_POLL_MILLIS));

        assertThat(sends.schedule()).hasSize(1);
    }

    private static DeliveryTicket ticket(String asset) {
        return new DeliveryTicket("owner", "dlv_" + asset, "sub_1", asset, 0);
    }

    private static List<Message> messages(String lane, int groups) {
        return IntStream.range(0, groups)
                .mapToObj(group -> lane + "-" + group)
                .map(name -> new Message(lane, name, name, name))
                .toList();
    }
}
