package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import java.util.Locale;
import java.util.Set;

/** Each given property replaces the stored one, and null removes it. Properties may also stand at the top of a patch. */
final class FencePatch {
    private static final Set<String> FEATURE_MEMBERS = Set.of("type", "id", "geometry", "bbox", "distance_meters");
    private static final Set<String> GEOMETRY_MEMBERS = Set.of("coordinates", "center_lat", "center_lng", "center_lon");

    private FencePatch() {}

    /** Changes neither argument. */
    static ObjectNode apply(ObjectNode patch, ObjectNode stored) {
        if (patch.hasNonNull("properties") && !patch.get("properties").isObject()) {
            throw FenceRefusal.MALFORMED_FEATURE.of("properties", "properties must be an object.");
        }
        ObjectNode feature = Json.MAPPER.createObjectNode().setAll(stored);
        ObjectNode properties = feature.putObject("properties");
        stored.path("properties").forEachEntry(properties::set);
        patch.path("properties").forEachEntry((name, value) -> merge(properties, name, value));
        patch.forEachEntry((name, value) -> {
            if (GEOMETRY_MEMBERS.contains(name)) {
                throw FenceRefusal.PARTIAL_GEOMETRY_PATCH.of(
                        name, name + " cannot be patched on its own. To move a fence, send its geometry.");
            }
            if (FEATURE_MEMBERS.contains(name)) {
                feature.set(name, value);
            } else if (!name.equals("properties")) {
                merge(properties, name, value);
            }
        });
        return feature;
    }

    private static void merge(ObjectNode properties, String given, JsonNode value) {
        // Settings are read in any case and stored in lower case.
        String name =
                FenceProperties.isSetting(given) && !properties.has(given) ? given.toLowerCase(Locale.ROOT) : given;
        if (value.isNull()) {
            properties.remove(name);
        } else {
            properties.set(name, value);
        }
    }
}
