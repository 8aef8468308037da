package dev.fenceline.service.api.ingest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.pipeline.ingest.Report;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members of one ping of {@code /locations}, collected as they are read. */
final class PingFields {
    private static final JsonNode ABSENT = MissingNode.getInstance();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final JsonParser parser;
    private JsonNode asset = ABSENT;
    private JsonNode lat = ABSENT;
    private JsonNode latitude = ABSENT;
    private JsonNode lon = ABSENT;
    private JsonNode longitude = ABSENT;
    private JsonNode time = ABSENT;
    private JsonNode timestamp = ABSENT;
    private JsonNode accuracy = ABSENT;
    private JsonNode valid = ABSENT;
    private JsonNode speed = ABSENT;
    private PingExtras extras = PingExtras.NONE;

    /** Set when one field is given two values, such as a lng and another lon. */
    private @Nullable String contradicted;

    PingFields(JsonParser parser) {
        this.parser = parser;
    }

    /** Reads the value that the parser is at. */
    void read(String name) throws IOException {
        switch (name) {
            case "device_id", "asset_id" -> asset = readOnce(name, asset);
            case "lat" -> lat = readOnce(name, lat);
            case "latitude" -> latitude = readOnce(name, latitude);
            case "lng", "lon" -> lon = readOnce(name, lon);
            case "longitude" -> longitude = readOnce(name, longitude);
            case "ts" -> time = readOnce(name, time);
            case "timestamp" -> timestamp = readOnce(name, timestamp);
            case "accuracy" -> accuracy = readOnce(name, accuracy);
            case "valid" -> valid = readOnce(name, valid);
            case "speed_kph" -> speed = readScalar();
            case "event_data" -> readEventData();
            default -> parser.skipChildren();
        }
    }

    boolean looksLikeAPing() {
        return Stream.of(asset, lat, latitude, lon, longitude).anyMatch(field -> !field.isMissingNode());
    }

    Report report() {
        if (contradicted != null) {
            return new Report.Unusable(
                    asset,
                    new Problem(
                            PingProblem.CONFLICTING_FIELDS,
                            contradicted,
                            contradicted + " is given twice, or beside its synonym, with different values."));
        }
        return DeviceFields.unlessMarkedInvalid(
                new Report.Position(
                        asset,
                        Report.firstOf(lat, latitude),
                        Report.firstOf(lon, longitude),
                        Report.firstOf(time, timestamp),
                        accuracy,
                        Report.isAbsent(speed) ? extras : extras.withSpeed(Decimals.of(speed), SpeedUnit.KPH)),
                valid);
    }

    /** A token takes a byte at least, so data with more tokens than its limit is passed over, and never becomes a tree. */
    private void readEventData() throws IOException {
        if (parser.hasToken(JsonToken.VALUE_NULL)) {
            return;
        }
        try (var kept = new TokenBuffer(parser)) {
            int tokens = 0;
            int depth = 0;
            do {
                if (++tokens <= Limits.PING_EVENT_DATA_BYTES) {
                    kept.copyCurrentEvent(parser);
                }
                if (parser.currentToken().isStructStart()) {
                    depth++;
                } else if (parser.currentToken().isStructEnd()) {
                    depth--;
                }
            } while (depth > 0 && parser.nextToken() != null);
            extras = tokens > Limits.PING_EVENT_DATA_BYTES
                    ? PingExtras.NONE.withOversizedEventData()
                    : PingExtras.NONE.withEventData(Json.MAPPER.readValue(kept.asParser(), JsonNode.class));
        }
    }

    private JsonNode readOnce(String name, JsonNode earlier) throws IOException {
        JsonNode value = readScalar();
        if (Report.isAbsent(earlier)) {
            return value;
        }
        if (!Report.isAbsent(value) && !value.asText().equals(earlier.asText())) {
            contradicted = name;
        }
        return earlier;
    }

    /** An empty list stands for any list or object, which these fields do not take. */
    private JsonNode readScalar() throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> NODES.textNode(parser.getText());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? NODES.numberNode(parser.getBigIntegerValue())
                        : NODES.numberNode(parser.getLongValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            case VALUE_NULL -> NODES.nullNode();
            default -> {
                parser.skipChildren();
                yield NODES.arrayNode();
            }
        };
    }
}
