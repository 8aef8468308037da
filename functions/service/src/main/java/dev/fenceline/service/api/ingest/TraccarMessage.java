package dev.fenceline.service.api.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.pipeline.ingest.Report;
import java.util.List;

/** The JSON that a Traccar server forwards. An {@code outdated} position repeats the last fix, and so is a heartbeat. */
final class TraccarMessage {
    private TraccarMessage() {}

    static List<Report> parse(byte[] body) {
        JsonNode message = Json.parseObject(body);
        if (!isForwarded(message)) {
            throw new Problem(
                    PingProblem.NO_PINGS, "device", "The JSON has no device. Set Traccar's forward.type to json.");
        }
        return reports(message);
    }

    static boolean isForwarded(JsonNode message) {
        return message.path("device").has("uniqueId");
    }

    /** A forwarded event may have no position, and gives no report. */
    static List<Report> reports(JsonNode message) {
        JsonNode position = message.path("position");
        if (!position.isObject()) {
            return List.of();
        }
        return List.of(DeviceFields.unlessMarkedInvalid(
                new Report.Position(
                        message.path("device").path("uniqueId"),
                        position.path("latitude"),
                        position.path("longitude"),
                        position.path("fixTime"),
                        position.path("accuracy"),
                        DeviceFields.speed(position.path("speed"), SpeedUnit.KNOTS)),
                position.path("valid")));
    }
}
