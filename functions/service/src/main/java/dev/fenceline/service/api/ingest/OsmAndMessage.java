package dev.fenceline.service.api.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.ping.SpeedUnit;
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
    /** The fields of a body and a query together. Of a field in both, the body's counts. */
    private record Given(Function<String, JsonNode> inBody, Query query) {
        JsonNode first(String... names) {
            for (String name : names) {
                JsonNode value = Report.firstOf(inBody.apply(name), Report.text(query.get(name)));
                if (!Report.isAbsent(value)) {
                    return value;
                }
            }
            return MissingNode.getInstance();
        }

        JsonNode asset() {
            return first("device_id", "id", "deviceid");
        }
    }

    private OsmAndMessage() {}

    static List<Report> parse(Call call, byte[] body) {
        String text = new String(body, UTF_8).strip();
        // Trackers that let users type a body often leave the content type as it was.
        if (!text.startsWith("{")) {
            Query form = Query.parse(text);
            return fromFields(new Given(name -> Report.text(form.get(name)), call.query()), SpeedUnit.KNOTS);
        }
        ObjectNode message = Json.parseObject(body);
        if (TraccarMessage.isForwarded(message) && message.has("position")) {
            return TraccarMessage.reports(message);
        }
        var given = new Given(message::path, call.query());
        if (message.path("location").isContainerNode()) {
            return fromLocations(given.asset(), message.path("location"));
        }
        List<Report> reports =
                fromFields(given, message.hasNonNull("speed") ? SpeedUnit.METERS_PER_SECOND : SpeedUnit.KNOTS);
        if (reports.get(0) instanceof Report.NoPosition && Report.isAbsent(given.asset())) {
            throw new Problem(PingProblem.NO_PINGS, "location", "The JSON has neither a position nor a device_id.");
        }
        return reports;
    }

    static JsonNode deviceInQuery(Call call) {
        return new Given(name -> MissingNode.getInstance(), call.query()).asset();
    }

    private static List<Report> fromFields(Given given, SpeedUnit plainSpeedUnit) {
        String[] location = given.first("location").asText().split(",", -1);
        JsonNode lat = Report.firstOf(given.first("lat", "latitude"), Report.text(location[0]));
        JsonNode lon = Report.firstOf(
                given.first("lon", "lng", "longitude"), Report.text(location.length > 1 ? location[1] : null));
        if (Report.isAbsent(lat) && Report.isAbsent(lon)) {
            return List.of(new Report.NoPosition(given.asset()));
        }
        PingExtras extras = withEventData(speed(given, plainSpeedUnit), given.first("event_data"));
        return List.of(DeviceFields.unlessMarkedInvalid(
                new Report.Position(
                        given.asset(), lat, lon, given.first("timestamp", "ts"), given.first("accuracy"), extras),
                given.first("valid")));
    }

    private static PingExtras speed(Given given, SpeedUnit plainUnit) {
        if (!given.first("speed_kph").isMissingNode()) {
            return DeviceFields.speed(given.first("speed_kph"), SpeedUnit.KPH);
        }
        if (!given.first("speed_mps").isMissingNode()) {
            return DeviceFields.speed(given.first("speed_mps"), SpeedUnit.METERS_PER_SECOND);
        }
        return DeviceFields.speed(given.first("speed"), plainUnit);
    }

    private static PingExtras withEventData(PingExtras extras, JsonNode data) {
        if (data.isMissingNode()) {
            return extras;
        }
        return data.isTextual() ? extras.withEventDataText(data.asText()) : extras.withEventData(data);
    }

    private static List<Report> fromLocations(JsonNode asset, JsonNode given) {
        PingChecks.requireFewEnough("location", given.size());
        return (given.isArray() ? given.valueStream() : Stream.of(given))
                .<Report>map(location -> !location.hasNonNull("coords")
                        ? new Report.NoPosition(asset)
                        : new Report.Position(
                                asset,
                                location.at("/coords/latitude"),
                                location.at("/coords/longitude"),
                                location.path("timestamp"),
                                location.at("/coords/accuracy"),
                                DeviceFields.speed(location.at("/coords/speed"), SpeedUnit.METERS_PER_SECOND)))
                .toList();
    }
}
