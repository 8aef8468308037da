package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.service.Backend;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.MemoryBackend;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * One subscription fails for three hours, over a queue with the window of SQS FIFO and a sweep each minute. Fleet and
 * window are scaled with the rate. {@code -Dwindow.rate=1000} gives the real window of 120,000 messages, and needs a
 * heap of 10 GB.
 */
class QueueWindowSimulationTest {
    private static final int PER_SECOND = Integer.getInteger("window.rate", 2);
    private static final int WINDOW = 120 * PER_SECOND;
    private static final int OUTAGE_SECONDS = 3 * 3_600;
    private static final long HOLD_MILLIS = new MemoryBackend().queue.longestHoldMillis();

    private final MemoryBackend memory = new MemoryBackend();
    private final BitSet delivered = new BitSet();
    private final Map<Integer, Integer> lastDeliveredByAsset = new HashMap<>();
    private int assets;
    private WindowQueue queue;
    private DeliveryRig rig;
    private Sender sender;
    private int second;
    private int bystanderEvents;

    @Test
    void aBusyFleetsBacklogDelaysNobodyAndResumesInOrder() {
        checkOutage(10 * PER_SECOND, OUTAGE_SECONDS);
    }

    /** No delivery waits behind another, so each goes through the whole schedule by itself. */
    @Test
    void soDoesOneInWhichEveryDeliveryIsOfAnotherAsset() {
        checkOutage(Integer.MAX_VALUE, OUTAGE_SECONDS / 10);
    }

    @Test
    void retriesThatStayInTheQueueDoBlockOthers() {
        start(10 * PER_SECOND, Long.MAX_VALUE, OUTAGE_SECONDS);

        assertThatThrownBy(() -> IntStream.range(0, 600).forEach(n -> passOneBusySecond()))
                .hasMessageContaining("the bystander's events");
    }

    private void checkOutage(int fleetSize, int outageSeconds) {
        start(fleetSize, HOLD_MILLIS, outageSeconds);
        IntStream.range(0, outageSeconds).forEach(n -> passOneBusySecond());
        int depthInOutage = queue.greatestDepth();
        // Longer than the schedule's longest wait, so that nothing needs a release.
        IntStream.range(0, 7_500).forEach(n -> passOneSecond());

        var failed = new BitSet();
        rig.listed("failing", Delivery.Status.FAILED)
                .forEach(each -> failed.set((int) each.event().transition().sequence()));
        System.out.printf(
                "%d a second: %d delivered, %d listed as failed, at most %d of the window's %d queued in the outage%n",
                PER_SECOND, delivered.cardinality(), failed.cardinality(), depthInOutage, WINDOW);
        assertThat(failed.intersects(delivered)).isFalse();
        assertThat(delivered.cardinality() + failed.cardinality()).isEqualTo(outageSeconds * PER_SECOND);
        assertThat(delivered.cardinality()).isPositive();
    }

    private void start(int fleetSize, long holdMillis, int outageSeconds) {
        assets = fleetSize;
        queue = new WindowQueue(WINDOW, holdMillis, memory.clock);
        rig = new DeliveryRig(new Backend(
                memory.stream,
                memory.assets,
                memory.rows,
                memory.blobs,
                queue,
                memory.telemetry,
                memory.clock,
                Settings.DEFAULTS));
        rig.subscribe("failing", "failing");
        rig.subscribe("bystander", "bystander");
        sender = rig.sender((url, headers, body) -> {
            if (url.contains("bystander")) {
                bystanderEvents++;
                return Answer.status(204);
            }
            return second < outageSeconds ? Answer.status(503) : accept((int) DeliveryRig.sequenceIn(body));
        });
    }

    /** Sequences count up from 1 across the whole fleet, so each names its asset. */
    private Answer accept(int sequence) {
        Integer before = lastDeliveredByAsset.put(sequence % assets, sequence);
        if (before != null && before >= sequence) {
            throw new AssertionError("Event " + sequence + " came after " + before);
        }
        delivered.set(sequence);
        return Answer.status(204);
    }

    private void passOneBusySecond() {
        rig.dispatch(IntStream.rangeClosed(second * PER_SECOND + 1, (second + 1) * PER_SECOND)
                .mapToObj(sequence -> DeliveryRig.event("failing", "v" + sequence % assets, sequence))
                .toList());
        passOneSecond();
    }

    private void passOneSecond() {
        if (second % 60 == 0) {
            rig.sweep();
        }
        second++;
        rig.dispatch(List.of(DeliveryRig.event("bystander", "van", second)));
        queue.drain(sender);
        assertThat(bystanderEvents)
                .as("the bystander's events, each in its own second")
                .isEqualTo(second);
        memory.clock.advance(Duration.ofSeconds(1));
    }
}
