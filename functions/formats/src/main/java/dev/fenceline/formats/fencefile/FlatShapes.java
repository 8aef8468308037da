package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.util.stream.Stream;
import org.locationtech.jts.algorithm.Area;
import org.locationtech.jts.geom.Coordinate;

/** Finds the polygons that have no area, such as a map editor leaves of a drawing that was given up. */
final class FlatShapes {
    /** About a square metre. */
    private static final double SURE_SQUARE_DEGREES = 1e-10;

    private static final FenceReader READER = new FenceReader(FenceRules.DEFAULTS);

    private FlatShapes() {}

    /** The engine decides, but is slow, and so is asked only where a sum of areas leaves a doubt. */
    static boolean isFlat(JsonNode geometry) {
        JsonNode coordinates = geometry.path("coordinates");
        boolean inDoubt = switch (geometry.path("type").asText()) {
            case "Polygon" -> !surelyHasArea(coordinates);
            case "MultiPolygon" -> coordinates.valueStream().noneMatch(FlatShapes::surelyHasArea);
            default -> false;
        };
        try {
            if (inDoubt) {
                READER.read(new GivenFeature(null, geometry, Json.MAPPER.createObjectNode()), "shape", "It");
            }
            return false;
        } catch (Problem problem) {
            return problem.detail().contains("has no area");
        }
    }

    private static boolean surelyHasArea(JsonNode rings) {
        double holes = rings.valueStream().skip(1).mapToDouble(FlatShapes::area).sum();
        return area(rings.path(0)) - holes > SURE_SQUARE_DEGREES;
    }

    private static double area(JsonNode ring) {
        return Area.ofRing(Stream.concat(ring.valueStream(), Stream.of(ring.path(0)))
                .map(position -> new Coordinate(
                        position.path(0).asDouble(), position.path(1).asDouble()))
                .toArray(Coordinate[]::new));
    }
}
