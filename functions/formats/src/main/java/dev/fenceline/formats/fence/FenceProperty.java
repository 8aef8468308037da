package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The properties that Fenceline gives a meaning. A constant's name in lower case is the property's. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
enum FenceProperty {
    NAME(PropertyValues::text),
    CONSUMERS(PropertyValues::ids),
    EVENT_DATA(PropertyValues::eventData),
    ACTIVE(PropertyValues::flag),
    RADIUS_METERS(PropertyValues::number),
    TRIGGER_ON(PropertyValues::word),
    ENTER_MARGIN_METERS(PropertyValues::number),
    EXIT_MARGIN_METERS(PropertyValues::number),
    DEBOUNCE_SECONDS(PropertyValues::number),
    DWELL_SECONDS(PropertyValues::number),
    DETECT_CROSS(PropertyValues::flag),
    ON_EXPIRY(PropertyValues::word),
    ASSETS(PropertyValues::ids),
    ASSET_TAGS(PropertyValues::tags),
    ACTIVE_FROM(PropertyValues::instant),
    ACTIVE_UNTIL(PropertyValues::instant),
    ACTIVE_HOURS(PropertyValues::object),
    SPEED_LIMIT_KPH(PropertyValues::positiveNumber),
    EXPECT_VISIT(PropertyValues::flag),
    APPROACH_SECONDS(PropertyValues::positiveNumber),
    DELETE_AT(PropertyValues::instant);

    private static final Map<String, FenceProperty> BY_KEY =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(FenceProperty::key, Function.identity()));

    private final String key = name().toLowerCase(Locale.ROOT);
    private final BiFunction<String, JsonNode, JsonNode> typing;

    FenceProperty(BiFunction<String, JsonNode, JsonNode> typing) {
        this.typing = typing;
    }

    /** Takes the name in any case. */
    static @Nullable FenceProperty named(String name) {
        return BY_KEY.get(name.toLowerCase(Locale.ROOT));
    }

    String key() {
        return key;
    }

    /** The value in the one JSON type in which this property is stored. */
    JsonNode typed(JsonNode given) {
        return typing.apply(key, given);
    }
}
