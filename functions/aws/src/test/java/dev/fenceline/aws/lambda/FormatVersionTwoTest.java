package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.VersionTwoStory;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every release must carry on from the stack that version 2 left, so never regenerate the file. */
class FormatVersionTwoTest extends FlowFixture {
    @Test
    void carriesOnFromVersionTwo() throws IOException {
        // Storing an asset's item also puts its last outbox on the table's stream, for most of them as a repeat.
        JsonNode fixture = StoredStack.restore("/format-version-2.json", stack);
        for (JsonNode stored : fixture.get("stream_records")) {
            byte[] record = StoredStack.bytesOf(stored);
            assertThat(stack.backend().stream()
                            .append(List.of(new RecordStream.Entry(
                                    AssetRecord.fromBytes(record).key(), record))))
                    .isEmpty();
        }
        stack.clock()
                .skip(Duration.ofMillis(
                        VersionTwoStory.UPGRADE_MILLIS - stack.clock().nowMillis()));
        key = fixture.get("key").asText();
        call(
                "PATCH",
                "/subscriptions/" + fixture.get("subscription_id").asText(),
                "{'callback_url':'" + subscriber.url() + "'}");

        pipeline.deliveries.deliver(pipeline.function("Send")::invoke);
        assertThat(received()).containsExactly("enter in-queue yard");

        new VersionTwoStory(new ApiClient(direct.wholeApi(), key), this::pass).check();

        assertThat(received()).containsOnlyOnce("enter in-queue yard", "enter in-outbox yard", "enter in-stream yard");
        assertThat(stack.backend().blobs().list("parked/")).isEmpty();
    }

    private void pass(Duration time) {
        stack.clock().skip(time);
        pipeline.sweep();
        pipeline.drain();
    }
}
