package dev.fenceline.service.pipeline.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import org.jspecify.annotations.Nullable;

/** One item of a request, in whichever protocol it came. */
public sealed interface Report {
    /** An item that its protocol already shows to be unusable. */
    record Unusable(Problem problem) implements Report {}

    /** A position's fields as sent. */
    record Position(JsonNode asset, JsonNode lat, JsonNode lon, JsonNode time, JsonNode accuracy) implements Report {
        /** @param boundAsset the only asset that the caller's key may report, which need not be named */
        String assetId(@Nullable String boundAsset) {
            if (boundAsset != null && isAbsent(asset)) {
                return boundAsset;
            }
            String id = Ids.read("device_id", required("device_id", asset));
            if (boundAsset != null && !boundAsset.equals(id)) {
                throw Problem.invalid("device_id", "The key may only report the asset '" + boundAsset + "'.");
            }
            return id;
        }

        boolean hasTime() {
            return !isAbsent(time);
        }

        /** Takes {@code nowMillis} as its time if it has none. */
        Ping ping(long nowMillis) {
            return PingChecks.checked(
                    Decimals.read("lat", required("lat", lat)),
                    Decimals.read("lng", required("lng", lon)),
                    hasTime() ? timeMillis() : nowMillis,
                    isAbsent(accuracy) ? 0 : Decimals.read("accuracy", accuracy),
                    nowMillis);
        }

        private long timeMillis() {
            return time.isNumber() ? Times.epochMillis(time.asDouble()) : Times.parse("ts", time.asText());
        }

        private static JsonNode required(String field, JsonNode value) {
            if (isAbsent(value)) {
                throw Problem.invalid(field, field + " is missing.");
            }
            return value;
        }
    }

    static boolean isAbsent(JsonNode value) {
        return value.isMissingNode()
                || value.isNull()
                || (value.isTextual() && value.asText().isEmpty());
    }

    static JsonNode firstOf(JsonNode preferred, JsonNode fallback) {
        return isAbsent(preferred) ? fallback : preferred;
    }

    static JsonNode text(@Nullable String value) {
        return TextNode.valueOf(value == null ? "" : value);
    }
}
