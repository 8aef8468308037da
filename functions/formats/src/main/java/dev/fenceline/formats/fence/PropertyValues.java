package dev.fenceline.formats.fence;

import static dev.fenceline.formats.fence.FenceRefusal.INVALID_FENCE_PROPERTY;
import static dev.fenceline.formats.fence.FenceRefusal.INVALID_FENCE_RULE;
import static dev.fenceline.formats.fence.FenceRefusal.INVALID_FENCE_TIME;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.EventData;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.ListCells;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Tags;
import dev.fenceline.formats.value.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Brings a property's value to its JSON type. Each also takes text, which is all that a table's cell can hold. */
final class PropertyValues {
    private static final int MAX_TAGS = 1_000;
    private static final int MAX_TIME_CHARACTERS = 80;

    private static final Pattern TIME_WITH_OFFSET =
            Pattern.compile("\\d{4}.*[T ]\\d.*(Z|UTC|[-+]\\d\\d(:?\\d\\d)?)(\\[.*])?");

    /** A smaller number is more likely a date without its dashes, or a spreadsheet's count of days. */
    private static final long FIRST_EPOCH_MILLIS =
            Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    private static final long LAST_MILLIS =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

    private PropertyValues() {}

    static JsonNode number(String name, JsonNode value) {
        double number = Decimals.read(name, value);
        return number == (int) number ? IntNode.valueOf((int) number) : DoubleNode.valueOf(number);
    }

    static JsonNode positiveNumber(String name, JsonNode value) {
        JsonNode number = number(name, value);
        if (number.asDouble() <= 0) {
            throw INVALID_FENCE_RULE.of(name, name + " must be above 0. Leave it out to mean none.");
        }
        return number;
    }

    static JsonNode text(String name, JsonNode value) {
        if (!value.isTextual() && !value.isNumber()) {
            throw INVALID_FENCE_PROPERTY.of(name, name + " must be a string.");
        }
        requireUnicode(name, value.asText());
        return TextNode.valueOf(value.asText());
    }

    static JsonNode word(String name, JsonNode value) {
        return TextNode.valueOf(text(name, value).asText().strip().toLowerCase(Locale.ROOT));
    }

    static JsonNode flag(String name, JsonNode value) {
        return switch (value.asText().strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> BooleanNode.TRUE;
            case "false", "f", "no", "n", "0" -> BooleanNode.FALSE;
            default -> throw INVALID_FENCE_PROPERTY.of(name, name + " must be true or false.");
        };
    }

    static JsonNode ids(String name, JsonNode value) {
        ArrayNode ids = Json.MAPPER.createArrayNode();
        members(name, value).forEach(member -> ids.add(GivenFeature.id(name, member)));
        return ids;
    }

    static JsonNode tags(String name, JsonNode value) {
        ArrayNode given =
                Json.MAPPER.createArrayNode().addAll(members(name, value).toList());
        return Json.MAPPER.valueToTree(Tags.readAll(name, given, MAX_TAGS));
    }

    /** Gives ISO 8601 in UTC. A time with no offset is refused: whoever types one means a local time, of an unknown zone. */
    static JsonNode instant(String name, JsonNode value) {
        String text = value.asText().strip();
        boolean hasOffset = text.length() <= MAX_TIME_CHARACTERS
                && TIME_WITH_OFFSET.matcher(text).matches();
        long millis = hasOffset ? Times.parse(name, text) : Times.epochMillis(Decimals.parse(text));
        if ((!hasOffset && millis < FIRST_EPOCH_MILLIS) || millis > LAST_MILLIS) {
            throw INVALID_FENCE_TIME.of(
                    name,
                    name + " must be an ISO 8601 time with Z or an offset, such as 2024-05-20T09:00:00+02:00, not '"
                            + Problem.excerpt(text) + "'.");
        }
        return TextNode.valueOf(Times.iso(millis));
    }

    static JsonNode object(String name, JsonNode value) {
        JsonNode object = value.isTextual() ? parsed(name, value.asText()) : value;
        if (!object.isObject()) {
            throw INVALID_FENCE_PROPERTY.of(name, name + " must be a JSON object.");
        }
        return object;
    }

    static JsonNode eventData(String name, JsonNode value) {
        JsonNode data = value.isTextual() ? parsed(name, value.asText()) : value;
        EventData.read(name, data, Limits.EVENT_DATA_BYTES);
        requireUnicode(name, data.toString());
        return data;
    }

    /** A lone value counts as a list of one. */
    static Stream<JsonNode> members(String name, JsonNode value) {
        JsonNode list = value.isTextual() ? ListCells.parse(name, value.asText()) : value;
        return list.isArray() ? list.valueStream() : Stream.of(list);
    }

    /** As compact JSON in UTF-8, with an emoji as its four bytes and not as two escapes. */
    static int sizeBytes(JsonNode value) {
        return value.toString().getBytes(UTF_8).length;
    }

    private static JsonNode parsed(String name, String json) {
        // Leaves room for white space, and spares the tree of what cannot fit.
        if (json.length() > 4 * Limits.FENCE_PROPERTY_BYTES) {
            throw FenceRefusal.FENCE_PROPERTIES_TOO_LARGE.of(
                    name, name + " is larger than the limit of 16 KB per fence.");
        }
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    private static void requireUnicode(String name, String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw INVALID_FENCE_PROPERTY.of(name, name + " must not contain broken Unicode.");
        }
    }
}
