package dev.fenceline.formats.fence;

import static dev.fenceline.formats.fence.FenceProperty.ACTIVE;
import static dev.fenceline.formats.fence.FenceProperty.ACTIVE_FROM;
import static dev.fenceline.formats.fence.FenceProperty.ACTIVE_HOURS;
import static dev.fenceline.formats.fence.FenceProperty.ACTIVE_UNTIL;
import static dev.fenceline.formats.fence.FenceProperty.APPROACH_SECONDS;
import static dev.fenceline.formats.fence.FenceProperty.ASSETS;
import static dev.fenceline.formats.fence.FenceProperty.ASSET_TAGS;
import static dev.fenceline.formats.fence.FenceProperty.CONSUMERS;
import static dev.fenceline.formats.fence.FenceProperty.DEBOUNCE_SECONDS;
import static dev.fenceline.formats.fence.FenceProperty.DELETE_AT;
import static dev.fenceline.formats.fence.FenceProperty.DETECT_CROSS;
import static dev.fenceline.formats.fence.FenceProperty.DWELL_SECONDS;
import static dev.fenceline.formats.fence.FenceProperty.ENTER_MARGIN_METERS;
import static dev.fenceline.formats.fence.FenceProperty.EVENT_DATA;
import static dev.fenceline.formats.fence.FenceProperty.EXIT_MARGIN_METERS;
import static dev.fenceline.formats.fence.FenceProperty.EXPECT_VISIT;
import static dev.fenceline.formats.fence.FenceProperty.NAME;
import static dev.fenceline.formats.fence.FenceProperty.ON_EXPIRY;
import static dev.fenceline.formats.fence.FenceProperty.RADIUS_METERS;
import static dev.fenceline.formats.fence.FenceProperty.SPEED_LIMIT_KPH;
import static dev.fenceline.formats.fence.FenceProperty.TRIGGER_ON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.InvalidFenceException;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Warning;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A fence's properties. GIS tools change the case of names, write every column for every feature and keep numbers as
 * text, so each {@link FenceProperty} is brought to one name and type. All other properties stay as they came.
 */
public final class FenceProperties {
    public static final String RADIUS = "radius_meters";
    public static final Set<String> ADDED_BY_SERVER = Set.of("owner_id", "created_at", "updated_at");

    /** Weekly hours close at least once in this long, even across a clock change. */
    private static final long LONGEST_CYCLE_MILLIS = Duration.ofDays(21).toMillis();

    private final ObjectNode json = Json.MAPPER.createObjectNode();
    private final Set<String> namedSettings = new HashSet<>();

    FenceProperties(ObjectNode given) {
        given.forEachEntry((name, value) -> {
            FenceProperty property = FenceProperty.named(name);
            if (property != null) {
                namedSettings.add(property.key());
            }
            if (property == null || isOutranked(name, property, given)) {
                json.set(name, value);
            } else if (isSet(value)) {
                json.set(property.key(), property.typed(value));
            }
        });
        json.remove(ADDED_BY_SERVER);
        if (PropertyValues.sizeBytes(json) > Limits.FENCE_PROPERTY_BYTES) {
            throw FenceRefusal.FENCE_PROPERTIES_TOO_LARGE.of(
                    "properties", "properties are larger than the limit of 16 KB per fence.");
        }
    }

    /** Whether the service gives this property a meaning. */
    public static boolean isSetting(String name) {
        return FenceProperty.named(name) != null;
    }

    /** The properties that the service gives a meaning. */
    public static Set<String> settingNames() {
        return Stream.of(FenceProperty.values()).map(FenceProperty::key).collect(Collectors.toUnmodifiableSet());
    }

    ObjectNode json() {
        return json;
    }

    Set<String> blankSettings() {
        return namedSettings.stream().filter(name -> !json.has(name)).collect(Collectors.toUnmodifiableSet());
    }

    boolean active() {
        return value(ACTIVE).asBoolean(true);
    }

    long deleteAtMillis() {
        return instantMillis(DELETE_AT, FenceDraft.NEVER);
    }

    double radiusMeters(String geometryType) {
        if (!has(RADIUS_METERS)) {
            throw FenceRefusal.MISSING_RADIUS.of(RADIUS, "a " + geometryType + " needs radius_meters to be a fence.");
        }
        return value(RADIUS_METERS).asDouble();
    }

    Routing routing(String id) {
        if (PropertyValues.sizeBytes(value(NAME)) + PropertyValues.sizeBytes(value(CONSUMERS))
                > Limits.FENCE_ROUTING_BYTES) {
            throw FenceRefusal.FENCE_NAME_TOO_LARGE.of(
                    (has(NAME) ? NAME : CONSUMERS).key(),
                    "name and consumers together are larger than the limit of 1 KB.");
        }
        return new Routing(
                value(NAME).asText(id),
                texts(CONSUMERS),
                has(EVENT_DATA) ? value(EVENT_DATA).toString() : null);
    }

