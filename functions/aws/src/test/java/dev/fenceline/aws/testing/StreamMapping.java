package dev.fenceline.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.formats.value.Json;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * A stream's mapping. A batch that fails holds up its shard: it is tried again, in halves if the function crashed,
 * until its records are too old and go to the on-failure bucket. A record's age counts from the poll that found it, on
 * the stack's clock.
 */
public final class StreamMapping extends Mapping {
    private record Waiting(JsonNode record, long sinceMillis) {}

    private final EmulatedStack stack;
    private final Clients clients;
    private final String streamArn;
    private final String id = UUID.randomUUID().toString();
    private final List<Shard> shards;

    StreamMapping(EmulatedStack stack, Clients clients, JsonNode properties) {
        super(properties);
        this.stack = stack;
        this.clients = clients;
        streamArn = stack.resolve(properties.get("EventSourceArn"));
        List<ShardReader> readers = streamArn.contains(":kinesis:")
                ? ShardReader.ofKinesis(clients, streamArn.substring(streamArn.indexOf('/') + 1))
                : ShardReader.ofTable(clients, streamArn);
        shards = readers.stream().map(Shard::new).toList();
    }

    public static StreamMapping ofPings(EmulatedStack stack, Clients clients) {
        return new StreamMapping(stack, clients, stack.deployment().mappingOf(Resource.PING_STREAM.output()));
    }

    public static StreamMapping ofOutboxes(EmulatedStack stack, Clients clients) {
        return new StreamMapping(stack, clients, stack.deployment().mappingOf(Resource.ASSETS_TABLE.output()));
    }

    /** Gives the function one batch of each shard. A crash is thrown on, so that no test overlooks it, once all have had their turn. */
    @Override
    public boolean deliver(Function<JsonNode, JsonNode> function) {
        boolean any = false;
        RuntimeException crash = null;
        for (Shard shard : shards) {
            try {
                any |= shard.deliver(function);
            } catch (RuntimeException e) {
                crash = e;
            }
        }
        if (crash != null) {
            throw crash;
        }
        return any;
    }

    /** Takes away all records that are waiting, for a test to deliver as it likes. */
    public List<JsonNode> take() {
        return shards.stream().flatMap(shard -> shard.take().stream()).toList();
    }

    /** Takes away all records that are waiting, and gives the bytes that each has at a JSON pointer. */
    public List<byte[]> takeBytes(String pointer) {
        return take().stream().map(record -> Events.bytesAt(record, pointer)).toList();
    }

    public String streamArn() {
        return streamArn;
    }

    public List<String> shards() {
        return shards.stream().map(shard -> shard.reader.shard()).toList();
    }

    private final class Shard {
        private final ShardReader reader;
        private final Deque<List<Waiting>> retries = new ArrayDeque<>();
        private final Deque<Waiting> backlog = new ArrayDeque<>();

        Shard(ShardReader reader) {
            this.reader = reader;
        }

        boolean deliver(Function<JsonNode, JsonNode> function) {
            List<Waiting> batch = nextBatch();
            if (batch.isEmpty()) {
                return false;
            }
            int expired = (int) batch.stream().takeWhile(this::isTooOld).count();
            if (expired > 0) {
                giveUp(recordsOf(batch.subList(0, expired)));
                retryFirst(batch.subList(expired, batch.size()));
                return true;
            }
            try {
                int done = countDone(batch, function.apply(Events.batch(recordsOf(batch))));
                retryFirst(batch.subList(done, batch.size()));
                return true;
            } catch (RuntimeException crash) {
                int half = properties.path("BisectBatchOnFunctionError").asBoolean() ? batch.size() / 2 : 0;
                retryFirst(batch.subList(half, batch.size()));
                retryFirst(batch.subList(0, half));
                throw crash;
            }
        }

        List<JsonNode> take() {
            fetch();
            List<Waiting> all = new ArrayList<>();
            retries.forEach(all::addAll);
            all.addAll(backlog);
            retries.clear();
            backlog.clear();
            return recordsOf(all);
        }

        private List<Waiting> nextBatch() {
            fetch();
            if (!retries.isEmpty()) {
                return retries.pop();
            }
            List<Waiting> batch = new ArrayList<>();
            while (batch.size() < batchSize() && !backlog.isEmpty()) {
                batch.add(backlog.remove());
            }
            return batch;
        }

        private void fetch() {
            long nowMillis = stack.clock().nowMillis();
            reader.readNew().stream()
                    .filter(StreamMapping.this::passesFilter)
                    .forEach(record -> backlog.add(new Waiting(record, nowMillis)));
        }

        private void retryFirst(List<Waiting> batch) {
            if (!batch.isEmpty()) {
                retries.push(batch);
            }
        }

        private boolean isTooOld(Waiting waiting) {
            long maxAgeMillis = properties.required("MaximumRecordAgeInSeconds").asLong() * 1000;
            return stack.clock().nowMillis() - waiting.sinceMillis > maxAgeMillis;
        }

        private void giveUp(List<JsonNode> records) {
            String bucketArn = stack.resolve(properties.requiredAt("/DestinationConfig/OnFailure/Destination"));
            String time =
                    Instant.ofEpochSecond(stack.clock().nowMillis() / 1000).toString();
            String day = time.substring(0, time.indexOf('T')).replace('-', '/');
            String name = time.replace(':', '.').replace("Z", "-" + UUID.randomUUID());
            String key = String.join("/", "aws/lambda", id, reader.shard(), day, name);
            clients.s3()
                    .putObject(
                            request -> request.bucket(CallLog.afterAccount(bucketArn))
                                    .key(key),
                            RequestBody.fromBytes(Json.bytes(Events.failedBatch(Events.batch(records)))));
        }
    }

    /** Lambda goes on from the earliest record that is reported. To report one that is not in the batch fails it all. */
    private int countDone(List<Waiting> batch, JsonNode response) {
        List<String> sequenceNumbers =
                recordsOf(batch).stream().map(StreamMapping::sequenceNumber).toList();
        int done = failuresIn(response).stream()
                .mapToInt(sequenceNumbers::indexOf)
                .min()
                .orElse(batch.size());
        if (done < 0) {
            throw new IllegalStateException("The response names a record that is not in the batch: " + response);
        }
        return done;
    }

    private boolean passesFilter(JsonNode record) {
        JsonNode filters = properties.at("/FilterCriteria/Filters");
        return filters.isEmpty()
                || filters.valueStream()
                        .map(filter ->
                                Json.parseObject(filter.get("Pattern").asText().getBytes(UTF_8)))
                        .anyMatch(pattern -> matches(pattern, record));
    }

    /** Knows only lists of exact values, which is all that the template uses. */
    private static boolean matches(JsonNode pattern, JsonNode value) {
        return pattern.isArray()
                ? pattern.valueStream().anyMatch(value::equals)
                : pattern.propertyStream().allMatch(rule -> matches(rule.getValue(), value.path(rule.getKey())));
    }

    private static List<JsonNode> recordsOf(List<Waiting> batch) {
        return batch.stream().map(Waiting::record).toList();
    }

    private static String sequenceNumber(JsonNode record) {
        return record.at(record.has("kinesis") ? "/kinesis/sequenceNumber" : "/dynamodb/SequenceNumber")
                .asText();
    }
}
