package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.ThrottledException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Fills the tables of a stack that nothing else writes to. Items keep their versions, and replace what is there. */
public final class BulkLoader {
    private static final int MAX_ITEMS_PER_WRITE = 25;

    /** A new table takes 4,000 writes a second and a partition 1,000, so throttles are expected. This is about two minutes. */
    private static final int MAX_TRIES_IN_VAIN = 60;

    private static final long FIRST_WAIT_MILLIS = 100;
    private static final long MAX_WAIT_MILLIS = 2_000;

    private final Stack stack;
    private final DynamoAssetStore assets;
    private final ServiceClock clock;

    public BulkLoader(Stack stack, Telemetry telemetry, ServiceClock clock) {
        this.stack = stack;
        this.assets = new DynamoAssetStore(stack, telemetry, clock);
        this.clock = clock;
    }

    public boolean hasAsset(Predicate<AssetKey> isWanted) {
        return hasItem(Resource.ASSETS_TABLE, item -> isWanted.test(AssetItemFormat.decodeKey(item)));
    }

    public boolean hasRow(Table table, Predicate<RowKey> isWanted) {
        return hasItem(Resource.of(table), item -> isWanted.test(DynamoRowStore.keyOf(table, item)));
    }

    public void putRows(Table table, List<Row> rows) {
        putAll(Resource.of(table), rows.stream().map(DynamoRowStore::itemOf).toList());
    }

    /** With no outbox, so that nothing is dispatched. */
    public void putAssets(List<AssetStore.Item> items) {
        putAll(
                Resource.ASSETS_TABLE,
                Calls.inParallel(
                        items,
                        item -> assets.fit(new AssetStore.Write(item, null)).orElseThrow()));
    }

    /** Reads no further than the first that is wanted. */
    private boolean hasItem(Resource table, Predicate<Map<String, AttributeValue>> isWanted) {
        return Calls.orUnavailable(() -> stack
                .clients()
                .dynamo()
                .scanPaginator(request -> request.tableName(stack.name(table)).consistentRead(true))
                .items()
                .stream()
                .anyMatch(isWanted));
    }

    private void putAll(Resource table, List<Map<String, AttributeValue>> items) {
        List<WriteRequest> left = items.stream()
                .map(item ->
                        WriteRequest.builder().putRequest(put -> put.item(item)).build())
                .toList();
        for (int triesInVain = 0; !left.isEmpty(); ) {
            int before = left.size();
            left = Calls.inParallel(Calls.chunks(left, MAX_ITEMS_PER_WRITE), batch -> tryToPut(table, batch)).stream()
                    .flatMap(List::stream)
                    .toList();
            triesInVain = left.size() < before ? 0 : triesInVain + 1;
            if (triesInVain == MAX_TRIES_IN_VAIN) {
                throw new StoreUnavailableException("DynamoDB keeps throttling writes to " + stack.name(table) + ".");
            }
            if (!left.isEmpty()) {
                clock.sleep(Math.min(FIRST_WAIT_MILLIS * (1 + triesInVain * triesInVain), MAX_WAIT_MILLIS));
            }
        }
    }

    /** Returns those that were throttled. */
    private List<WriteRequest> tryToPut(Resource table, List<WriteRequest> batch) {
        String name = stack.name(table);
        try {
            return Calls.orUnavailable(() -> stack.clients()
                            .dynamo()
                            .batchWriteItem(request -> request.requestItems(Map.of(name, batch))))
                    .unprocessedItems()
                    .getOrDefault(name, List.of());
        } catch (ThrottledException e) {
            return batch;
        }
    }
}
