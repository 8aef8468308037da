package dev.fenceline.service.api.ingest;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.pipeline.ingest.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Parses a ping, a list of pings or {@code {"updates": [ping, ...]}}. It reads a stream of tokens, so that it builds no
 * tree and stops at the limit.
 */
final class LocationsBody {
    private final JsonParser parser;
    private final List<Report> reports = new ArrayList<>();

    private LocationsBody(JsonParser parser) {
        this.parser = parser;
    }

    static List<Report> parse(byte[] body) {
        try (JsonParser parser = Json.parser(body)) {
            parser.enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER.mappedFeature());
            return new LocationsBody(parser).readBody();
        } catch (IOException e) {
            throw Json.refusal(e);
        }
    }

    private List<Report> readBody() throws IOException {
        JsonToken first = parser.nextToken();
        if (first == JsonToken.START_ARRAY) {
            readList();
        } else if (first == JsonToken.START_OBJECT) {
            readUpdatesOrPing();
        }
        if (parser.nextToken() != null) {
            throw new JsonParseException(parser, "more after the end");
        }
        if (reports.isEmpty()) {
            throw new Problem(
                    PingProblem.NO_PINGS,
                    "updates",
                    "The body must be a ping, a list of pings, or an object whose updates is a list of at least one ping.");
        }
        return reports;
    }

    private void readUpdatesOrPing() throws IOException {
        var ping = new PingFields(parser);
        boolean hasUpdates = false;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("updates")) {
                hasUpdates = true;
                readList();
            } else {
                ping.read(name);
            }
        }
        if (!hasUpdates && ping.looksLikeAPing()) {
            reports.add(ping.report());
        }
    }

    private void readList() throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            PingChecks.requireFewEnough("updates", reports.size() + 1);
            if (parser.isExpectedStartObjectToken()) {
                reports.add(readPing());
            } else {
                parser.skipChildren();
                reports.add(new Report.Unusable(
                        MissingNode.getInstance(),
                        new Problem(ValueProblem.WRONG_TYPE, "updates", "A ping must be a JSON object.")));
            }
        }
    }

    private Report readPing() throws IOException {
        var ping = new PingFields(parser);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            ping.read(name);
        }
        return ping.report();
    }
}
