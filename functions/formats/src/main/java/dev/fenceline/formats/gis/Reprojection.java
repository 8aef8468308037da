package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.crs.CoordinateSystem;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Warning;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings one file's features to WGS84, from whichever system is stated for each. */
public final class Reprojection {
    /** A millimetre. */
    private static final double STEPS_PER_DEGREE = 1e8;

    /** About a metre. An edge that would stray further from its projected course gets more vertices. */
    private static final double MAX_BEND_DEGREES = 1e-5;

    private static final int MAX_HALVINGS = 8;
    private static final int MAX_SYSTEMS = 200;

    private final @Nullable CoordinateSystem fallback;
    private final Map<String, CoordinateSystem> byName = new HashMap<>();
    private final Set<CoordinateSystem> used = new LinkedHashSet<>();

    /** Of the present feature, with those that its edges have gained. */
    private long vertices;

    /** @param fallback the name of the system of features that state none */
    public Reprojection(@Nullable String fallback) {
        this.fallback = fallback == null ? null : CoordinateSystem.named(fallback);
    }

    /** The system that the {@code crs} member of older GeoJSON names, if it is there. */
    public @Nullable CoordinateSystem stated(JsonNode crs) {
        if (crs.isMissingNode()
                || crs.isNull()
                || (crs.isTextual() && crs.asText().isBlank())) {
            return null;
        }
        JsonNode members = crs.path("properties");
        String name = (crs.isValueNode() ? crs : members.path(members.has("name") ? "name" : "code")).asText("");
        if (byName.size() > MAX_SYSTEMS) {
            throw FileProblem.FILE_TOO_LARGE.refusal("The file has more than " + MAX_SYSTEMS + " coordinate systems.");
        }
        return byName.computeIfAbsent(name.strip(), CoordinateSystem::named);
    }

    /**
     * Converts a Feature or bare geometry in place.
     *
     * @param ofFile the system of the layer or collection, which the feature's own outranks
     * @return whether any system was stated
     */
    public boolean toLonLat(ObjectNode feature, @Nullable CoordinateSystem ofFile) {
        ObjectNode geometry = feature.get("geometry") instanceof ObjectNode within ? within : feature;
        Optional<CoordinateSystem> system = Stream.of(
                        stated(geometry.path("crs")), stated(feature.path("crs")), ofFile, fallback)
                .filter(Objects::nonNull)
                .filter(found -> fallback == null || !found.isLocal())
                .findFirst();
        geometry.remove("crs");
        feature.remove("crs");
        system.filter(found -> !found.isLonLat()).ifPresent(found -> {
            used.add(found);
            vertices = 0;
            convert(geometry, found);
        });
        return system.isPresent();
    }

    public List<Warning> notes() {
        return used.stream()
                .flatMap(system -> system.note().stream())
                .distinct()
                .toList();
    }

    private void convert(JsonNode geometry, CoordinateSystem system) {
        geometry.path("geometries").forEach(part -> convert(part, system));
        if (geometry instanceof ObjectNode object && object.has("coordinates")) {
            boolean hasEdges =
                    system.isProjected() && !object.path("type").asText().equals("MultiPoint");
            object.set("coordinates", converted(object.path("coordinates"), system, hasEdges));
        }
    }

    /** What is malformed stays so, for the fence's own checks to name. */
    private JsonNode converted(JsonNode coordinates, CoordinateSystem system, boolean hasEdges) {
        if (isPosition(coordinates)) {
            return rounded(system.toLonLat(
                    coordinates.path(0).asDouble(), coordinates.path(1).asDouble()));
        }
        if (!coordinates.isArray()) {
            return coordinates;
        }
        if (hasEdges && coordinates.valueStream().allMatch(Reprojection::isPosition)) {
            return line(coordinates, system);
        }
        return GeoJson.list(coordinates.valueStream().map(part -> converted(part, system, hasEdges)));
    }

    private record Vertex(double x, double y, LonLat place) {
        Vertex(double x, double y, CoordinateSystem system) {
            this(x, y, system.toLonLat(x, y));
        }
    }

    private ArrayNode line(JsonNode positions, CoordinateSystem system) {
        ArrayNode line = Json.MAPPER.createArrayNode();
        Vertex last = null;
        for (JsonNode position : positions) {
            var next = new Vertex(position.path(0).asDouble(), position.path(1).asDouble(), system);
            if (last != null) {
                addBends(last, next, system, MAX_HALVINGS, line);
            }
            line.add(rounded(next.place));

            last = next;
        }
        return line;
    }

    private void addBends(Vertex from, Vertex to, CoordinateSystem system, int halvings, ArrayNode line) {
        double east = to.place.lon() - from.place.lon();
        double north = to.place.lat() - from.place.lat();
        double length = Math.hypot(east, north);
        // An edge under about 500 m bends by centimetres.
        if (halvings == 0 || length < 0.005 || Math.abs(east) > 180) {
            return;
        }
        var middle = new Vertex((from.x + to.x) / 2, (from.y + to.y) / 2, system);
        double bend = (east * (middle.place.lat() - from.place.lat()) - north * (middle.place.lon() - from.place.lon()))
                / length;
        if (Math.abs(bend) > MAX_BEND_DEGREES) {
            addBends(from, middle, system, halvings - 1, line);
            line.add(rounded(middle.place));
            addBends(middle, to, system, halvings - 1, line);
        }
    }

    private static boolean isPosition(JsonNode value) {
        return value.path(0).isNumber() && value.path(1).isNumber();
    }

    private ArrayNode rounded(LonLat place) {
        GeoJson.requireFewVertices(++vertices);
        return GeoJson.position(
                Math.rint(place.lon() * STEPS_PER_DEGREE) / STEPS_PER_DEGREE,
                Math.rint(place.lat() * STEPS_PER_DEGREE) / STEPS_PER_DEGREE);
    }
}
