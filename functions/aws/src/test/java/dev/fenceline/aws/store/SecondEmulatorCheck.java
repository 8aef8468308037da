package dev.fenceline.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.aws.testing.Checkout;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.aws.testing.ShardReader;
import dev.fenceline.aws.testing.Template;
import dev.fenceline.service.contract.AssetStoreContract;
import dev.fenceline.service.contract.RecordStreamContract;
import dev.fenceline.service.contract.RowStoreContract;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.kinesis.KinesisClient;

/**
 * The contracts of the DynamoDB and Kinesis adapters on dynalite and kinesalite, which share no code with moto. It
 * needs npm, so it runs only when named: {@code -Dtest=SecondEmulatorCheck*}.
 */
class SecondEmulatorCheck {
    private static Process emulators;
    private static Stack dynalite;
    private static Stack kinesalite;

    @BeforeAll
    static void start() throws IOException {
        emulators = new ProcessBuilder(Checkout.file("infra/emulator/lite").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        BufferedReader ports = emulators.inputReader(UTF_8);
        dynalite = stackAt(ports.readLine());
        kinesalite = stackAt(ports.readLine());
        Template.resources("AWS::DynamoDB::Table").forEach(SecondEmulatorCheck::createTable);
        KinesisClient kinesis = kinesalite.clients().kinesis();
        String stream = kinesalite.name(Resource.PING_STREAM);
        kinesis.createStream(request -> request.streamName(stream).shardCount(4));
        kinesis.waiter().waitUntilStreamExists(request -> request.streamName(stream));
    }

    @AfterAll
    static void stop() {
        emulators.destroy();
    }

    private static Stack stackAt(String port) {
        return new Stack(
                new Emulator(URI.create("http://127.0.0.1:" + Integer.parseInt(port))).clients(), Resource::output);
    }

    private static void createTable(String name, JsonNode table) {
        List<GlobalSecondaryIndex> indexes = table.path("GlobalSecondaryIndexes")
                .valueStream()
                .map(index -> GlobalSecondaryIndex.builder()
                        .indexName(index.get("IndexName").asText())
                        .keySchema(keySchema(index))
                        .projection(projection -> projection.projectionType(
                                index.at("/Projection/ProjectionType").asText()))
                        .build())
                .toList();
        dynalite.clients()
                .dynamo()
                .createTable(request -> request.tableName(name)
                        .billingMode(table.get("BillingMode").asText())
                        .attributeDefinitions(table.get("AttributeDefinitions")
                                .valueStream()
                                .map(attribute -> AttributeDefinition.builder()
                                        .attributeName(
                                                attribute.get("AttributeName").asText())
                                        .attributeType(
                                                attribute.get("AttributeType").asText())
                                        .build())
                                .toList())
                        .keySchema(keySchema(table))
                        .globalSecondaryIndexes(indexes.isEmpty() ? null : indexes));
    }

    private static List<KeySchemaElement> keySchema(JsonNode tableOrIndex) {
        return tableOrIndex
                .get("KeySchema")
                .valueStream()
                .map(key -> KeySchemaElement.builder()
                        .attributeName(key.get("AttributeName").asText())
                        .keyType(key.get("KeyType").asText())
                        .build())
                .toList();
    }

    @Nested
    class Rows extends RowStoreContract {
        @Override
        protected RowStore rows() {
            return new DynamoRowStore(dynalite);
        }
    }

    @Nested
    class Assets extends AssetStoreContract {
        @Override
        protected AssetStore assets() {
            return new DynamoAssetStore(dynalite, new RecordingTelemetry(), ServiceClock.SYSTEM);
        }

        @Override
        protected List<byte[]> consumeOutboxes() {
            throw new UnsupportedOperationException();
        }

        @Test
        @Disabled("dynalite has no streams")
        @Override
        public void outboxesArriveInOrderAndOnlyWithTheirWrites() {
            super.outboxesArriveInOrderAndOnlyWithTheirWrites();
        }
    }

    @Nested
    class Records extends RecordStreamContract {
        private final List<ShardReader> shards =
                ShardReader.ofKinesis(kinesalite.clients(), kinesalite.name(Resource.PING_STREAM));

        @Override
        protected RecordStream stream() {
            return new KinesisRecordStream(kinesalite, new RecordingTelemetry());
        }

        @Override
        protected List<byte[]> consume() {
            return shards.stream()
                    .flatMap(shard -> shard.readNew().stream())
                    .map(record -> Events.bytesAt(record, "/kinesis/data"))
                    .toList();
        }
    }
}
