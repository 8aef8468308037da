package dev.fenceline.aws.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.formats.value.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;

/** Stands in for a stream's event source mapping, with the template's batch size and filter. */
public final class StreamMapping {
    private static final String START = "TRIM_HORIZON";

    private record Page(List<? extends JsonNode> records, String nextIterator) {}

    private final JsonNode properties;
    private final Map<String, String> iteratorsByShard;
    private final BiFunction<String, String, Page> read;
    private final Map<String, List<JsonNode>> backlogsByShard = new HashMap<>();

    private StreamMapping(
            JsonNode properties, Map<String, String> iteratorsByShard, BiFunction<String, String, Page> read) {
        this.properties = properties;
        this.iteratorsByShard = iteratorsByShard;
        this.read = read;
    }

    public static StreamMapping ofPings(EmulatedStack stack, Clients clients) {
        return ofPings(new Stack(clients, stack::name));
    }

    public static StreamMapping ofPings(Stack stack) {
        KinesisClient kinesis = stack.clients().kinesis();
        String stream = stack.name(Resource.PING_STREAM);
        Map<String, String> iterators = new HashMap<>();
        for (var shard :
                kinesis.listShards(request -> request.streamName(stream)).shards()) {
            var start = kinesis.getShardIterator(request ->
                    request.streamName(stream).shardId(shard.shardId()).shardIteratorType(START));
            iterators.put(shard.shardId(), start.shardIterator());
        }
        return new StreamMapping(Template.function("Evaluate").streamMapping(), iterators, (shard, at) -> {
            var page = kinesis.getRecords(request -> request.shardIterator(at));
            return new Page(
                    page.records().stream()
                            .map(record -> Events.kinesisRecord(
                                    shard,
                                    record.sequenceNumber(),
                                    record.data().asByteArray()))
                            .toList(),
                    page.nextShardIterator());
        });
    }

    public static StreamMapping ofOutboxes(EmulatedStack stack, Clients clients) {
        DynamoDbStreamsClient streams = clients.build(DynamoDbStreamsClient.builder());
        JsonNode properties = Template.function("Dispatch").streamMapping();
        String arn = stack.resolve(properties.get("EventSourceArn"));
        Map<String, String> iterators = new HashMap<>();
        for (var shard : streams.describeStream(request -> request.streamArn(arn))
                .streamDescription()
                .shards()) {
            var start = streams.getShardIterator(
                    request -> request.streamArn(arn).shardId(shard.shardId()).shardIteratorType(START));
            iterators.put(shard.shardId(), start.shardIterator());
        }
        return new StreamMapping(properties, iterators, (shard, at) -> {
            var page = streams.getRecords(request -> request.shardIterator(at));
            return new Page(page.records().stream().map(Events::tableRecord).toList(), page.nextShardIterator());
        });
    }

    /** Gives the function one batch of each shard, and keeps what it reports as failed. Returns whether there was any. */
    public boolean deliver(Function<JsonNode, JsonNode> function) {
        boolean any = false;
        for (String shard : iteratorsByShard.keySet()) {
            List<JsonNode> backlog = fetch(shard);
            List<JsonNode> batch =
                    backlog.subList(0, Math.min(backlog.size(), Template.number(properties.get("BatchSize"))));
            if (!batch.isEmpty()) {
                any = true;
                JsonNode failed = function.apply(Events.batch(batch)).at("/batchItemFailures/0/itemIdentifier");
                int done = failed.isMissingNode()
                        ? batch.size()
                        : batch.stream()
                                .map(StreamMapping::sequenceNumber)
                                .toList()
                                .indexOf(failed.asText());
                batch.subList(0, done).clear();
            }
        }
        return any;
    }

    /** Takes away all records that are waiting, and gives the bytes that each has at a JSON pointer. */
    public List<byte[]> takeBytes(String pointer) {
        return take().stream()
                .map(record ->
                        Base64.getDecoder().decode(record.requiredAt(pointer).asText()))
                .toList();
    }

    public List<String> shards() {
        return List.copyOf(iteratorsByShard.keySet());
    }

    /** Takes away all records that are waiting, for a test to deliver as it likes. */
    public List<JsonNode> take() {
        List<JsonNode> records = new ArrayList<>();
        iteratorsByShard.keySet().forEach(shard -> records.addAll(fetch(shard)));
        backlogsByShard.clear();
        return records;
    }

    private List<JsonNode> fetch(String shard) {
        List<JsonNode> backlog = backlogsByShard.computeIfAbsent(shard, key -> new ArrayList<>());
        Page page;
        do {
            page = read.apply(shard, iteratorsByShard.get(shard));
            iteratorsByShard.put(shard, page.nextIterator);
            page.records.stream().filter(this::passesFilter).forEach(backlog::add);
        } while (!page.records.isEmpty());
        return backlog;
    }

    private boolean passesFilter(JsonNode record) {
        JsonNode filters = properties.at("/FilterCriteria/Filters");
        return filters.isEmpty()
                || filters.valueStream()
                        .map(filter ->
                                Json.parseObject(filter.get("Pattern").asText().getBytes(StandardCharsets.UTF_8)))
                        .anyMatch(pattern -> matches(pattern, record));
    }

    /** Knows only lists of exact values, which is all that the template uses. */
    private static boolean matches(JsonNode pattern, JsonNode value) {
        return pattern.isArray()
                ? pattern.valueStream().anyMatch(value::equals)
                : pattern.propertyStream().allMatch(rule -> matches(rule.getValue(), value.path(rule.getKey())));
    }

    private static String sequenceNumber(JsonNode record) {
        return record.at(record.has("kinesis") ? "/kinesis/sequenceNumber" : "/dynamodb/SequenceNumber")
                .asText();
    }
}
