package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.Backend;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.MemoryBackend;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One DynamoDB partition takes 1,000 writes a second, and one item 3,000 reads. A throttle would stall every owner's dispatch. */
class PartitionLoadTest {
    private static final int PER_SECOND = 12_000;

    private final MemoryBackend memory = new MemoryBackend();
    private final Map<String, Integer> writesByPartition = new HashMap<>();
    private int subscriptionReads;

    private final RowStore counting = new RowStore() {
        @Override
        public Optional<Row> get(RowKey key) {
            return getAll(List.of(key)).stream().findAny();
        }

        @Override
        public List<Row> getAll(List<RowKey> keys) {
            subscriptionReads += keys.stream().anyMatch(key -> key.table() == Table.SUBSCRIPTIONS) ? 1 : 0;
            return memory.rows.getAll(keys);
        }

        @Override
        public List<Row> range(RowRange range, int limit) {
            return memory.rows.range(range, limit);
        }

        @Override
        public List<Boolean> writeAll(List<RowWrite> writes) {
            writes.forEach(write -> writesByPartition.merge(write.key().partition(), 1, Integer::sum));
            return memory.rows.writeAll(writes);
        }
    };

    @Test
    void oneSubscriptionsTwelveThousandDeliveriesASecondStayWithinBothLimitsAndAreAllListed() {
        var rig = new DeliveryRig(new Backend(
                memory.stream,
                memory.assets,
                counting,
                memory.blobs,
                memory.queue,
                memory.telemetry,
                memory.clock,
                Settings.DEFAULTS));
        rig.subscribe("owner", "sub");
        Sender sender = rig.sender((url, headers, body) -> WebhookClient.Answer.status(204));

        for (int tenth = 0; tenth < 10; tenth++) {
            long sequence = memory.clock.nowMillis();
            rig.dispatch(IntStream.range(0, PER_SECOND / 10)
                    .mapToObj(n -> DeliveryRig.event("owner", "van-" + n, sequence))
                    .toList());
            memory.clock.sleep(100);
            memory.queue.ready().forEach(message -> memory.queue.settle(message, sender.send(message.body())));
        }

        assertThat(Collections.max(writesByPartition.values())).isLessThan(1_000);
        assertThat(subscriptionReads).isLessThan(3_000);
        assertThat(rig.listed("owner", Delivery.Status.DELIVERED).stream()
                        .map(Delivery::id)
                        .toList())
                .hasSize(PER_SECOND)
                .isSorted();
    }
}
