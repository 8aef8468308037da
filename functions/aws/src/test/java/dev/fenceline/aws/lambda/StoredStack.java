package dev.fenceline.aws.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.DeliveryQueue;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Puts what an earlier release left into a stack: its items, its objects and one queued message. */
final class StoredStack {
    private StoredStack() {}

    /** Returns the whole fixture. */
    static JsonNode restore(String resource, EmulatedStack stack) throws IOException {
        try (InputStream file = StoredStack.class.getResourceAsStream(resource)) {
            JsonNode fixture = Json.MAPPER.readTree(file);
            store(fixture, stack);
            return fixture;
        }
    }

    private static void store(JsonNode fixture, EmulatedStack stack) {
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

    static byte[] bytesOf(JsonNode base64) {
        return Base64.getDecoder().decode(base64.asText());
    }
}
