package dev.fenceline.service.api.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.pipeline.ingest.Report;
import java.util.List;

/** OwnTracks in HTTP mode. The device's name is the asset; {@code tid} is only its initials. */
final class OwnTracksMessage {
    private OwnTracksMessage() {}

    /** The app also sends empty bodies and many other types of message, which give no report. */
    static List<Report> parse(Call call, byte[] body) {
        if (body.length == 0) {
            return List.of();
        }
        JsonNode message = Json.parseObject(body);
        return switch (message.path("_type").asText()) {
            case "location" ->
                List.of(DeviceFields.unlessAccuracyIsNegative(new Report.Position(
                        device(call, message),
                        message.path("lat"),
                        message.path("lon"),
                        message.path("tst"),
                        message.path("acc"),
                        DeviceFields.speed(message.path("vel"), SpeedUnit.KPH))));
            case "encrypted" ->
                throw new Problem(
                        PingProblem.ENCRYPTED_MESSAGE,
                        "_type",
                        "The message is encrypted. Clear the encryption key in OwnTracks.");
            default -> List.of();
        };
    }

    static JsonNode deviceInRequest(Call call) {
        return Report.firstOf(
                Report.text(call.header("x-limit-d")), Report.text(call.query().get("d")));
    }

    private static JsonNode device(Call call, JsonNode message) {
        String[] topic = message.path("topic").asText().split("/", -1);
        return Report.firstOf(deviceInRequest(call), Report.text(topic.length > 2 ? topic[2] : null));
    }
}
