package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;

/** Builds the GeoJSON that the other formats are turned into. */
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

    public static ObjectNode of(Geometry geometry) {
        requireFewVertices(geometry.getNumPoints());
        return convert(geometry);
    }

    /** Refuses early what could be no fence, and would take much memory as JSON. A ring repeats one point. */
    public static void requireFewVertices(long points) {
        if (points > 2L * Shape.MAX_VERTICES) {
            throw FileProblem.FILE_TOO_LARGE.refusal(
                    "geometry",
                    String.format(
                            Locale.ROOT,
                            "A shape has more than the limit of %,d vertices per fence. Simplify or split it.",
                            Shape.MAX_VERTICES));
        }
    }

    private static ObjectNode convert(Geometry geometry) {
        if (geometry instanceof Point point) {
            return geometry("Point", position(point.getX(), point.getY()));
        }
        if (geometry instanceof LineString line) {
            return geometry("LineString", positions(line));
        }
        if (geometry instanceof Polygon polygon) {
            Stream<LineString> holes =
                    IntStream.range(0, polygon.getNumInteriorRing()).mapToObj(polygon::getInteriorRingN);
            return geometry(
                    "Polygon",
                    list(Stream.concat(Stream.of(polygon.getExteriorRing()), holes)
                            .map(GeoJson::positions)));
        }
        return collection(IntStream.range(0, geometry.getNumGeometries())
                .mapToObj(geometry::getGeometryN)
                .filter(part -> !part.isEmpty())
                .map(GeoJson::convert));
    }

    private static ArrayNode positions(LineString line) {
        return list(Stream.of(line.getCoordinates()).map(vertex -> position(vertex.x, vertex.y)));
    }
}
