package dev.fenceline.formats.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** A user's own JSON object, which events carry unread. No message quotes it. */
public final class EventData {
    private static final int MAX_TEXT_CHARACTERS = 64 * 1024;

    private EventData() {}

    /** The object as compact JSON, which is what {@code maxBytes} limits. */
    public static String read(String field, JsonNode value, int maxBytes) {
        if (!value.isObject()) {
            throw notAnObject(field);
        }
        String json = value.toString();
        if (!UTF_8.newEncoder().canEncode(json)) {
            throw new Problem(ValueProblem.INVALID_EVENT_DATA, field, field + " must not contain broken Unicode.");
        }
        int bytes = json.getBytes(UTF_8).length;
        if (bytes > maxBytes) {
            throw new Problem(
                    ValueProblem.EVENT_DATA_TOO_LARGE,
                    field,
                    field + " takes " + bytes + " bytes as JSON, and the limit is " + maxBytes + ".");
        }
        return json;
    }

    /** As {@link #read}, from JSON in a table's cell or a query. */
    public static String parse(String field, String json, int maxBytes) {
        return read(field, parseTree(field, json), maxBytes);
    }

    /** What {@link #read} takes, from JSON as text. */
    public static JsonNode parseTree(String field, String json) {
        // Its tree would take many times its size. No object that fits a limit needs so much white space.
        if (json.length() > MAX_TEXT_CHARACTERS) {
            throw new Problem(ValueProblem.EVENT_DATA_TOO_LARGE, field, field + " is far larger than its limit.");
        }
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw notAnObject(field);
        }
    }

    private static Problem notAnObject(String field) {
        return new Problem(ValueProblem.INVALID_EVENT_DATA, field, field + " must be a JSON object.");
    }
}
