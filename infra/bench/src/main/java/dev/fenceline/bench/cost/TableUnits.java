package dev.fenceline.bench.cost;

import static dev.fenceline.aws.testing.ItemSize.bytesOf;

import dev.fenceline.aws.testing.ItemSize;
import dev.fenceline.service.port.ServiceClock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/** Bills DynamoDB calls by AWS's rules. The emulator's own figures for consumed capacity are constants. */
final class TableUnits {
    private static final double WRITE_UNIT_BYTES = 1024;
    private static final double READ_UNIT_BYTES = 4096;
    private static final int STORAGE_OVERHEAD_BYTES = 100;
    private static final double SECONDS_PER_MONTH = 730 * 3600;

    private final ServiceClock clock;

    /** A write is billed by the larger of an item's two states, and by what it changes in the indexes. */
    private final Map<List<?>, Map<String, AttributeValue>> stored = new HashMap<>();

    TableUnits(ServiceClock clock) {
        this.clock = clock;
    }

    void charge(Bill bill, SdkRequest request, @Nullable SdkResponse response) {
        if (request instanceof PutItemRequest put) {
            write(bill, keyOf(put.tableName(), put.item()), put.item());
        } else if (request instanceof DeleteItemRequest delete) {
            write(bill, keyOf(delete.tableName(), delete.key()), Map.of());
        } else if (request instanceof GetItemRequest get && response instanceof GetItemResponse got) {
            read(bill, units(bytesOf(got.item()), READ_UNIT_BYTES), get.consistentRead());
        } else if (request instanceof BatchGetItemRequest asked && response instanceof BatchGetItemResponse got) {
            asked.requestItems().forEach((table, wanted) -> {
                var found = got.responses().getOrDefault(table, List.of());
                found.forEach(item -> read(bill, units(bytesOf(item), READ_UNIT_BYTES), wanted.consistentRead()));
                read(bill, wanted.keys().size() - found.size(), wanted.consistentRead());
            });
        } else if (request instanceof QueryRequest query && response instanceof QueryResponse got) {
            double units =
                    units(got.items().stream().mapToInt(ItemSize::bytesOf).sum(), READ_UNIT_BYTES);
            read(bill, units, query.consistentRead());
        } else {
            throw new IllegalStateException(
                    "No rule bills " + request.getClass().getSimpleName());
        }
    }

    private static void read(Bill bill, double units, @Nullable Boolean isConsistent) {
        bill.add(Price.TABLE_READ_UNIT, Boolean.TRUE.equals(isConsistent) ? units : units / 2);
    }

    private void write(Bill bill, List<?> key, Map<String, AttributeValue> after) {
        Map<String, AttributeValue> before = Objects.requireNonNullElse(stored.put(key, after), Map.of());
        bill.add(Price.TABLE_WRITE_UNIT, units(Math.max(bytesOf(before), bytesOf(after)), WRITE_UNIT_BYTES));
        for (String indexKey : List.of("ownerShard", "wakeAt")) {
            if (!Objects.equals(before.get(indexKey), after.get(indexKey))) {
                bill.add(Price.TABLE_WRITE_UNIT, before.containsKey(indexKey) && after.containsKey(indexKey) ? 2 : 1);
            }
        }
        // A row is charged when it gets its time to live, for all the time that it will be kept.
        if (!before.containsKey("expires") && after.containsKey("expires")) {
            double keptSeconds = Long.parseLong(after.get("expires").n()) - clock.nowMillis() / 1000.0;
            double byteMonths = (bytesOf(after) + STORAGE_OVERHEAD_BYTES) * keptSeconds / SECONDS_PER_MONTH;
            bill.addBytes(Price.TABLE_GB_MONTH, byteMonths);
            bill.addBytes(Price.BACKUP_GB_MONTH, byteMonths);
        }
    }

    private static List<?> keyOf(String table, Map<String, AttributeValue> item) {
        return Arrays.asList(table, item.get("pk"), item.get("sk"));
    }

    private static double units(int bytes, double unitBytes) {
        return Math.max(1, Math.ceil(bytes / unitBytes));
    }
}
