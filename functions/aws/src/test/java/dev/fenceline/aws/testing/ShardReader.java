package dev.fenceline.aws.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Clients;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;

/** Reads one shard of a Kinesis stream or of a table's stream from its start, as the records that Lambda would give. */
public final class ShardReader {
    private static final String START = "TRIM_HORIZON";

    private record Page(List<? extends JsonNode> records, String nextIterator) {}

    private final String shard;
    private final Function<String, Page> read;
    private String iterator;

    private ShardReader(String shard, String iterator, Function<String, Page> read) {
        this.shard = shard;
        this.iterator = iterator;
        this.read = read;
    }

    public static List<ShardReader> ofKinesis(Clients clients, String stream) {
        KinesisClient kinesis = clients.kinesis();
        List<ShardReader> readers = new ArrayList<>();
        for (var shard :
                kinesis.listShards(request -> request.streamName(stream)).shards()) {
            String id = shard.shardId();
            var start = kinesis.getShardIterator(
                    request -> request.streamName(stream).shardId(id).shardIteratorType(START));
            readers.add(new ShardReader(id, start.shardIterator(), at -> {
                var page = kinesis.getRecords(request -> request.shardIterator(at));
                return new Page(
                        page.records().stream()
                                .map(record -> Events.kinesisRecord(
                                        id,
                                        record.sequenceNumber(),
                                        record.data().asByteArray()))
                                .toList(),
                        page.nextShardIterator());
            }));
        }
        return readers;
    }

    static List<ShardReader> ofTable(Clients clients, String streamArn) {
        DynamoDbStreamsClient streams = clients.build(DynamoDbStreamsClient.builder());
        List<ShardReader> readers = new ArrayList<>();
        for (var shard : streams.describeStream(request -> request.streamArn(streamArn))
                .streamDescription()
                .shards()) {
            var start = streams.getShardIterator(request ->
                    request.streamArn(streamArn).shardId(shard.shardId()).shardIteratorType(START));
            readers.add(new ShardReader(shard.shardId(), start.shardIterator(), at -> {
                var page = streams.getRecords(request -> request.shardIterator(at));
                return new Page(page.records().stream().map(Events::tableRecord).toList(), page.nextShardIterator());
            }));
        }
        return readers;
    }

    String shard() {
        return shard;
    }

    /** The records that have arrived since the last call. */
    public List<JsonNode> readNew() {
        List<JsonNode> records = new ArrayList<>();
        Page page;
        do {
            page = read.apply(iterator);
            iterator = page.nextIterator;
            records.addAll(page.records);
        } while (!page.records.isEmpty());
        return records;
    }
}
