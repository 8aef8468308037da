package dev.fenceline.local.stack;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.aws.store.AssetItemFormat;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.UnreadableDataException;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TrimmedDataAccessException;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.InvalidArgumentException;

/** Reads a failed batch from its stream again, for when Lambda kept only where it lies. */
final class StreamRereader {
    private static final String FROM_SEQUENCE_NUMBER = "AT_SEQUENCE_NUMBER";

    /** A stream may answer with nothing though records follow. */
    private static final int MAX_EMPTY_PAGES = 50;

    /** A Kinesis shard allows five reads a second, and Lambda needs some. */
    private static final long PAUSE_MILLIS = 300;

    /** Both ends are included. */
    record Stretch(String streamArn, String shard, BigInteger start, BigInteger end) {}

    /** @param data null for a change of an asset that has no outbox */
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(String sequenceNumber, byte @Nullable [] data) {}

    private record Page(List<Entry> entries, @Nullable String nextIterator) {}

    private final Stack stack;

    StreamRereader(Stack stack) {
        this.stack = stack;
    }

    /** @throws UnreadableDataException after passing on what is left, if any of the stretch has expired */
    void forEachRecord(Stretch stretch, Consumer<byte[]> action) {
        KinesisClient kinesis = stack.clients().kinesis();
        Supplier<String> start =
                () -> kinesis.getShardIterator(request -> request.streamName(stack.name(Resource.PING_STREAM))
                                .shardId(stretch.shard)
                                .shardIteratorType(FROM_SEQUENCE_NUMBER)
                                .startingSequenceNumber(stretch.start.toString()))
                        .shardIterator();
        walk(stretch, start, action, iterator -> {
            var page = kinesis.getRecords(request -> request.shardIterator(iterator));
            return new Page(
                    page.records().stream()
                            .map(record -> new Entry(
                                    record.sequenceNumber(), record.data().asByteArray()))
                            .toList(),
                    Objects.equals(page.millisBehindLatest(), 0L)
                                    && page.records().isEmpty()
                            ? null
                            : page.nextShardIterator());
        });
    }

    /** @throws UnreadableDataException if the start of the stretch has expired */
    void forEachOutbox(Stretch stretch, Consumer<byte[]> action) {
        try (DynamoDbStreamsClient streams = stack.clients().build(DynamoDbStreamsClient.builder())) {
            Supplier<String> start = () -> streams.getShardIterator(request -> request.streamArn(stretch.streamArn)
                            .shardId(stretch.shard)
                            .shardIteratorType(FROM_SEQUENCE_NUMBER)
                            // DynamoDB's numbers have at least 21 digits.
                            .sequenceNumber(String.format(Locale.ROOT, "%021d", stretch.start)))
                    .shardIterator();
            walk(stretch, start, action, iterator -> {
                var page = streams.getRecords(request -> request.shardIterator(iterator));
                return new Page(
                        page.records().stream()
                                .map(change -> new Entry(
                                        change.dynamodb().sequenceNumber(),
                                        outboxOf(change.dynamodb().newImage())))
                                .toList(),
                        page.nextShardIterator());
            });
        }
    }

    private static byte @Nullable [] outboxOf(Map<String, AttributeValue> item) {
        AttributeValue outbox = item.get(AssetItemFormat.OUTBOX);
        return outbox == null ? null : AssetItemFormat.unpackOutbox(outbox.b().asByteArray());
    }

    private static void walk(
            Stretch stretch, Supplier<String> start, Consumer<byte[]> action, Function<String, Page> read) {
        // Read whole before any is put back, which may take longer than an iterator lasts.
        NavigableMap<BigInteger, Entry> found = new TreeMap<>();
        String iterator = unlessExpired(start);
        for (int emptyPages = 0; iterator != null && emptyPages < MAX_EMPTY_PAGES; ) {
            String at = iterator;
            Page page = unlessExpired(() -> read.apply(at));
            page.entries.forEach(entry -> found.put(new BigInteger(entry.sequenceNumber), entry));
            if (found.ceilingKey(stretch.end) != null) {
                break;
            }
            emptyPages = page.entries.isEmpty() ? emptyPages + 1 : 0;
            iterator = page.nextIterator;
            ServiceClock.SYSTEM.sleep(PAUSE_MILLIS);
        }
        found.headMap(stretch.end, true).values().stream()
                .map(Entry::data)
                .filter(Objects::nonNull)
                .forEach(action);
        if (!found.containsKey(stretch.start) || !found.containsKey(stretch.end)) {
            throw expired(null);
        }
    }

    private static <T> T unlessExpired(Supplier<T> call) {
        return Calls.orUnavailable(() -> {
            try {
                return call.get();
            } catch (TrimmedDataAccessException
                    | ResourceNotFoundException
                    | InvalidArgumentException
                    | software.amazon.awssdk.services.kinesis.model.ResourceNotFoundException e) {
                throw expired(e);
            }
        });
    }

    private static UnreadableDataException expired(@Nullable Exception cause) {
        String message = "Lambda kept only the batch's place, and the stream no longer holds all of it.";
        return cause == null ? new UnreadableDataException(message) : new UnreadableDataException(message, cause);
    }
}