    FenceRules rules(FenceRules defaults) {
        try {
            var rules = new FenceRules(
                    choice(TRIGGER_ON, TriggerOn.class, defaults.triggerOn()),
                    value(ENTER_MARGIN_METERS).asDouble(defaults.enterMarginMeters()),
                    value(EXIT_MARGIN_METERS).asDouble(defaults.exitMarginMeters()),
                    durationMillis(DEBOUNCE_SECONDS, defaults.debounceMillis()),
                    durationMillis(DWELL_SECONDS, defaults.dwellMillis()),
                    value(DETECT_CROSS).asBoolean(defaults.detectCross()),
                    choice(ON_EXPIRY, OnExpiry.class, defaults.onExpiry()),
                    has(ASSETS) ? Set.copyOf(texts(ASSETS)) : defaults.assets(),
                    has(ASSET_TAGS) ? Set.copyOf(texts(ASSET_TAGS)) : defaults.assetTags(),
                    schedule(defaults.schedule()),
                    value(SPEED_LIMIT_KPH).asDouble(defaults.speedLimitKph()),
                    value(EXPECT_VISIT).asBoolean(defaults.expectVisit()),
                    // Rounded up, so that no value means "off".
                    has(APPROACH_SECONDS)
                            ? (long) Math.ceil(1000 * value(APPROACH_SECONDS).asDouble())
                            : defaults.approachMillis());
            if (rules.expectVisit() && has(DELETE_AT)) {
                requireEndBeforeDeletion(rules.schedule());
            }
            return rules;
        } catch (InvalidFenceException e) {
            throw FenceRefusal.INVALID_FENCE_RULE.of(e.property(), String.valueOf(e.getMessage()));
        }
    }

    List<Warning> warnings() {
        boolean selectsNone = (has(ASSETS) || has(ASSET_TAGS))
                && value(ASSETS).isEmpty()
                && value(ASSET_TAGS).isEmpty();
        Stream<Warning> ofSelection = selectsNone
                ? Stream.of(new Warning(
                        FenceWarning.APPLIES_TO_NO_ASSET,
                        (has(ASSETS) ? ASSETS : ASSET_TAGS).key()
                                + " is an empty list, so the fence applies to no asset. Leave it out to mean all."))
                : Stream.empty();
        Stream<Warning> ofNames = json.propertyStream()
                .filter(property -> isSet(property.getValue()))
                .flatMap(property -> Misspellings.check(property.getKey()).stream());
        return Stream.concat(ofSelection, ofNames).toList();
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

    /** Of one name in several cases, the lower-case one counts, or else the first. */
    private boolean isOutranked(String name, FenceProperty property, ObjectNode given) {
        return !name.equals(property.key()) && (isSet(given.path(property.key())) || has(property));
    }

    private Schedule schedule(Schedule defaults) {
        var schedule = new Schedule(
                instantMillis(ACTIVE_FROM, defaults.fromMillis()),
                instantMillis(ACTIVE_UNTIL, defaults.untilMillis()),
                has(ACTIVE_HOURS) ? ActiveHours.read(value(ACTIVE_HOURS)) : defaults.hours());
        return schedule.isAlways() ? Schedule.ALWAYS : schedule;
    }

    private void requireEndBeforeDeletion(Schedule schedule) {
        long lastMillis = Math.min(schedule.untilMillis(), deleteAtMillis());
        if (schedule.periodFrom(lastMillis - LONGEST_CYCLE_MILLIS).closesMillis() >= deleteAtMillis()) {
            throw FenceRefusal.INVALID_FENCE_RULE.of(
                    DELETE_AT.key(),
                    "expect_visit needs an active time that ends before delete_at. Move delete_at later.");
        }
    }

    private boolean has(FenceProperty property) {
        return json.has(property.key());
    }

    private JsonNode value(FenceProperty property) {
        return json.path(property.key());
    }

    private <E extends Enum<E>> E choice(FenceProperty property, Class<E> type, E fallback) {
        return has(property) ? Fields.choice(property.key(), value(property).asText(), type) : fallback;
    }

    private long durationMillis(FenceProperty property, long fallback) {
        return has(property) ? Math.round(value(property).asDouble() * 1000) : fallback;
    }

    private long instantMillis(FenceProperty property, long fallback) {
        return has(property) ? Instant.parse(value(property).asText()).toEpochMilli() : fallback;
    }

    private List<String> texts(FenceProperty property) {
        return value(property).valueStream().map(JsonNode::asText).distinct().toList();
    }
}
