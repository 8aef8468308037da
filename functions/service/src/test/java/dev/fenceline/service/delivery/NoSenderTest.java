package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.DeliveryQueue.Message;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The senders stop for good, and each week the messages that were in the queue a week before are abandoned. */
class NoSenderTest {
    private static final String OWNER = Authenticator.DEFAULT_OWNER;

    private final TestService test = new TestService();
    private final DeliveryRig rig = new DeliveryRig(test.backend);
    private final Sender abandoner = rig.sender((url, headers, body) -> fail("It was sent."));

    @Test
    void aWholeLineFailsWithItsFirst() {
        rig.subscribe(OWNER, "sub");
        test.subscriber = url -> Answer.status(503);
        rig.dispatch(IntStream.rangeClosed(1, 450)
                .mapToObj(n -> DeliveryRig.event(OWNER, "van", n))
                .toList());
        test.pass(Duration.ofMinutes(5), Duration.ofSeconds(10));
        assertThat(rig.listed(OWNER, Delivery.Status.PENDING)).hasSize(450);
        test.memory.clock.advance(Duration.ofDays(1));
        rig.sweep();

        aWeekPasses();

        assertThat(rig.listed(OWNER, Delivery.Status.FAILED)).hasSize(450);
    }

    @Test
    void soDoThoseThatWaitForAChatsNextRequest() {
        test.admin.ok("POST", "/subscriptions", "{'callback_url':'https://chat.invalid/','format':'slack'}");
        rig.dispatch(IntStream.rangeClosed(1, 150)
                .mapToObj(n -> DeliveryRig.event(OWNER, "van" + n, n))
                .toList());
        test.memory.queue.ready().forEach(message -> test.memory.queue.settle(message, abandoner.send(message.body())));
        assertThat(rig.listed(OWNER, Delivery.Status.PENDING)).hasSize(150);

        aWeekPasses();
        aWeekPasses();

        assertThat(rig.listed(OWNER, Delivery.Status.FAILED)).hasSize(150);
    }

    private void aWeekPasses() {
        List<Message> stale = test.memory.queue.ready();
        test.memory.clock.advance(Duration.ofDays(7));
        for (Message message : stale) {
            assertThat(abandoner.abandonStale(message.body())).isTrue();
            test.memory.queue.settle(message, SendResult.DELETE);
        }
    }
}
