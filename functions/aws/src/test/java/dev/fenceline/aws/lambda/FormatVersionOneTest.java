package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.testing.Events;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A stack as format version 1 left it: a bus has entered a yard, that webhook is queued, and the ping with which it
 * leaves is in the stream. Every release must carry on from there, so never regenerate the file.
 */
class FormatVersionOneTest extends FlowFixture {
    @Test
    void carriesOnFromVersionOne() throws IOException {
        JsonNode fixture = StoredStack.restore("/format-version-1.json", stack);
        key = fixture.get("key").asText();
        call(
                "PATCH",
                "/subscriptions/" + fixture.get("subscription_id").asText(),
                "{'callback_url':'" + subscriber.url() + "'}");

        assertThat(items("/fences").findValuesAsText("name")).containsExactly("North yard");
        assertThat(items("/assets").findValuesAsText("fence_id")).containsExactly("yard");
        assertThat(items("/fences/yard/assets").findValuesAsText("asset_id")).containsExactly("bus");
        assertThat(items("/events").findValuesAsText("event_type")).containsExactly("enter");
        pipeline.deliveries.deliver(pipeline.function("Send")::invoke);
        assertThat(received()).containsExactly("enter bus yard");

        // Storing the asset's item has also put its outbox on the stream, as a repeat.
        pipeline.function("Evaluate").invoke(Events.batch(List.of(fixture.get("kinesis_record"))));
        assertThat(awaitWebhooks(2)).containsExactly("enter bus yard", "exit bus yard");
        assertThat(stack.backend().blobs().list("parked/")).isEmpty();
    }
}
