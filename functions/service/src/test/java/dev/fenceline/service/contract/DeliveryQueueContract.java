package dev.fenceline.service.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.DeliveryQueue.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The queue must be empty when a test starts. A test that passes leaves it so. */
public abstract class DeliveryQueueContract extends PortContract {
    protected abstract DeliveryQueue queue();

    /** Hands out the body of one message, as if to a sender, or nothing if none is ready. */
    protected abstract Optional<String> take();

    /** Ends a message that was handed out. */
    protected abstract void finish(String body);

    /** Gives back a message that was handed out, to be tried again at once. */
    protected abstract void retry(String body);

    @Test
    public void keepsAGroupInOrderWithinAndAcrossCalls() {
        List<String> bodies = IntStream.range(0, 12).mapToObj(n -> "a" + n).toList();
        queue().enqueue(bodies.stream().map(body -> message("a", body)).toList());
        queue().enqueue(List.of(message("b", "b0"), message("a", "last")));

        List<String> sent = drain(14);

        assertThat(sent)
                .containsSubsequence(bodies)
                .containsSubsequence("a11", "last")
                .contains("b0");
    }

    @Test
    public void aMessageInFlightHoldsBackItsGroupAndNoOther() {
        queue().enqueue(List.of(message("a", "a1"), message("a", "a2")));
        assertThat(next()).isEqualTo("a1");
        queue().enqueue(List.of(message("b", "b1")));

        assertThat(drain(1)).containsExactly("b1");

        finish("a1");
        assertThat(drain(1)).containsExactly("a2");
    }

    @Test
    public void aRetriedMessageIsNotOvertaken() {
        queue().enqueue(List.of(message("a", "a1"), message("a", "a2")));

        retry(next());

        assertThat(drain(2)).containsExactly("a1", "a2");
    }

    @Test
    public void equalBodiesWithOtherDeduplicationIdsAreBothSent() {
        String longestId = (unique + "_-".repeat(64)).substring(0, 128);
        String body = "{\"asset\":\"caf\u00e9 \ud83d\ude9a\"}";
        queue().enqueue(List.of(
                new Message(longestId, longestId, longestId, body), new Message(longestId, longestId, unique, body)));

        assertThat(drain(2)).containsExactly(body, body);
    }

    @Test
    public void takesAnEmptyList() {
        queue().enqueue(List.of());

        assertThat(take()).isEmpty();
    }

    private Message message(String group, String body) {
        return new Message(unique, unique + "-" + group, unique + "-" + body, body);
    }

    private String next() {
        return eventually().until(this::take, Optional::isPresent).orElseThrow();
    }

    /** Finishes that many messages, after which no other may be ready. */
    private List<String> drain(int count) {
        List<String> bodies = new ArrayList<>();
        while (bodies.size() < count) {
            String body = next();
            bodies.add(body);
            finish(body);
        }
        assertThat(take()).isEmpty();
        return bodies;
    }
}
