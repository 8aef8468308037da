package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import java.util.stream.Stream;

/** Builds the GeoJSON that the other fence formats are turned into. */
public final class GeoJson {
    private GeoJson() {}

    public static ObjectNode feature(JsonNode geometry, ObjectNode properties) {
        ObjectNode feature = Json.MAPPER.createObjectNode().put("type", "Feature");
        return feature.<ObjectNode>set("geometry", geometry).set("properties", properties);
    }

    public static ObjectNode geometry(String type, ArrayNode coordinates) {
        return Json.MAPPER.createObjectNode().put("type", type).set("coordinates", coordinates);
    }

    public static ObjectNode collection(Stream<JsonNode> geometries) {
        return Json.MAPPER.createObjectNode().put("type", "GeometryCollection").set("geometries", list(geometries));
    }

    public static ArrayNode list(Stream<? extends JsonNode> members) {
        return Json.MAPPER.createArrayNode().addAll(members.toList());
    }

    public static ArrayNode position(double lon, double lat) {
        return Json.MAPPER.createArrayNode().add(lon).add(lat);
    }
}
