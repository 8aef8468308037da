package dev.fenceline.service.api.ingest;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.pipeline.ingest.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses {@code {"updates": [ping, ...]}} as a stream, so that it builds no tree and stops at the limit. */
final class LocationsBody {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final JsonParser parser;
    private final List<Report> reports = new ArrayList<>();

    /** Set when the ping being read gives one field two values, such as a lng and another lon. */
    private @Nullable String contradicted;

    private LocationsBody(JsonParser parser) {
        this.parser = parser;
    }

    static List<Report> parse(byte[] body) {
        try (JsonParser parser = Json.MAPPER.createParser(body)) {
            parser.enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER.mappedFeature());
            return new LocationsBody(parser).readBody();
        } catch (IOException e) {
            throw Json.refusal(e);
        }
    }

    private List<Report> readBody() throws IOException {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw notAList();
        }
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("updates")) {
                readUpdates();
            } else {
                parser.skipChildren();
            }
        }
        if (parser.nextToken() != null) {
            throw new JsonParseException(parser, "more after the end");
        }
        if (reports.isEmpty()) {
            throw notAList();
        }
        return reports;
    }

    private void readUpdates() throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            PingChecks.requireFewEnough("updates", reports.size() + 1);
            if (parser.isExpectedStartObjectToken()) {
                reports.add(readPing());
            } else {
                parser.skipChildren();
                reports.add(new Report.Unusable(Problem.invalid("updates", "A ping must be a JSON object.")));
            }
        }
    }

    private Report readPing() throws IOException {
        JsonNode absent = MissingNode.getInstance();
        JsonNode asset = absent;
        JsonNode lat = absent;
        JsonNode lon = absent;
        JsonNode time = absent;
        JsonNode timestamp = absent;
        JsonNode accuracy = absent;
        contradicted = null;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            switch (name) {
                case "device_id", "asset_id" -> asset = readOnce(name, asset);
                case "lat" -> lat = readOnce(name, lat);
                case "lng", "lon" -> lon = readOnce(name, lon);
                case "ts" -> time = readOnce(name, time);
                // Ignoring it would silently give a backlog the time of its arrival.
                case "timestamp" -> timestamp = readOnce(name, timestamp);
                case "accuracy" -> accuracy = readOnce(name, accuracy);
                default -> parser.skipChildren();
            }
        }
        if (contradicted != null) {
            return new Report.Unusable(Problem.invalid(
                    contradicted, contradicted + " is given twice, or beside its synonym, with different values."));
        }
        return new Report.Position(asset, lat, lon, Report.firstOf(time, timestamp), accuracy);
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

    /** No field takes a list, an object or a boolean, so an empty list stands for them all. */
    private JsonNode readScalar() throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> NODES.textNode(parser.getText());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? NODES.numberNode(parser.getBigIntegerValue())
                        : NODES.numberNode(parser.getLongValue());
            case VALUE_NULL -> NODES.nullNode();
            default -> {
                parser.skipChildren();
                yield NODES.arrayNode();
            }
        };
    }

    private static Problem notAList() {
        return Problem.invalid(
                "updates", "The body must be a JSON object whose updates is a list of at least one ping.");
    }
}
