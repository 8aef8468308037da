package dev.fenceline.service.pipeline.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.ValueProblem;
import org.jspecify.annotations.Nullable;

/** One item of a request, in whichever protocol it came. */
public sealed interface Report {
    /** The asset as the item names it, which it may not. */
    JsonNode asset();

    /** An item that its protocol already shows to be unusable. */
    record Unusable(JsonNode asset, Problem problem) implements Report {}

    /** A message that names its asset and has no position. It is no fault, and shows that the tracker is alive. */
    record NoPosition(JsonNode asset) implements Report {}

    /** A position's fields as sent. */
    record Position(JsonNode asset, JsonNode lat, JsonNode lon, JsonNode time, JsonNode accuracy, PingExtras extras)
            implements Report {
        /** Takes {@code nowMillis} as its time if it has none. */
        Ping ping(long nowMillis, boolean mendsWeekRollover) {
            Ping ping = PingChecks.checked(
                    Decimals.read("lat", required("lat", lat)),
                    Decimals.read("lng", required("lng", lon)),
                    isAbsent(time) ? nowMillis : timeMillis(nowMillis, mendsWeekRollover),
                    isAbsent(accuracy) ? 0 : Decimals.read("accuracy", accuracy),
                    nowMillis);
            return ping.withDetails(extras.details(isAbsent(time)));
        }

        private long timeMillis(long nowMillis, boolean mendsWeekRollover) {
            long given = time.isNumber() ? Times.epochMillis(time.asDouble()) : Times.parse("ts", time.asText());
            return mendsWeekRollover ? PingChecks.withoutWeekRollover(given, nowMillis) : given;
        }
    }

    /** @param boundAsset the only asset that the caller's key may report, which need not be named */
    default String assetId(@Nullable String boundAsset) {
        if (boundAsset != null && isAbsent(asset())) {
            return boundAsset;
        }
        String id = Ids.read("device_id", required("device_id", asset()));
        if (boundAsset != null && !boundAsset.equals(id)) {
            throw new Problem(
                    PingProblem.WRONG_ASSET,
                    "device_id",
                    "The key may only report the asset '" + boundAsset + "', not '" + Problem.excerpt(id) + "'.");
        }
        return id;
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
        return value == null ? MissingNode.getInstance() : TextNode.valueOf(value);
    }

    private static JsonNode required(String field, JsonNode value) {
        if (isAbsent(value)) {
            throw new Problem(ValueProblem.MISSING_FIELD, field, field + " is missing.");
        }
        return value;
    }
}
