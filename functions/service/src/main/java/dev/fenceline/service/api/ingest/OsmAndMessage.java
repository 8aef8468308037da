package dev.fenceline.service.api.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.pipeline.ingest.Report;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The OsmAnd protocol, as every generation of Traccar Client speaks it: a query, a form or JSON. */
final class OsmAndMessage {
    private OsmAndMessage() {}

    /** A heartbeat has no position, and gives no report. */
    static List<Report> parse(Call call) {
        byte[] body = call.body();
        String text = new String(body, UTF_8).strip();
        // Trackers that let users type a body often leave the content type as it was.
        Query query = call.query();
        if (!text.startsWith("{")) {
            Query form = Query.parse(text);
            return fromFields(name -> Report.firstOf(Report.text(form.get(name)), Report.text(query.get(name))));
        }
        ObjectNode message = Json.parseObject(body);
        Function<String, JsonNode> fields = name -> Report.firstOf(message.path(name), Report.text(query.get(name)));
        if (message.path("location").isContainerNode()) {
            return fromLocations(asset(fields), message.path("location"));
        }
        List<Report> reports = fromFields(fields);
        if (reports.isEmpty() && Report.isAbsent(asset(fields))) {
            throw Problem.invalid("location", "The JSON has neither a position nor a device_id.");
        }
        return reports;
    }

    private static List<Report> fromFields(Function<String, JsonNode> fields) {
        String[] location = first(fields, "location").asText().split(",", -1);
        JsonNode lat = Report.firstOf(first(fields, "lat", "latitude"), Report.text(location[0]));
        JsonNode lon = Report.firstOf(
                first(fields, "lon", "lng", "longitude"), Report.text(location.length > 1 ? location[1] : null));
        if (Report.isAbsent(lat) && Report.isAbsent(lon)) {
            return List.of();
        }
        PingChecks.requireNotMarkedInvalid(first(fields, "valid").asText());
        return List.of(new Report.Position(
                asset(fields), lat, lon, first(fields, "timestamp", "ts"), first(fields, "accuracy")));
    }

    private static List<Report> fromLocations(JsonNode asset, JsonNode given) {
        PingChecks.requireFewEnough("location", given.size());
        return (given.isArray() ? given.valueStream() : Stream.of(given))
                .filter(location -> location.hasNonNull("coords"))
                .<Report>map(location -> new Report.Position(
                        asset,
                        location.at("/coords/latitude"),
                        location.at("/coords/longitude"),
                        location.path("timestamp"),
                        location.at("/coords/accuracy")))
                .toList();
    }

    private static JsonNode asset(Function<String, JsonNode> fields) {
        return first(fields, "device_id", "id", "deviceid");
    }

    private static JsonNode first(Function<String, JsonNode> fields, String... names) {
        return Stream.of(names).map(fields).reduce(Report::firstOf).orElseThrow();
    }
}
