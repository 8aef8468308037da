package dev.fenceline.aws.store;

import static dev.fenceline.aws.store.AssetItemFormat.ASSET;
import static dev.fenceline.aws.store.AssetItemFormat.DUE_SHARD;
import static dev.fenceline.aws.store.AssetItemFormat.OWNER_SHARD;
import static dev.fenceline.aws.store.AssetItemFormat.SHARDS;
import static dev.fenceline.aws.store.AssetItemFormat.WAKE_AT_MILLIS;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.AssetStore.Item;
import dev.fenceline.service.port.AssetStore.Write;
import dev.fenceline.service.port.AssetStore.WriteResult;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.UnreadableDataException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/** Assets in DynamoDB. The table's stream carries their outboxes to dispatch. */
final class DynamoAssetStore implements AssetStore {
    private static final String OWNER_INDEX = "byOwner";
    private static final String DUE_INDEX = "byDueTime";

    /** One page becomes one request to Kinesis. */
    private static final int DUE_PAGE_ASSETS = 500;

    /** DynamoDB's 400 KB, less room for the attributes' names and the numbers. */
    private static final int MAX_ITEM_BYTES = 400_000;

    /** A larger item gives its state to the bucket. Four such writes are all that a partition takes in a second. */
    private static final int LARGE_ITEM_BYTES = 250_000;

    private final DynamoTable table;
    private final LargeStates largeStates;
    private final Telemetry telemetry;

    DynamoAssetStore(Stack stack, Telemetry telemetry, ServiceClock clock) {
        this.table = new DynamoTable(stack, Resource.ASSETS_TABLE);
        this.largeStates = new LargeStates(stack, telemetry, clock);
        this.telemetry = telemetry;
    }

    @Override
    public Read read(Collection<AssetKey> keys) {
        return read(keys, true);
    }

    @Override
    public Read glance(Collection<AssetKey> keys) {
        return read(keys, false);
    }

    /** An eventually consistent read costs half. */
    @Override
    public boolean isGlanceCheaper() {
        return true;
    }

    private Read read(Collection<AssetKey> keys, boolean isConsistent) {
        DynamoTable.BatchRead read =
                table.read(keys.stream().map(AssetItemFormat::encodeKey).toList(), isConsistent);
        List<Item> found = new ArrayList<>();
        List<AssetKey> unread = new ArrayList<>(
                read.unreadKeys().stream().map(AssetItemFormat::decodeKey).toList());
        for (Map<String, AttributeValue> item : read.items()) {
            stateOf(item)
                    .ifPresentOrElse(
                            state -> found.add(AssetItemFormat.decode(item, state)),
                            () -> unread.add(AssetItemFormat.decodeKey(item)));
        }
        return new Read(found, unread);
    }

    /** Empty if it must be read again. An unreadable item gives a state of no bytes, which fails to decode for that asset alone. */
    private Optional<byte[]> stateOf(Map<String, AttributeValue> item) {
        try {
            Optional<String> blob = AssetItemFormat.stateBlob(item);
            return blob.isPresent()
                    ? largeStates.get(AssetItemFormat.decodeKey(item), blob.get())
                    : Optional.of(Items.value(item));
        } catch (StoreUnavailableException e) {
            telemetry.warn("A large state could not be fetched.", e);
            return Optional.empty();
        } catch (UnreadableDataException e) {
            telemetry.warn("The item of " + AssetItemFormat.decodeKey(item) + " cannot be read.", e);
            return Optional.of(new byte[0]);
        }
    }

    @Override
    public List<WriteResult> write(List<Write> writes) {
        Queue<StoreUnavailableException> faults = new ConcurrentLinkedQueue<>();
        List<WriteResult> results = Calls.inParallel(writes, write -> {
            try {
                return put(write);
            } catch (StoreUnavailableException e) {
                faults.add(e);
                return WriteResult.UNAVAILABLE;
            }
        });
        if (!faults.isEmpty()) {
            telemetry.warn(faults.size() + " assets could not be written.", faults.peek());
        }
        return results;
    }

