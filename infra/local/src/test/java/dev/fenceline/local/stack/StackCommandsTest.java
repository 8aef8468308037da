package dev.fenceline.local.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.store.S3BlobStore;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.cli.Run;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.ParkedKind;
import dev.fenceline.service.testing.Samples;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code keys create --stack} and {@code redrive --stack}, against the emulator. */
class StackCommandsTest {
    private final EmulatedStack stack = new EmulatedStack();
    private final Pipeline pipeline = new Pipeline(stack, function -> new InProcessFunction(stack, function));
    private final BlobStore failedBatches = new S3BlobStore(stack.access(), Resource.FAILED_BATCH_BUCKET);
    private final Map<String, String> sdkSettings = Map.of(
            "aws.endpointUrl", stack.emulator().endpoint().toString(),
            "aws.region", "us-east-1",
            "aws.accessKeyId", "testing",
            "aws.secretAccessKey", "testing");
    private String key;

    @BeforeEach
    void createKey() {
        sdkSettings.forEach(System::setProperty);
        List<String> printed = Run.of("keys", "create", "--owner", "acme", "--stack", stack.name())
                .lines();
        assertThat(printed).hasSize(1);
        key = printed.get(0);
    }

    @AfterEach
    void close() {
        pipeline.close();
        sdkSettings.keySet().forEach(System::clearProperty);
    }

    @Test
    void theFirstKeyIsItsOwnersAdminKey() {
        JsonNode saved = pipeline.call(key, "POST", "/fences", Samples.fence("yard", 0, ""))
                .ok();

        assertThat(saved.findValuesAsText("owner_id")).containsExactly("acme");
    }

    @Test
    void anUnknownStackIsNamed() {
        Run.of("redrive", "--stack", "no-such-stack").assertFailed(2, "no-such-stack", "us-east-1");
    }

    @Test
    void redrivePutsBackFailedBatchesOfBothStreamsAndParkedRecords() {
        pipeline.call(key, "POST", "/fences", Samples.fence("yard", 0, "")).ok();
        ping(0, 1);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        giveUp("table/shard-1/2026/01/01/2026-01-01T10.00.00-a", pipeline.outboxes.take());
        // Neither the random suffixes nor the shards' names sort in the stream's order.
        giveUp(
                "stream/shard-9/2026/01/01/2026-01-01T11.00.00-b",
                ping(Samples.NOWHERE, 2).pings.take());
        giveUp(
                "stream/shard-9/2026/01/01/2026-01-01T11.00.00-a",
                ping(0, 3).pings.take());
        giveUp(
                "stream/shard-10/2026/01/01/2026-01-01T12.00.00-a",
                ping(Samples.NOWHERE, 4).pings.take());
        String parked = ping(0, 5).pings.take().get(0).at("/kinesis/data").asText();
        stack.backend()
                .blobs()
                .put(
                        ParkedKind.STREAM_RECORD.prefix() + "1",
                        Base64.getDecoder().decode(parked));

        Run run = Run.of("redrive", "--stack", stack.name());
        pipeline.drain();

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.err()).contains("5 records");
        assertThat(pipeline.call(key, "GET", "/events", "").ok().findValuesAsText("event_type"))
                .containsExactly("enter", "exit", "enter", "exit", "enter");
        assertThat(failedBatches.list("")).isEmpty();
    }

    @Test
    void whatCannotBeReadStaysAndHoldsBackNothing() {
        failedBatches.put("aws/lambda/stream/empty", "{}".getBytes(UTF_8));
        JsonNode good = ping(0, 1).pings.take().get(0);
        giveUp("stream/mixed", List.of(Events.kinesisRecord("shard", "1", new byte[] {9}), good));

        Run run = Run.of("redrive", "--stack", stack.name());

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("stream/empty: It holds no batch", "stream/mixed", "Put back 1 record");
        assertThat(failedBatches.list("")).hasSize(2);
        assertThat(pipeline.pings.take()).hasSize(1);
    }

    private Pipeline ping(int plot, int minute) {
        String ping = Samples.ping("bus", plot, 1_700_000_000_000L + minute * 60_000L);
        pipeline.call(key, "POST", "/locations", Samples.updates(ping)).ok();
        return pipeline;
    }

    private void giveUp(String name, List<JsonNode> records) {
        failedBatches.put("aws/lambda/" + name, Json.bytes(Events.failedBatch(Events.batch(records))));
    }
}
