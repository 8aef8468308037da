package dev.fenceline.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An item's size as DynamoDB bills it. */
public final class ItemSize {
    private ItemSize() {}

    public static int bytesOf(Map<String, AttributeValue> item) {
        return item.entrySet().stream()
                .mapToInt(attribute -> attribute.getKey().length() + bytesOf(attribute.getValue()))
                .sum();
    }

    private static int bytesOf(AttributeValue value) {
        return switch (value.type()) {
            case B -> value.b().asByteArrayUnsafe().length;
            case N -> (value.n().length() + 1) / 2 + 1;
            default -> value.s().getBytes(UTF_8).length;
        };
    }
}
