package dev.fenceline.local.embedded.sending;

import static dev.fenceline.service.delivery.SendResult.Action.DEAD_LETTER;
import static dev.fenceline.service.delivery.SendResult.Action.DELETE;
import static dev.fenceline.service.delivery.SendResult.Action.RETRY;
import static dev.fenceline.service.delivery.SendResult.Action.SET_ASIDE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.sending.HeldSends.Send;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.DeliveryTicket;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.delivery.Sending;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.DeliveryQueue.Message;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        assertThat(sends.schedule()).hasSize(InFlightLimit.LEAST);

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
                .hasSize(InFlightLimit.LEAST)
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
        assertThat(sends.schedule()).isEmpty();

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
        assertThat(sends.schedule()).hasSize(InFlightLimit.LEAST);
        store.queue().enqueue(List.of(ticket("bad").toMessage()));
        sends.schedule().get(0).end(SET_ASIDE, 0);

        store.queue().enqueue(List.of(ticket("good").toMessage()));

        assertThat(sends.schedule())
                .extracting(Send::body)
                .containsExactly(ticket("good").toMessage().body());
    }

    @Test
    void retriesYieldWhileTheirSubscriptionIsBusyWithNewDeliveries() {
        store.queue().enqueue(messages("lane", InFlightLimit.LEAST));
        List<Send> fresh = sends.schedule();

        store.queue().enqueue(messages("lane" + DeliveryQueue.RETRY_LANE_SUFFIX, 100));

        assertThat(sends.schedule()).hasSize(Lane.MAX_IN_FLIGHT_WHEN_YIELDING);
        fresh.forEach(send -> send.end(DELETE, 0));
        assertThat(sends.schedule()).hasSize(InFlightLimit.LEAST - Lane.MAX_IN_FLIGHT_WHEN_YIELDING);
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

        clock.advance(Duration.ofMillis(SendScheduler.SURVEY_MILLIS));

        assertThat(sends.schedule()).hasSize(1);
    }

    @Test
    void aLongBacklogOfOneAssetHidesNoOtherAndStaysInOrder() {
        store.queue()
                .enqueue(IntStream.range(0, 5_000)
                        .mapToObj(n -> new Message("lane", "busy", "id" + n, "busy" + n))
                        .toList());
        store.queue().enqueue(messages("lane", 1));

        List<Send> first = sends.schedule();
        assertThat(first).extracting(Send::body).containsExactlyInAnyOrder("busy0", "lane-0");

        Send busy = first.stream()
                .filter(send -> send.body().equals("busy0"))
                .findAny()
                .orElseThrow();
        for (int n = 1; n < 10; n++) {
            busy.end(DELETE, 0);
            List<Send> next = sends.schedule();
            assertThat(next).extracting(Send::body).containsExactly("busy" + n);
            busy = next.get(0);
        }
    }

    @Test
    void aGroupGoesOnOnlyOnceItsSuccessIsRecordedWhichWaitsForNoTimer() {
        store.queue().enqueue(List.of(new Message("lane", "g", "1", "first"), new Message("lane", "g", "2", "second")));
        Delivery delivered = Delivery.queued("dlv_1", "sub_1", DeliveryRig.event("owner", "van", 1), 0, 0);

        sends.schedule().get(0).answer(new Sending.Outcome(SendResult.DELETE, delivered));
        assertThat(sends.schedule()).isEmpty();
        assertThat(store.queue().after("lane", 0, 10)).hasSize(2);

        sends.scheduler.settler().run();
        assertThat(sends.recorded).containsExactly(delivered);
        assertThat(sends.schedule()).extracting(Send::body).containsExactly("second");
    }

    @Test
    void aRewrittenMessageKeepsItsPlace() {
        store.queue()
                .enqueue(Stream.of("a", "b", "c", "d", "e", "f", "g")
                        .map(body -> new Message("lane", "sub-van", body, body))
                        .toList());
        Send first = sends.schedule().get(0);

        store.queue()
                .rewrite(bodies -> bodies.stream()
                        .map(body -> body.replaceAll("[eg]", "x"))
                        .toList());
        List<String> sent = new ArrayList<>();
        for (List<Send> next = List.of(first); !next.isEmpty(); next = sends.schedule()) {
            sent.add(next.get(0).body());
            next.get(0).end(DELETE, 0);
        }

        assertThat(sent).containsExactly("a", "b", "c", "d", "x", "f", "x");
        assertThat(store.queue().lanes()).isEmpty();
    }

    @Test
    void lanesThatGrewAndThenHangTakeNothingFromANewOne() {
        for (String lane : List.of("one", "two", "three")) {
            store.queue().enqueue(messages(lane, 2_000));
        }
        Deque<Send> open = new ArrayDeque<>(sends.schedule());
        for (int round = 0; round < 5; round++) {
            clock.advance(Duration.ofMillis(100));
            for (int left = open.size(); left > 0; left--) {
                open.remove().answer(Sending.Outcome.of(SendResult.DELETE));
                open.addAll(sends.schedule());
            }
        }
        assertThat(open).hasSize(3 * InFlightLimit.LEAST + Lane.MAX_EXTRAS_OF_ALL_LANES);

        store.queue().enqueue(messages("new", 100));

        assertThat(sends.schedule()).hasSize(InFlightLimit.LEAST);
    }

    @Test
    void backlogsThatFillEveryRoundKeepNoOtherLaneFromBeingRead() {
        List<String> sent = new ArrayList<>();
        var scheduler = new SendScheduler(
                store.queue(),
                bodies -> bodies.stream()
                        .<Sending>map(body -> restMillis -> {
                            sent.add(body);
                            return Sending.Outcome.of(SendResult.DELETE);
                        })
                        .toList(),
                delivered -> List.of(),
                Runnable::run,
                clock,
                store.backend().telemetry());
        scheduler.onNews(() -> {});
        for (int depth = 0; depth < 5; depth++) {
            IntStream.range(0, 10).forEach(lane -> store.queue().enqueue(messages("busy" + lane, 60)));
        }
        long sleepMillis;
        do {
            sleepMillis = scheduler.run();
        } while (sleepMillis == 0);
        scheduler.settler().settleAll();

        store.queue().enqueue(messages("other", 1));
        sent.clear();
        scheduler.run();

        assertThat(sent).hasSize(601).contains("other-0");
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
