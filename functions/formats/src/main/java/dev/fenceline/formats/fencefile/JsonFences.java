package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.OtherFormats;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.gis.JsonItems;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Stream;

/** Fences from GeoJSON, and from the JSON of Traccar, Amazon Location, Tile38, GBFS and MDS. */
final class JsonFences {
    private static final Set<String> LISTS =
            Set.of("features", "Entries", "geographies", "objects", "geofences", "fences");
    private static final Set<String> WRAPPERS = Set.of("data", "geofencing_zones");

    private final FenceCollector collector;
    private int count;

    JsonFences(FenceCollector collector) {
        this.collector = collector;
    }

    void read(InputFile file) throws IOException {
        if (file.startsWith("\\{\\s*\"type\"\\s*:\\s*\"Topology\"")) {
            throw OtherFormats.convertible("TopoJSON");
        }
        boolean isGbfs = file.startsWith(".*\"geofencing_zones\"\\s*:\\s*\\{");
        new JsonItems(file, LISTS, WRAPPERS).forEach(item -> add(item, isGbfs), this::noteNextPage);
    }

    private void add(JsonItems.Item item, boolean isGbfs) {
        String place = "feature " + ++count;
        JsonNode feature;
        try {
            feature = item.value() instanceof ObjectNode object ? asGeoJson(object, item.list(), isGbfs) : item.value();
        } catch (Problem problem) {
            throw problem.kind() == Problem.Kind.INVALID && problem.code() != FileProblem.FILE_UNSUPPORTED
                    ? problem.withDetail("At " + place + ": " + problem.detail())
                    : problem;
        }
        collector.add(place, feature, collector.reprojection().stated(item.crs()));
    }

    private JsonNode asGeoJson(ObjectNode given, String list, boolean isGbfs) {
        if (given.has("GeofenceId")) {
            return amazonLocation(given);
        }
        if (given.has("geography_json") || given.path("geography").has("geography_json")) {
            return mds(given.get("geography") instanceof ObjectNode within ? within : given);
        }
        if (!given.has("geometry") && Traccar.isArea(given.path("area").asText())) {
            return Traccar.feature(given.remove("area").asText(), given, collector);
        }
        if (list.equals("objects") && given.get("object") instanceof ObjectNode object) {
            return object.set("id", given.get("id"));
        }
        if (given.has("arcs")
                || (given.has("attributes")
                        && given.path("geometry").isObject()
                        && !given.path("geometry").has("type"))) {
            throw OtherFormats.convertible(given.has("arcs") ? "TopoJSON" : "Esri JSON");
        }
        if (given.path("type").asText().equalsIgnoreCase("FeatureCollection")) {
            throw FileProblem.FILE_DAMAGED.refusal("features", "A FeatureCollection needs a list named features.");
        }
        if ((isGbfs || given.at("/properties/name/0").has("text"))
                && given.get("properties") instanceof ObjectNode properties) {
            gbfs(properties);
        }
        return ObjectCircles.feature(given).orElse(given);
    }

    private static ObjectNode amazonLocation(ObjectNode entry) {
        ObjectNode properties =
                entry.get("GeofenceProperties") instanceof ObjectNode given ? given : Json.MAPPER.createObjectNode();
        JsonNode shape = entry.path("Geometry");
        JsonNode geometry = Json.MAPPER.nullNode();
        if (shape.has("Geobuf")) {
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "The geofence " + Cells.shown(entry.path("GeofenceId").asText())
                            + " is stored as Geobuf. Remove it from the list, and import it from the GeoJSON that it was made of.");
        } else if (shape.path("Circle").get("Center") instanceof ArrayNode centre) {
            geometry = GeoJson.geometry("Point", centre);
            properties.set(FenceProperties.RADIUS, shape.path("Circle").get("Radius"));
        } else if (shape.get("Polygon") instanceof ArrayNode rings) {
            geometry = GeoJson.geometry("Polygon", rings);
        } else if (shape.get("MultiPolygon") instanceof ArrayNode polygons) {
            geometry = GeoJson.geometry("MultiPolygon", polygons);
        }
        if (entry.path("Status").asText().matches("DELETED|DELETING|FAILED")) {
            properties.put("active", false);
        }
        return GeoJson.feature(geometry, properties).set("id", entry.get("GeofenceId"));
    }

    /** A geography is one fence, of all its features. */
    private ObjectNode mds(ObjectNode geography) {
        JsonNode shapes = geography.remove("geography_json");
        Stream<JsonNode> features =
                shapes.has("features") ? shapes.path("features").valueStream() : Stream.of(shapes);
        JsonNode geometry = GeoJson.collection(features.map(each -> each.has("geometry") ? each.path("geometry") : each)
                .filter(JsonNode::isObject));
        takeTime(geography, "effective_date", "active_from");
        takeTime(geography, "retire_date", "active_until");
        return GeoJson.feature(geometry, geography).set("id", geography.remove("geography_id"));
    }

    /** From version 3, a zone's name is a list of translations. */
    private void gbfs(ObjectNode properties) {
        if (properties.get("name") instanceof ArrayNode translations) {
            properties.set("name", translations.path(0).get("text"));
        }
        takeTime(properties, "start", "active_from");
        takeTime(properties, "end", "active_until");
    }

    private void takeTime(ObjectNode properties, String theirs, String rule) {
        if (properties.hasNonNull(theirs)) {
            collector.rules().comesFrom(rule, theirs);
            properties.put(
                    rule,
                    Times.iso(Times.parse(theirs, properties.remove(theirs).asText())));
        }
    }

    private void noteNextPage(ObjectNode beside) {
        boolean hasMore = beside.hasNonNull("NextToken")
                || beside.path("cursor").asLong() != 0
                || beside.path("exceededTransferLimit").asBoolean()
                || beside.path("properties").path("exceededTransferLimit").asBoolean();
        if (hasMore) {
            collector.note(FileNote.LIST_UNFINISHED.saying(
                    "The file is one page of a longer list. Fetch the other pages too, and do not prune by it."));
        }
    }
}
