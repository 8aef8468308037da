package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.DeliveryQueue;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A stack as format version 1 left it: a bus has entered a yard, that webhook is queued, and the ping with which it
 * leaves is in the stream. Every release must carry on from there, so never regenerate the file.
 */
class FormatVersionOneTest extends FlowFixture {
    @Test
    void carriesOnFromVersionOne() throws IOException {
        JsonNode fixture;
        try (InputStream file = getClass().getResourceAsStream("/format-version-1.json")) {
            fixture = Json.MAPPER.readTree(file);
        }
        store(fixture);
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

    private void store(JsonNode fixture) {
        DynamoDbClient dynamo = stack.emulator().clients().dynamo();
        fixture.get("tables")
                .forEachEntry((table, items) -> items.forEach(item -> dynamo.putItem(request ->
                        request.tableName(stack.name(Resource.valueOf(table))).item(attributesOf(item)))));
        Backend backend = stack.backend();
        fixture.get("objects").forEachEntry((name, content) -> backend.blobs().put(name, bytesOf(content)));
        String body = fixture.get("queue_message").asText();
        backend.queue().enqueue(List.of(new DeliveryQueue.Message("lane", "group", "first", body)));
    }

    private static Map<String, AttributeValue> attributesOf(JsonNode item) {
        Map<String, AttributeValue> attributes = new HashMap<>();
        item.forEachEntry((name, value) -> attributes.put(
                name,
                AttributeValue.builder()
                        .s(value.path("S").textValue())
                        .n(value.path("N").textValue())
                        .b(value.has("B") ? SdkBytes.fromByteArray(bytesOf(value.get("B"))) : null)
                        .build()));
        return attributes;
    }

    private static byte[] bytesOf(JsonNode base64) {
        return Base64.getDecoder().decode(base64.asText());
    }
}
