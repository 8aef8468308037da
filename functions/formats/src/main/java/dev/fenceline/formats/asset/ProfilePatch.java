package dev.fenceline.formats.asset;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.EventData;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Tags;
import dev.fenceline.formats.value.ValueProblem;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A checked change to a profile. A field that it does not name stays, and one that it gives as null is cleared. */
public final class ProfilePatch implements UnaryOperator<AssetProfile> {
    public static final String NAME = "name";
    public static final String TAGS = "tags";
    public static final String EVENT_DATA = "event_data";
    public static final String MAX_SPEED_KPH = "max_speed_kph";
    public static final String OFFLINE_AFTER_SECONDS = "offline_after_seconds";
    public static final List<String> FIELDS = List.of(NAME, TAGS, EVENT_DATA, MAX_SPEED_KPH, OFFLINE_AFTER_SECONDS);

    private static final long MAX_OFFLINE_SECONDS = TimeUnit.DAYS.toSeconds(3650);

    private final ObjectNode json;
    private final AssetProfile given;

    /** @throws Problem naming the field that is wrong */
    public ProfilePatch(ObjectNode json) {
        Fields.refuseUnknown(json.fieldNames(), FIELDS);
        this.json = json;
        this.given = new AssetProfile(
                read(json, NAME, ProfilePatch::name),
                requireNonNullElse(read(json, TAGS, tags -> Tags.readAll(TAGS, tags, Limits.ASSET_TAGS)), List.of()),
                read(json, EVENT_DATA, data -> EventData.read(EVENT_DATA, data, Limits.EVENT_DATA_BYTES)),
                read(json, MAX_SPEED_KPH, ProfilePatch::maxSpeedKph),
                read(json, OFFLINE_AFTER_SECONDS, ProfilePatch::offlineAfterSeconds));
    }

    @Override
    public AssetProfile apply(AssetProfile stored) {
        return new AssetProfile(
                source(NAME, stored).name(),
                source(TAGS, stored).tags(),
                source(EVENT_DATA, stored).eventData(),
                source(MAX_SPEED_KPH, stored).maxSpeedKph(),
                source(OFFLINE_AFTER_SECONDS, stored).offlineAfterSeconds());
    }

    private AssetProfile source(String field, AssetProfile stored) {
        return json.has(field) ? given : stored;
    }

    private static <T> @Nullable T read(ObjectNode json, String field, Function<JsonNode, @Nullable T> reader) {
        return json.hasNonNull(field) ? reader.apply(json.get(field)) : null;
    }

    /** An empty name is none. */
    private static @Nullable String name(JsonNode value) {
        if (!value.isTextual()) {
            throw new Problem(ValueProblem.WRONG_TYPE, NAME, "name must be a string.");
        }
        String name = value.asText();
        if (name.codePointCount(0, name.length()) > Limits.ASSET_NAME_CHARACTERS) {
            throw new Problem(
                    ValueProblem.OUT_OF_RANGE,
                    NAME,
                    "name is longer than the limit of " + Limits.ASSET_NAME_CHARACTERS + " characters.");
        }
        return name.isBlank() ? null : name;
    }

    private static double maxSpeedKph(JsonNode value) {
        double kph = Decimals.read(MAX_SPEED_KPH, value);
        if (kph < 0) {
            throw new Problem(
                    ValueProblem.OUT_OF_RANGE,
                    MAX_SPEED_KPH,
                    "max_speed_kph must be more than 0, or 0 to believe every fix.");
        }
        return kph;
    }

    private static long offlineAfterSeconds(JsonNode value) {
        double seconds = Decimals.read(OFFLINE_AFTER_SECONDS, value);
        boolean inRange = seconds == 0 || (seconds >= Limits.MIN_OFFLINE_SECONDS && seconds <= MAX_OFFLINE_SECONDS);
        if (!inRange || seconds != Math.rint(seconds)) {
            throw new Problem(
                    ValueProblem.OUT_OF_RANGE,
                    OFFLINE_AFTER_SECONDS,
                    "offline_after_seconds must be a whole number from " + Limits.MIN_OFFLINE_SECONDS + " to "
                            + MAX_OFFLINE_SECONDS + ", or 0 for never.");
        }
        return (long) seconds;
    }
}
