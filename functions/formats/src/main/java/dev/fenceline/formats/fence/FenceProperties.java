package dev.fenceline.formats.fence;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.InvalidFenceException;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * A fence's properties. GIS tools change the case of names, write every column for every feature and keep numbers as
 * text, so our own settings are brought to one name and type. All other properties stay as they came.
 */
public final class FenceProperties {
    public static final String RADIUS = "radius_meters";
    public static final Set<String> ADDED_BY_SERVER = Set.of("owner_id", "created_at", "updated_at");

    private static final Map<String, BiFunction<String, JsonNode, JsonNode>> SETTINGS = Map.ofEntries(
            Map.entry("name", FenceProperties::text),
            Map.entry("consumers", FenceProperties::ids),
            Map.entry("trigger_on", FenceProperties::word),
            Map.entry("active", FenceProperties::flag),
            Map.entry("enter_margin_meters", FenceProperties::number),
            Map.entry("exit_margin_meters", FenceProperties::number),
            Map.entry("debounce_seconds", FenceProperties::number),
            Map.entry("dwell_seconds", FenceProperties::number),
            Map.entry("detect_cross", FenceProperties::flag),
            Map.entry("on_expiry", FenceProperties::word),
            Map.entry("assets", FenceProperties::ids),
            Map.entry(RADIUS, FenceProperties::number));

    private final ObjectNode json = Json.MAPPER.createObjectNode();

    FenceProperties(ObjectNode given) {
        given.forEachEntry((name, value) -> {
            String setting = name.toLowerCase(Locale.ROOT);
            BiFunction<String, JsonNode, JsonNode> typed = SETTINGS.get(setting);
            boolean outranked = !name.equals(setting) && (isSet(given.path(setting)) || json.has(setting));
            if (typed == null || outranked) {
                json.set(name, value);
            } else if (isSet(value)) {
                json.set(setting, typed.apply(setting, value));
            }
        });
        json.remove(ADDED_BY_SERVER);
        if (Json.bytes(json).length > Limits.FENCE_PROPERTY_BYTES) {
            throw Problem.tooLarge("properties", "properties are larger than the limit of 16 KB per fence.");
        }
    }

    /** Whether the service gives this property a meaning. */
    public static boolean isSetting(String name) {
        return SETTINGS.containsKey(name.toLowerCase(Locale.ROOT));
    }

    ObjectNode json() {
        return json;
    }

    boolean active() {
        return json.path("active").asBoolean(true);
    }

    double radiusMeters(String geometryType) {
        if (!json.has(RADIUS)) {
            throw Problem.invalid(RADIUS, "a " + geometryType + " needs radius_meters to be a fence.");
        }
        return json.path(RADIUS).asDouble();
    }

    Routing routing(String id) {
        var routing = new Routing(json.path("name").asText(id), texts("consumers"));
        if (Json.bytes(routing.name()).length + Json.bytes(routing.consumers()).length > Limits.FENCE_ROUTING_BYTES) {
            throw Problem.tooLarge("name", "name and consumers together are larger than the limit of 1 KB.");
        }
        return routing;
    }

    FenceRules rules(FenceRules defaults) {
        try {
            return new FenceRules(
                    choice("trigger_on", TriggerOn.class, defaults.triggerOn()),
                    json.path("enter_margin_meters").asDouble(defaults.enterMarginMeters()),
                    json.path("exit_margin_meters").asDouble(defaults.exitMarginMeters()),
                    millis("debounce_seconds", defaults.debounceMillis()),
                    millis("dwell_seconds", defaults.dwellMillis()),
                    json.path("detect_cross").asBoolean(defaults.detectCross()),
                    choice("on_expiry", OnExpiry.class, defaults.onExpiry()),
                    json.has("assets") ? Set.copyOf(texts("assets")) : defaults.assets(),
                    null,
                    Schedule.ALWAYS,
                    0,
                    false);
        } catch (InvalidFenceException e) {
            throw Problem.invalid(e.property(), String.valueOf(e.getMessage()));
        }
    }

    /** The value under this name, or else under the name in another case. */
    static Optional<JsonNode> find(ObjectNode properties, String name) {
        return Stream.concat(
                        Stream.of(properties.path(name)),
                        properties
                                .propertyStream()
                                .filter(property -> property.getKey().equalsIgnoreCase(name))
                                .map(Map.Entry::getValue))
                .filter(FenceProperties::isSet)
                .findFirst();
    }

    static boolean isSet(JsonNode value) {
        return !value.isNull()
                && !value.isMissingNode()
                && !(value.isTextual() && value.asText().isBlank());
    }

    static JsonNode number(String name, JsonNode value) {
        double number = Decimals.read(name, value);
        return number == (int) number ? IntNode.valueOf((int) number) : DoubleNode.valueOf(number);
    }

    private <E extends Enum<E>> E choice(String name, Class<E> type, E fallback) {
        return json.has(name) ? Fields.choice(name, json.path(name).asText(), type) : fallback;
    }

    private long millis(String name, long fallback) {
        return json.has(name) ? Math.round(json.path(name).asDouble() * 1000) : fallback;
    }

    private List<String> texts(String name) {
        return json.path(name).valueStream().map(JsonNode::asText).distinct().toList();
    }

    private static JsonNode text(String name, JsonNode value) {
        if (!value.isTextual() && !value.isNumber()) {
            throw Problem.invalid(name, name + " must be a string.");
        }
        if (!UTF_8.newEncoder().canEncode(value.asText())) {
            throw Problem.invalid(name, name + " must not contain broken Unicode.");
        }
        return TextNode.valueOf(value.asText());
    }

    private static JsonNode word(String name, JsonNode value) {
        return TextNode.valueOf(text(name, value).asText().strip().toLowerCase(Locale.ROOT));
    }

    private static JsonNode flag(String name, JsonNode value) {
        return switch (value.asText().strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> BooleanNode.TRUE;
            case "false", "f", "no", "n", "0" -> BooleanNode.FALSE;
            default -> throw Problem.invalid(name, name + " must be true or false.");
        };
    }

    private static JsonNode ids(String name, JsonNode value) {
        ArrayNode ids = Json.MAPPER.createArrayNode();
        members(name, value).forEach(member -> ids.add(GivenFeature.id(name, member)));
        return ids;
    }

    /** A table cell cannot hold a list, so there it is JSON as text, or names between commas or semicolons. */
    private static Stream<JsonNode> members(String name, JsonNode value) {
        if (!value.isTextual()) {
            return value.isArray() ? value.valueStream() : Stream.of(value);
        }
        String text = value.asText().strip();
        if (!text.startsWith("[")) {
            return Stream.of(text.split("[,;]"))
                    .filter(part -> !part.isBlank())
                    .map(part -> TextNode.valueOf(part.strip()));
        }
        try {
            return Json.MAPPER.readTree(text).valueStream();
        } catch (IOException e) {
            throw Problem.invalid(name, name + " must be a list, such as [\"a\", \"b\"].");
        }
    }
}
