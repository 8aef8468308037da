package dev.fenceline.local.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchIllegalStateException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.store.S3BlobStore;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.StreamMapping;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.cli.Run;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code keys create --stack} and {@code redrive --stack}, against the emulator. */
@ExtendWith(OperatorsAws.class)
class StackCommandsTest {
    private final EmulatedStack stack = new EmulatedStack();
    private final Pipeline pipeline = new Pipeline(stack, function -> new InProcessFunction(stack, function));
    private final BlobStore failedBatches = new S3BlobStore(stack.access(), Resource.FAILED_BATCH_BUCKET);
    private String key;

    @BeforeEach
    void createKey() {
        List<String> printed = Run.of("keys", "create", "--owner", "acme", "--stack", stack.name())
                .lines();
        assertThat(printed).hasSize(1);
        key = printed.get(0);
    }

    @AfterEach
    void close() {
        pipeline.close();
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
        assertThat(eventTypes()).containsExactly("enter", "exit", "enter", "exit", "enter");
        assertThat(failedBatches.list("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Evaluate", "Dispatch"})
    void aRecordThatCrashesItsFunctionIsSetAsideAloneAndComesBackByRedrive(String function) {
        pipeline.call(key, "POST", "/fences", Samples.fence("yard", 0, "")).ok();
        boolean isOutboxes = function.equals("Dispatch");
        StreamMapping mapping = isOutboxes ? pipeline.outboxes : pipeline.pings;
        for (int step = 1; step <= 4; step++) {
            ping(step % 2 == 1 ? 0 : Samples.NOWHERE, step);
            if (isOutboxes) {
                pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
            }
        }
        List<JsonNode> batches = new ArrayList<>();
        Function<JsonNode, JsonNode> crashingOnTheFourth = event -> {
            batches.add(event.get("Records"));
            if (event.get("Records").valueStream().anyMatch(batches.get(0).get(3)::equals)) {
                throw new IllegalStateException("Out of memory");
            }
            return pipeline.function(function).invoke(event);
        };

        for (boolean crashes : List.of(true, false, true, false, true, true)) {
            assertThat(catchIllegalStateException(() -> mapping.deliver(crashingOnTheFourth)) != null)
                    .isEqualTo(crashes);
        }
        assertThat(batches).map(JsonNode::size).containsExactly(4, 2, 2, 1, 1, 1);
        stack.clock().skip(Duration.ofHours(22));
        assertThatIllegalStateException().isThrownBy(() -> mapping.deliver(crashingOnTheFourth));
        assertThat(failedBatches.list("")).isEmpty();

        stack.clock().skip(Duration.ofHours(1));
        mapping.deliver(crashingOnTheFourth);
        pipeline.drain();
        assertThat(eventTypes()).containsExactly("enter", "exit", "enter");

        Run run = Run.of("redrive", "--stack", stack.name());
        pipeline.drain();

        assertThat(run.err()).isEqualToIgnoringNewLines("Put back 1 record.");
        assertThat(eventTypes()).containsExactly("enter", "exit", "enter", "exit");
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

    @Test
    void aPayloadMayBeAnObjectOrAbsent() {
        pipeline.call(key, "POST", "/fences", Samples.fence("yard", 0, "")).ok();
        for (int step = 1; step <= 2; step++) {
            ping(step == 1 ? 0 : Samples.NOWHERE, step).pings.deliver(pipeline.function("Evaluate")::invoke);
        }
        List<JsonNode> outboxes = pipeline.outboxes.take();
        givePlace(
                "table/a",
                "DDBStreamBatchInfo",
                pipeline.outboxes.streamArn(),
                pipeline.outboxes.shards().get(0),
                Events.batch(outboxes).findValuesAsText("SequenceNumber"));
        ObjectNode asObject = Json.MAPPER
                .createObjectNode()
                .set("payload", Events.batch(ping(0, 3).pings.take()));
        failedBatches.put("aws/lambda/stream/b", Json.bytes(asObject));
        givePlaceOfPings(
                "stream/c",
                ping(Samples.NOWHERE, 4).pings.take(),
                ping(0, 5).pings.take());
        // Lies just past the batch, and so must stay where it is.
        ping(Samples.NOWHERE, 6).pings.take();

        Run run = Run.of("redrive", "--stack", stack.name());
        pipeline.drain();

        assertThat(run.err()).isEqualToIgnoringNewLines("Put back 5 records.");
        assertThat(eventTypes()).containsExactly("enter", "exit", "enter", "exit", "enter");
        assertThat(failedBatches.list("")).isEmpty();
    }

    @Test
    void aBatchThatTheStreamHoldsOnlyInPartStaysAndIsNamed() {
        List<JsonNode> held = ping(0, 1).pings.take();
        ObjectNode gone = held.get(0).deepCopy();
        gone.withObject("/kinesis").put("sequenceNumber", "99");
        givePlaceOfPings("stream/old", held, List.of(gone));

        Run.of("redrive", "--stack", stack.name())
                .assertFailed(1, "stream/old", "no longer holds", "Put back 1 record");

        assertThat(failedBatches.list("")).hasSize(1);
    }

    private void givePlaceOfPings(String name, List<JsonNode> first, List<JsonNode> last) {
        givePlace(
                name,
                "KinesisBatchInfo",
                "unused",
                first.get(0).get("eventID").asText().replaceAll(":.*", ""),
                Events.batch(List.of(first.get(0), last.get(0))).findValuesAsText("sequenceNumber"));
    }

    private void givePlace(String name, String member, String streamArn, String shard, List<String> sequenceNumbers) {
        ObjectNode document = Json.MAPPER.createObjectNode();
        document.putObject(member)
                .put("streamArn", streamArn)
                .put("shardId", shard)
                .put("startSequenceNumber", sequenceNumbers.get(0))
                .put("endSequenceNumber", sequenceNumbers.get(sequenceNumbers.size() - 1));
        failedBatches.put("aws/lambda/" + name, Json.bytes(document));
    }

    private List<String> eventTypes() {
        return pipeline.call(key, "GET", "/events", "").ok().findValuesAsText("event_type");
    }

    private Pipeline ping(int plot, int step) {
        String ping = Samples.ping("bus", plot, 1_700_000_000_000L + step * 600_000L);
        pipeline.call(key, "POST", "/locations", Samples.updates(ping)).ok();
        return pipeline;
    }

    private void giveUp(String name, List<JsonNode> records) {
        failedBatches.put("aws/lambda/" + name, Json.bytes(Events.failedBatch(Events.batch(records))));
    }
}
