package dev.fenceline.aws.store;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.Backoff;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;

/** Rows as items, with one DynamoDB table for each of the service's. */
final class DynamoRowStore implements RowStore {
    private static final String PARTITION = "pk";
    private static final String SORT = "sk";

    private final Stack stack;

    DynamoRowStore(Stack stack) {
        this.stack = stack;
    }

    @Override
    public Optional<Row> get(RowKey key) {
        DynamoTable table = table(key.table());
        GetItemResponse response = Calls.orUnavailable(() -> table.client()
                .getItem(request ->
                        request.tableName(table.name()).key(keyOf(key)).consistentRead(true)));
        return response.item().isEmpty() ? Optional.empty() : Optional.of(rowOf(key.table(), response.item()));
    }

    @Override
    public List<Row> getAll(List<RowKey> keys) {
        List<Row> rows = new ArrayList<>();
        List<Map<String, AttributeValue>> unread = Backoff.drain(
                ServiceClock.SYSTEM, keys.stream().map(DynamoRowStore::keyOf).toList(), left -> {
                    Table table = keys.get(0).table();
                    DynamoTable.BatchRead read = table(table).readConsistently(left);
                    read.items().forEach(item -> rows.add(rowOf(table, item)));
                    return read.unreadKeys();
                });
        if (!unread.isEmpty()) {
            throw new StoreUnavailableException("DynamoDB left " + unread.size() + " rows unread.");
        }
        return rows;
    }

    @Override
    public List<Row> range(RowRange range, int limit) {
        String after = range.after();
        String before = range.before();
        Map<String, AttributeValue> values = new HashMap<>(Map.of(":partition", fromS(range.partition())));
        String bounds = "";
        int spareRows = 0;
        if (after != null) {
            values.put(":after", fromS(after));
            bounds = " AND " + SORT + " > :after";
        }
        if (before != null) {
            values.put(":before", fromS(before));
            bounds = " AND " + SORT + " < :before";
        }
        if (after != null && before != null) {
            if (Items.UTF8_ORDER.compare(after, before) >= 0) {
                return List.of();
            }
            // The only condition with two bounds includes them, so the first row may have to be dropped.
            bounds = " AND " + SORT + " BETWEEN :after AND :before";
            spareRows = 1;
        }
        QueryRequest.Builder query = QueryRequest.builder()
                .keyConditionExpression(PARTITION + " = :partition" + bounds)
                .expressionAttributeValues(values)
                .scanIndexForward(!range.descending())
                .consistentRead(true);
        return table(range.table()).query(query, limit + spareRows).stream()
                .map(item -> rowOf(range.table(), item))
                .filter(row ->
                        !row.key().sort().equals(after) && !row.key().sort().equals(before))
                .limit(limit)
                .toList();
    }

    @Override
    public List<List<Row>> ranges(List<RowRange> ranges, int limitEach) {
        return Calls.inParallel(ranges, range -> range(range, limitEach));
    }

    @Override
    public List<Boolean> writeAll(List<RowWrite> writes) {
        return Calls.inParallel(writes, this::apply);
    }

    private boolean apply(RowWrite write) {
        DynamoTable table = table(write.key().table());
        Condition condition = Condition.of(write.condition(), write.version());
        Row row = write.row();
        if (row == null) {
            return table.delete(keyOf(write.key()), condition);
        }
        return table.put(itemOf(row), condition);
    }

    static Map<String, AttributeValue> itemOf(Row row) {
        Map<String, AttributeValue> item = Items.of(row.version(), row.value(), row.evictAtMillis());
        item.putAll(keyOf(row.key()));
        return item;
    }

    static RowKey keyOf(Table table, Map<String, AttributeValue> item) {
        return new RowKey(table, Items.text(item, PARTITION), Items.text(item, SORT));
    }

    private DynamoTable table(Table table) {
        return new DynamoTable(stack, Resource.of(table));
    }

    private static Map<String, AttributeValue> keyOf(RowKey key) {
        return Map.of(PARTITION, fromS(key.partition()), SORT, fromS(key.sort()));
    }

    private static Row rowOf(Table table, Map<String, AttributeValue> item) {
        return new Row(keyOf(table, item), Items.version(item), Items.value(item), Items.evictAtMillis(item));
    }
}
