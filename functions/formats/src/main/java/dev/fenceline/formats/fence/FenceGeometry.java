package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Checks the structure and size of a GeoJSON geometry. The engine checks its coordinates. */
final class FenceGeometry {
    private final String type;
    private final JsonNode coordinates;
    private int vertexCount;

    FenceGeometry(JsonNode geometry) {
        if (!geometry.isObject()) {
            throw FenceRefusal.MALFORMED_GEOMETRY.of("geometry", "geometry is missing, or is not a JSON object.");
        }
        String given = geometry.path("type").asText();
        JsonNode parts = geometry.path("coordinates");
        // A GIS layer of lines or points is often of the multi type throughout.
        boolean lonePart = (given.equals("MultiLineString") || given.equals("MultiPoint")) && parts.size() == 1;
        type = lonePart ? given.substring("Multi".length()) : given;
        coordinates = lonePart ? parts.path(0) : parts;
    }

    Shape shape(FenceProperties properties, Consumer<String> warnings) {
        return switch (type) {
            case "Polygon" -> Shape.polygons(List.of(rings(coordinates)), warnings);
            case "MultiPolygon" ->
                Shape.polygons(list(coordinates).valueStream().map(this::rings).toList(), warnings);
            case "LineString" -> Shape.corridor(line(coordinates), properties.radiusMeters(type));
            case "Point" -> {
                vertexCount = 1;
                var centre = new LonLat(ordinate(coordinates, 0), ordinate(coordinates, 1));
                yield Shape.circle(centre, properties.radiusMeters(type));
            }
            case "MultiPoint", "MultiLineString" ->
                throw FenceRefusal.UNSUPPORTED_GEOMETRY.of(
                        "geometry",
                        "a circle has one centre and a corridor one line, but this " + type + " has "
                                + coordinates.size() + ". Split it into single parts.");
            case "" ->
                throw FenceRefusal.MALFORMED_GEOMETRY.of(
                        "geometry", "the geometry has no type, so this is not GeoJSON. Export it as GeoJSON.");
            default ->
                throw FenceRefusal.UNSUPPORTED_GEOMETRY.of(
                        "geometry",
                        "the geometry's type must be Polygon, MultiPolygon, or Point or LineString with radius_meters,"
                                + " not '" + Problem.excerpt(type) + "'.");
        };
    }

    /** Known once the shape is made. */
    int vertexCount() {
        return vertexCount;
    }

    ObjectNode json() {
        return Json.MAPPER.createObjectNode().put("type", type).set("coordinates", coordinates);
    }

    private List<double[]> rings(JsonNode polygon) {
        return list(polygon).valueStream().map(ring -> line(ring, true)).toList();
    }

    private double[] line(JsonNode positions) {
        return line(positions, false);
    }

    private double[] line(JsonNode positions, boolean isRing) {
        int count = list(positions).size();
        boolean repeatsFirst = isRing && count > 1 && positions.path(0).equals(positions.path(count - 1));
        vertexCount += repeatsFirst ? count - 1 : count;
        if (vertexCount > Shape.MAX_VERTICES) {
            throw FenceRefusal.TOO_MANY_VERTICES.of(
                    "geometry",
                    String.format(
                            Locale.ROOT,
                            "the geometry has more than the limit of %,d vertices per fence. Simplify or split it.",
                            Shape.MAX_VERTICES));
        }
        double[] lonLats = new double[2 * count];
        for (int i = 0; i < lonLats.length; i++) {
            lonLats[i] = ordinate(positions.path(i / 2), i % 2);
        }
        return lonLats;
    }

    private double ordinate(JsonNode position, int axis) {
        if (!position.path(axis).isNumber()) {
            throw malformed();
        }
        return position.path(axis).asDouble();
    }

    private JsonNode list(JsonNode value) {
        if (!value.isArray() || value.isEmpty()) {
            throw malformed();
        }
        return value;
    }

    private Problem malformed() {
        String form = switch (type) {
            case "Point" -> "[lng, lat]";
            case "LineString" -> "[[lng, lat], ...]";
            case "Polygon" -> "[[[lng, lat], ...]]";
            default -> "[[[[lng, lat], ...]]]";
        };
        return FenceRefusal.MALFORMED_GEOMETRY.of(
                "coordinates", "the coordinates of a " + type + " must be numbers in the form " + form + ".");
    }
}