    /** The item, with a large state stored in the bucket. Empty if it is too large even so. */
    Optional<Map<String, AttributeValue>> fit(Write write) {
        Map<String, AttributeValue> item = AssetItemFormat.encode(write);
        if (AssetItemFormat.contentBytes(item) > LARGE_ITEM_BYTES) {
            String blob = largeStates.newName();
            item = AssetItemFormat.withStateIn(blob, item);
            if (AssetItemFormat.contentBytes(item) > MAX_ITEM_BYTES) {
                return Optional.empty();
            }
            largeStates.put(blob, write.item());
        }
        return Optional.of(item);
    }

    private WriteResult put(Write write) {
        Map<String, AttributeValue> item = fit(write).orElse(null);
        if (item == null) {
            return WriteResult.TOO_LARGE;
        }
        long before = write.item().version() - 1;
        RowWrite.Condition kind = before == 0 ? RowWrite.Condition.ABSENT : RowWrite.Condition.VERSION_IS;
        // A conflict leaves the new blob alone: the SDK may have repeated a request that had succeeded.
        Optional<Map<String, AttributeValue>> replaced = table.replace(item, Condition.of(kind, before));
        replaced.flatMap(AssetItemFormat::stateBlob).ifPresent(largeStates::discard);
        return replaced.isPresent() ? WriteResult.WRITTEN : WriteResult.CONFLICT;
    }

    @Override
    public List<String> listIds(String owner, String afterAsset, int limit) {
        List<QueryRequest.Builder> queries = IntStream.range(0, SHARDS)
                .mapToObj(shard -> ownerQuery(owner, shard, afterAsset))
                .toList();
        return Calls.inParallel(queries, query -> table.query(query, limit)).stream()
                .flatMap(List::stream)
                .map(item -> Items.text(item, ASSET))
                .sorted(Items.UTF8_ORDER)
                .limit(limit)
                .toList();
    }

    private static QueryRequest.Builder ownerQuery(String owner, int shard, String afterAsset) {
        Map<String, AttributeValue> values = new HashMap<>(Map.of(":shard", AssetItemFormat.ownerShard(owner, shard)));
        String condition = OWNER_SHARD + " = :shard";
        if (!afterAsset.isEmpty()) {
            values.put(":after", AttributeValue.fromS(afterAsset));
            condition += " AND " + ASSET + " > :after";
        }
        return QueryRequest.builder()
                .indexName(OWNER_INDEX)
                .keyConditionExpression(condition)
                .expressionAttributeValues(values);
    }

    /** The shards take turns, so that a sweep that runs out of time has served the oldest timers of each. */
    @Override
    public void forEachDue(long nowMillis, Predicate<List<AssetKey>> page) {
        Queue<QueryRequest.Builder> turns = new ArrayDeque<>();
        for (int shard = 0; shard < SHARDS; shard++) {
            turns.add(QueryRequest.builder()
                    .indexName(DUE_INDEX)
                    .keyConditionExpression(DUE_SHARD + " = :shard AND " + WAKE_AT_MILLIS + " <= :now")
                    .expressionAttributeValues(Map.of(":shard", Items.number(shard), ":now", Items.number(nowMillis)))
                    .limit(DUE_PAGE_ASSETS));
        }
        while (!turns.isEmpty()) {
            QueryRequest.Builder query = turns.remove();
            QueryResponse response = table.queryPage(query);
            List<AssetKey> due =
                    response.items().stream().map(AssetItemFormat::decodeKey).toList();
            if (!due.isEmpty() && !page.test(due)) {
                return;
            }
            if (!response.lastEvaluatedKey().isEmpty()) {
                turns.add(query.exclusiveStartKey(response.lastEvaluatedKey()));
            }
        }
    }

    /** Each item that is read is billed. */
    @Override
    public long scanIntervalMillis() {
        return Duration.ofMinutes(10).toMillis();
    }
}
