package dev.fenceline.service.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An asset's pings and visits as tests send and compare them. */
public final class Tracked {
    private Tracked() {}

    public static String json(String asset, Ping ping) {
        return "{'asset_id':'" + asset + "','lat':" + ping.lat() + ",'lng':" + ping.lon() + ",'ts':" + ping.timeMillis()
                + ",'accuracy':" + ping.accuracyMeters() + ",'speed_kph':"
                + ping.details().speedKph() + "}";
    }

    public static String updates(String asset, List<Ping> pings) {
        return Samples.updates(pings.stream().map(ping -> json(asset, ping)).toArray(String[]::new));
    }

    public static List<Ping> track(ApiClient api, String asset) {
        return api.items("/assets/" + asset + "/track?limit=97").stream()
                .map(Tracked::ping)
                .toList();
    }

    /** In the form of {@link SlowVisits#visits}. */
    public static List<String> visits(ApiClient api, String asset) {
        return api.items("/visits?limit=1000&asset_id=" + asset).stream()
                .map(visit -> Stream.of("fence_id", "arrival", "departure", "began_by", "ended_by")
                        .map(name -> visit.get(name).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static Ping ping(JsonNode shown) {
        var details = new Ping.Details(
                shown.has("speed_kph") ? shown.get("speed_kph").asDouble() : null,
                null,
                false,
                shown.has("heard_until")
                        ? Instant.parse(shown.get("heard_until").asText()).toEpochMilli()
                        : 0);
        return new Ping(
                shown.get("lng").asDouble(),
                shown.get("lat").asDouble(),
                Instant.parse(shown.get("ts").asText()).toEpochMilli(),
                shown.path("accuracy").asDouble(),
                details);
    }
}
