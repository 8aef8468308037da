package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** The requests that both stores make of a table. */
record DynamoTable(Stack stack, Resource resource) {
    private static final int MAX_KEYS_PER_READ = 100;

    /** The keys left unread are not absent: DynamoDB was throttled, or its answer was full. */
    record BatchRead(List<Map<String, AttributeValue>> items, List<Map<String, AttributeValue>> unreadKeys) {}

    DynamoDbClient client() {
        return stack.clients().dynamo();
    }

    String name() {
        return stack.name(resource);
    }

    BatchRead readConsistently(List<Map<String, AttributeValue>> keys) {
        return read(keys, true);
    }

    BatchRead read(List<Map<String, AttributeValue>> keys, boolean isConsistent) {
        var read = new BatchRead(new ArrayList<>(), new ArrayList<>());
        for (BatchGetItemResponse response :
                Calls.inParallel(Calls.chunks(keys, MAX_KEYS_PER_READ), chunk -> batchGet(chunk, isConsistent))) {
            response.responses().values().forEach(read.items::addAll);
            response.unprocessedKeys().values().forEach(left -> read.unreadKeys.addAll(left.keys()));
        }
        return read;
    }

    /** Goes on past DynamoDB's pages of one megabyte. */
    List<Map<String, AttributeValue>> query(QueryRequest.Builder query, int limit) {
        List<Map<String, AttributeValue>> items = new ArrayList<>();
        while (items.size() < limit) {
            QueryResponse page = queryPage(query.limit(limit - items.size()));
            items.addAll(page.items());
            if (page.lastEvaluatedKey().isEmpty()) {
                break;
            }
            query.exclusiveStartKey(page.lastEvaluatedKey());
        }
        return items;
    }

    QueryResponse queryPage(QueryRequest.Builder query) {
        return Calls.orUnavailable(() -> client().query(query.tableName(name()).build()));
    }

    /** Tells whether the condition held. */
    boolean put(Map<String, AttributeValue> item, Condition condition) {
        return put(item, condition, null).isPresent();
    }

    /** If the condition held, the attributes that the item had before. They cost no read unit. */
    Optional<Map<String, AttributeValue>> replace(Map<String, AttributeValue> item, Condition condition) {
        return put(item, condition, ReturnValue.ALL_OLD).map(PutItemResponse::attributes);
    }

    /** Tells whether the condition held. */
    boolean delete(Map<String, AttributeValue> key, Condition condition) {
        return ifHeld(() -> client().deleteItem(request -> request.tableName(name())
                        .key(key)
                        .conditionExpression(condition.expression())
                        .expressionAttributeValues(condition.values())))
                .isPresent();
    }

    private Optional<PutItemResponse> put(
            Map<String, AttributeValue> item, Condition condition, @Nullable ReturnValue wanted) {
        return ifHeld(() -> client().putItem(request -> request.tableName(name())
                .item(item)
                .conditionExpression(condition.expression())
                .expressionAttributeValues(condition.values())
                .returnValues(wanted)));
    }

    private static <T> Optional<T> ifHeld(Supplier<T> write) {
        return Calls.orUnavailable(() -> {
            try {
                return Optional.of(write.get());
            } catch (ConditionalCheckFailedException e) {
                return Optional.empty();
            }
        });
    }

    private BatchGetItemResponse batchGet(List<Map<String, AttributeValue>> keys, boolean isConsistent) {
        KeysAndAttributes wanted = KeysAndAttributes.builder()
                .keys(keys)
                .consistentRead(isConsistent)
                .build();
        return client().batchGetItem(request -> request.requestItems(Map.of(name(), wanted)));
    }
}
