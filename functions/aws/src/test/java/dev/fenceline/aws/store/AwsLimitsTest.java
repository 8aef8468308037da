package dev.fenceline.aws.store;

import static dev.fenceline.service.port.AssetStore.NEVER;
import static dev.fenceline.service.port.AssetStore.WriteResult.UNAVAILABLE;
import static dev.fenceline.service.port.AssetStore.WriteResult.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Faults;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequest;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResponse;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;

/** What the adapters do about AWS's limits and partial failures. */
class AwsLimitsTest {
    private static final EmulatedStack STACK = new EmulatedStack();

    private final Faults faults = new Faults();
    private final Backend backend = STACK.backend(faults);
    private final String owner = Ids.random("");

    @Test
    void oneFailedWriteSpoilsNoOther() {
        faults.refuse(PutItemRequest.class, put -> put.item().get("asset").s().equals("b"));

        assertThat(backend.assets()
                        .write(Stream.of("a", "b", "c")
                                .map(id -> write(id, new byte[1]))
                                .toList()))
                .containsExactly(WRITTEN, UNAVAILABLE, WRITTEN);
    }

    @Test
    void anItemOfAnUnknownFormatSpoilsNoOther() {
        backend.assets().write(List.of(write("known", new byte[] {7})));
        Map<String, AttributeValue> future = AssetItemFormat.encode(write("future", new byte[] {7}));
        future.put("fmt", AttributeValue.fromN("99"));
        STACK.emulator()
                .clients()
                .dynamo()
                .putItem(request ->
                        request.tableName(STACK.name(Resource.ASSETS_TABLE)).item(future));

        assertThat(backend.assets().read(List.of(key("known"), key("future"))).found())
                .extracting(item -> item.key().asset() + item.state().length)
                .containsExactlyInAnyOrder("known1", "future0");
    }

    @Test
    void unprocessedKeysAreNeverTakenForAbsent() {
        var row = new Row(new RowKey(Table.DELIVERIES, owner, "a"), 1, new byte[1], Row.KEEP);
        backend.rows().write(RowWrite.put(row));
        var recoverAfterNext = new AtomicBoolean();
        faults.answer(BatchGetItemRequest.class, (request, response) -> {
            if (recoverAfterNext.get()) {
                faults.clear();
            }
            return BatchGetItemResponse.builder()
                    .unprocessedKeys(request.requestItems())
                    .build();
        });

        assertThat(backend.assets().read(List.of(key("a/b"))).unread()).containsExactly(key("a/b"));
        assertThatThrownBy(() -> backend.rows().getAll(List.of(row.key())))
                .isInstanceOf(StoreUnavailableException.class);
        recoverAfterNext.set(true);
        assertThat(backend.rows().getAll(List.of(row.key()))).hasSize(1);
    }

    @Test
    void recordsThatKinesisTurnsAwayAreHandedBack() {
        List<RecordStream.Entry> entries = Stream.of("a", "b", "c")
                .map(id -> new RecordStream.Entry(key(id), new byte[1]))
                .toList();
        faults.answer(
                PutRecordsRequest.class,
                (request, response) -> PutRecordsResponse.builder()
                        .records(
                                ok -> {},
                                failed -> failed.errorCode("ProvisionedThroughputExceededException"),
                                ok -> {})
                        .build());
        assertThat(backend.stream().append(entries)).containsExactly(entries.get(1));

        faults.refuse(PutRecordsRequest.class, request -> true);
        assertThat(backend.stream().append(entries)).isEqualTo(entries);
    }

    @Test
    void anExitIsNotQueuedOnceItsEnterHasFailed() {
        List<String> offered = new CopyOnWriteArrayList<>();
        faults.answer(SendMessageBatchRequest.class, (request, response) -> {
            request.entries().forEach(entry -> offered.add(entry.messageBody()));
            return SendMessageBatchResponse.builder()
                    .failed(entry -> entry.id("0").code("InternalError"))
                    .build();
        });
        List<DeliveryQueue.Message> messages = Stream.of("a-enter", "a-exit", "b-enter")
                .map(body -> new DeliveryQueue.Message(owner, body.substring(0, 1), body, body))
                .toList();

        assertThatThrownBy(() -> backend.queue().enqueue(messages)).isInstanceOf(StoreUnavailableException.class);
        assertThat(offered).containsExactly("a-enter", "b-enter");
    }

    @Test
    void aDownloadThatEndsEarlyIsAnOutage() {
        backend.blobs().put(owner, new byte[10]);
        faults.answer(
                GetObjectRequest.class,
                (request, response) -> ((GetObjectResponse) response)
                        .toBuilder().contentLength(11L).build());

        assertThatThrownBy(() -> backend.blobs().get(owner)).isInstanceOf(StoreUnavailableException.class);
    }

    private AssetKey key(String asset) {
        return new AssetKey(owner, asset);
    }

    private AssetStore.Write write(String asset, byte[] state) {
        return new AssetStore.Write(new AssetStore.Item(key(asset), 1, state, NEVER, NEVER), null);
    }
}
