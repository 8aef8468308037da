package dev.fenceline.aws.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

class BulkLoaderTest {
    private static final EmulatedStack STACK = new EmulatedStack();

    /** Lets the first ten items of each request through, and says that all from some number on were throttled. */
    private record Throttle(int reportedFrom) implements ExecutionInterceptor {
        private static final ExecutionAttribute<Map<String, List<WriteRequest>>> LEFT =
                new ExecutionAttribute<>("left by the throttle");

        @Override
        public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
            var request = (BatchWriteItemRequest) context.request();
            String table = request.requestItems().keySet().iterator().next();
            List<WriteRequest> all = request.requestItems().get(table);
            attributes.putAttribute(
                    LEFT, Map.of(table, all.stream().skip(reportedFrom).toList()));
            return request.toBuilder()
                    .requestItems(Map.of(table, all.stream().limit(10).toList()))
                    .build();
        }

        @Override
        public SdkResponse modifyResponse(Context.ModifyResponse context, ExecutionAttributes attributes) {
            return ((BatchWriteItemResponse) context.response())
                    .toBuilder().unprocessedItems(attributes.getAttribute(LEFT)).build();
        }
    }

    @Test
    void throttledRowsAreSentAgain() {
        List<Row> rows = rows("throttled", 60);

        loader(new Throttle(10)).putRows(Table.EVENTS, rows);

        assertThat(STACK.backend().rows().range(RowRange.after(Table.EVENTS, "throttled", null), 100))
                .usingRecursiveComparison()
                .isEqualTo(rows);
    }

    @Test
    void aThrottleThatNeverEndsIsAFailure() {
        assertThatThrownBy(() -> loader(new Throttle(0)).putRows(Table.EVENTS, rows("stuck", 1)))
                .hasMessageContaining("keeps throttling");
    }

    @Test
    void anAssetKeepsItsVersionAndTimesHoweverLargeItIs() {
        byte[] state = new byte[500_000];
        new Random(1).nextBytes(state);
        var item = new AssetStore.Item(new AssetKey("acme", "bus"), 77, state, 1_000, AssetStore.NEVER);

        loader().putAssets(List.of(item));

        AssetStore.Item stored =
                STACK.backend().assets().read(List.of(item.key())).found().get(0);
        assertThat(stored.state()).isEqualTo(state);
        assertThat(List.of(stored.version(), stored.wakeAtMillis(), stored.evictAtMillis()))
                .containsExactly(77L, 1_000L, AssetStore.NEVER);
    }

    private static BulkLoader loader(ExecutionInterceptor... interceptors) {
        return new BulkLoader(STACK.access(interceptors), new RecordingTelemetry(), new FakeClock());
    }

    private static List<Row> rows(String partition, int count) {
        return IntStream.range(100, 100 + count)
                .mapToObj(n -> new Row(new RowKey(Table.EVENTS, partition, "r" + n), n, new byte[] {1}, 5_000L * n))
                .toList();
    }
}
