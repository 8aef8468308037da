package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Feature, bare geometry or circle shorthand, taken apart but not yet checked as a fence. */
public record GivenFeature(@Nullable String id, JsonNode geometry, ObjectNode properties) {
    private static final Set<String> GEOMETRY_MEMBERS =
            Set.of("type", "coordinates", "geometries", "center_lat", "center_lng", "center_lon", "bbox", "crs");
    private static final Set<String> FEATURE_MEMBERS = Set.of("id", "geometry", "properties");

    /** WGS84 under its usual names, and the continental datums that stay within about two metres of it. */
    private static final Pattern LON_LAT_CRS =
            Pattern.compile("(?i).*(CRS:?8[34]h?|WGS ?84|(?<!\\d)(4326|4979|4258|4269|4283|7844|4167|4617|4674|6668))");

    /** The features of a FeatureCollection, or else the body alone. */
    public static List<JsonNode> membersOf(ObjectNode body) {
        if (!body.path("type").asText().equalsIgnoreCase("FeatureCollection")) {
            return List.of(body);
        }
        requireLonLat(body);
        if (!body.path("features").isArray()) {
            throw FenceRefusal.MALFORMED_FEATURE.of("features", "A FeatureCollection needs a list named features.");
        }
        return body.path("features").valueStream().toList();
    }

    /** @param label how a refusal names it */
    public static GivenFeature of(JsonNode given, String label) {
        try {
            return takeApart(given);
        } catch (Problem problem) {
            throw labelled(label, problem);
        }
    }

    public Optional<String> name() {
        return FenceProperties.find(properties, "name")
                .filter(JsonNode::isValueNode)
                .map(name -> name.asText().strip());
    }

    /**
     * Adds a stored fence's rules, consumers and event data, wherever this has no such property. One that is null or
     * empty here counts as there, and so clears the stored one.
     */
    public GivenFeature keepingSettingsOf(ObjectNode storedProperties) {
        Set<FenceProperty> notKept = EnumSet.of(FenceProperty.NAME, FenceProperty.RADIUS_METERS);
        properties
                .propertyStream()
                .map(given -> FenceProperty.named(given.getKey()))
                .filter(Objects::nonNull)
                .forEach(notKept::add);
        ObjectNode merged = Json.MAPPER.createObjectNode().setAll(properties);
        storedProperties.forEachEntry((name, value) -> {
            FenceProperty setting = FenceProperty.named(name);
            if (setting != null && !notKept.contains(setting)) {
                merged.set(name, value);
            }
        });
        return new GivenFeature(id, geometry, merged);
    }

    /** Says what this is if it was never meant as a fence, as maps are full of such things. */
    public Optional<String> whyNoFence() {
        if (geometry.isNull() || geometry.isMissingNode() || isEmptyList(geometry.path("coordinates"))) {
            return Optional.of("it has no geometry");
        }
        return FenceProperties.find(properties, FenceProperties.RADIUS).isPresent()
                ? Optional.empty()
                : switch (geometry.path("type").asText()) {
                    case "Point", "MultiPoint" -> Optional.of("it is a point with no radius_meters");
                    case "LineString", "MultiLineString" -> Optional.of("it is a line with no radius_meters");
                    default -> Optional.empty();
                };
    }

    static Problem labelled(String label, Problem problem) {
        String detail = problem.detail();
        return problem.withDetail(label + ": " + detail + (detail.endsWith(".") || detail.endsWith("?") ? "" : "."));
    }

    private static GivenFeature takeApart(JsonNode given) {
        if (!given.isObject()) {
            throw FenceRefusal.MALFORMED_FEATURE.of(null, "it must be a GeoJSON Feature, which is a JSON object.");
        }
        ObjectNode properties = Json.MAPPER.createObjectNode();
        if (given.get("properties") instanceof ObjectNode members) {
            properties.setAll(members);
        } else if (given.hasNonNull("properties") && !isEmptyList(given.get("properties"))) {
            // An empty list passes, since PHP writes an empty object so.
            throw FenceRefusal.MALFORMED_FEATURE.of("properties", "properties must be a JSON object.");
        }
        boolean isFeature = given.has("geometry") || given.path("type").asText().equalsIgnoreCase("Feature");
        JsonNode geometry = isFeature ? given.path("geometry") : given;
        requireLonLat(given);
        requireLonLat(geometry);
        // People put a setting beside the geometry or within it. Dropping it would judge the fence by other rules.
        for (JsonNode holder : List.of(given, geometry)) {
            holder.forEachEntry((name, value) -> {
                boolean structural = GEOMETRY_MEMBERS.contains(name) || FEATURE_MEMBERS.contains(name);
                if (!structural && (!isFeature || FenceProperties.isSetting(name))) {
                    properties.putIfAbsent(name, value);
                }
            });
        }
        // A radius within the geometry is part of the shape, so it replaces the one that a patched fence had.
        if (FenceProperties.isSet(geometry.path(FenceProperties.RADIUS))) {
            properties.set(FenceProperties.RADIUS, geometry.path(FenceProperties.RADIUS));
        }
        String id = Optional.ofNullable(given.get("id"))
                .filter(FenceProperties::isSet)
                .or(() -> FenceProperties.find(properties, "id"))
                .map(value -> id("id", value))
                .orElse(null);
        return new GivenFeature(id, isCircleShorthand(geometry) ? centre(geometry) : geometry, properties);
    }

    /** GIS tools keep integers in real-number columns, and so write 42 as 42.0. */
    static String id(String field, JsonNode value) {
        boolean whole =
                value.isFloatingPointNumber() && value.canConvertToExactIntegral() && Math.abs(value.asDouble()) < 1e15;
        return whole ? Long.toString(value.asLong()) : Ids.read(field, value);
    }

    private static boolean isEmptyList(JsonNode value) {
        return value.isArray() && value.isEmpty();
    }

    private static boolean isCircleShorthand(JsonNode geometry) {
        return geometry.path("type").asText().equalsIgnoreCase("circle");
    }

    private static JsonNode centre(JsonNode circle) {
        String lon = circle.has("center_lon") && !circle.has("center_lng") ? "center_lon" : "center_lng";
        ObjectNode point = Json.MAPPER.createObjectNode().put("type", "Point");
        point.putArray("coordinates")
                .add(PropertyValues.number(lon, circle.path(lon)))
                .add(PropertyValues.number("center_lat", circle.path("center_lat")));
        return point;
    }

    /** Only old GeoJSON names a CRS. Near its origin, a projected one gives numbers that would pass for degrees. */
    private static void requireLonLat(JsonNode holder) {
        JsonNode crs = holder.path("crs");
        JsonNode members = crs.path("properties");
        String name = (crs.isValueNode() ? crs : members.path(members.has("name") ? "name" : "code"))
                .asText("")
                .strip();
        if (FenceProperties.isSet(crs) && !LON_LAT_CRS.matcher(name).matches()) {
            throw FenceRefusal.UNSUPPORTED_CRS.of(
                    "crs",
                    "crs is '" + Problem.excerpt(name)
                            + "', which is projected or on another datum. Export the layer as WGS84 longitude and"
                            + " latitude (EPSG:4326).");
        }
    }
}
