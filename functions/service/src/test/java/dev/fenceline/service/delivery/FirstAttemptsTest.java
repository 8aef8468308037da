package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A delivery that only its message holds. */
class FirstAttemptsTest {
    private static final String OWNER = Authenticator.DEFAULT_OWNER;
    private static final List<StoredEvent> EVENTS =
            List.of(DeliveryRig.event(OWNER, "van", 1), DeliveryRig.event(OWNER, "van", 2));

    private final TestService test = new TestService();
    private final DeliveryRig rig = new DeliveryRig(test.backend);

    FirstAttemptsTest() {
        rig.subscribe(OWNER, "sub");
    }

    @Test
    void eachCostsOneWriteAndADispatchThatIsRepeatedLaterSendsNothing() {
        rig.dispatch(EVENTS);
        assertThat(test.memory.rows.values(Table.DELIVERIES)).isEmpty();
        test.drain();

        test.memory.clock.advance(Duration.ofHours(1));
        rig.dispatch(EVENTS);
        assertThat(test.memory.queue.isEmpty()).isFalse();
        test.drain();

        assertThat(test.webhooks).hasSize(2);
        assertThat(test.memory.rows.values(Table.DELIVERIES)).hasSize(2);
        assertThat(rig.listed(OWNER, Delivery.Status.DELIVERED))
                .hasSize(2)
                .allMatch(each -> each.attempts().size() == 1);
    }

    @Test
    void aSuccessDoesNotEndTheMessageOfARetryThatAnotherSenderHasStored() {
        rig.dispatch(EVENTS);
        String body = test.memory.queue.ready().get(0).body();
        Sender slow = rig.sender((url, headers, sent) -> {
            rig.sender((again, moreHeaders, copy) -> Answer.status(503)).send(body);
            return Answer.status(200);
        });

        assertThat(slow.send(body).action()).isEqualTo(SendResult.Action.RETRY);
    }

    @Test
    void oneThatWasPreparedLongBeforeAnErasureIsNotSent() {
        rig.dispatch(EVENTS);
        Sender sender = rig.sender((url, headers, body) -> {
            throw new AssertionError("It was sent.");
        });
        Sending prepared =
                sender.prepare(List.of(test.memory.queue.ready().get(0).body())).get(0);

        new Erasures(test.memory.rows)
                .record(EVENTS.get(0).key(), new Erasure(1, 2, Long.MAX_VALUE), test.memory.clock.nowMillis());
        test.memory.clock.advance(Duration.ofSeconds(1));

        assertThat(prepared.run(0)).isEqualTo(Sending.Outcome.of(SendResult.DELETE));
    }

    @Test
    void anEditFromBeforeItsEventHoldsHoweverLatelyTheSenderReadTheSubscription() {
        rig.dispatch(EVENTS.subList(0, 1));
        test.drain();
        rig.dispatch(List.of(DeliveryRig.event(OWNER, "bus", 1)));
        test.drain();

        rig.subscriptions().update(OWNER, "sub", before -> before.gone(0));
        rig.dispatch(EVENTS.subList(1, 2));
        test.drain();

        assertThat(rig.listed(OWNER, Delivery.Status.FAILED)).hasSize(1);
    }
}
