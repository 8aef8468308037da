package dev.fenceline.service.api.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.pipeline.ingest.Report;
import java.util.List;

/** An Overland batch. Its {@code current} is left unread: that is newer than the backlog, and would make it all late. */
final class OverlandMessage {
    private OverlandMessage() {}

    static List<Report> parse(Call call, byte[] body) {
        JsonNode locations = Json.parseObject(body).path("locations");
        if (!locations.isArray()) {
            throw new Problem(
                    PingProblem.NO_PINGS,
                    "locations",
                    "locations must be a list. Set Overland's logging mode to All Data.");
        }
        PingChecks.requireFewEnough("locations", locations.size());
        boolean keyNamesAsset = call.caller().assetId() != null;
        return locations
                .valueStream()
                .filter(OverlandMessage::isFix)
                .map(feature -> report(feature, keyNamesAsset))
                .toList();
    }

    /** Visits, trips and the app's own log may carry a stale position. */
    private static boolean isFix(JsonNode feature) {
        JsonNode properties = feature.path("properties");
        return !properties.hasNonNull("action")
                && !properties.path("type").asText().equals("trip");
    }

    private static Report report(JsonNode feature, boolean keyNamesAsset) {
        JsonNode properties = feature.path("properties");
        JsonNode named = properties.path("device_id");
        return DeviceFields.unlessAccuracyIsNegative(new Report.Position(
                keyNamesAsset ? named : Report.firstOf(named, properties.path("unique_id")),
                feature.at("/geometry/coordinates/1"),
                feature.at("/geometry/coordinates/0"),
                properties.path("timestamp"),
                properties.path("horizontal_accuracy"),
                DeviceFields.speed(properties.path("speed"), SpeedUnit.METERS_PER_SECOND)));
    }
}
