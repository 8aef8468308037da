package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.crs.CoordinateSystem;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.gis.Reprojection;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a file's features as GeoJSON, sets aside those that are no fence, and hands on the rest in WGS84, named. */
final class FenceCollector {
    private static final int EXAMPLES = 5;
    private static final double MAX_DEGREES = 360;

    private final Consumer<FileFence> action;
    private final Reprojection reprojection;
    private final FenceNames names;
    private final FenceBudget budget = new FenceBudget();
    private final FenceIds ids = new FenceIds();
    private final RuleColumns rules = new RuleColumns();
    private final List<Skipped> skipped = new ArrayList<>();
    private final Set<Warning> notes = new LinkedHashSet<>();

    FenceCollector(FenceOptions options, Consumer<FileFence> action) {
        this.action = action;
        reprojection = new Reprojection(options.crs());
        names = new FenceNames(options.nameProperty());
    }

    Reprojection reprojection() {
        return reprojection;
    }

    RuleColumns rules() {
        return rules;
    }

    /**
     * @param place such as "line 7"
     * @param system that its layer or collection states
     */
    void add(String place, JsonNode given, @Nullable CoordinateSystem system) {
        boolean hasSystem = given instanceof ObjectNode object && toLonLat(place, object, system);
        GivenFeature feature = GivenFeature.of(given, "At " + place);
        String label = Optional.ofNullable(feature.id())
                .or(feature::name)
                .map(name -> Cells.shown(name) + " (" + place + ")")
                .orElse(place);
        if (isType(feature.geometry(), "GeometryCollection")) {
            feature = new GivenFeature(feature.id(), oneGeometry(feature, label), feature.properties());
        }
        Optional<String> whyNoFence =
                FlatShapes.isFlat(feature.geometry()) ? Optional.of("its shape has no area") : feature.whyNoFence();
        if (whyNoFence.isPresent()) {
            skip(feature, FileNote.NOT_A_FENCE, label, whyNoFence.get());
            return;
        }
        if (!hasSystem) {
            requireDegrees(feature.geometry(), label);
        }
        budget.add(label, feature);
        ids.add(label, feature);
        names.name(feature);
        rules.review(feature.properties());
        action.accept(new FileFence(label, feature));
    }

    void skip(FileNote code, String what, String why) {
        skip(new Skipped(null, null, code, what + ": " + why + "."));
    }

    void note(Warning note) {
        notes.add(note);
    }

    FenceScan finish(String fileStem) {
        if (ids.isEmpty()) {
            throw FileProblem.NO_FENCES.refusal(skipped.stream()
                    .limit(EXAMPLES)
                    .map(each -> "\n  Skipped " + each.message())
                    .collect(Collectors.joining("", "There is no fence in the file.", "")));
        }
        List<Warning> all = Stream.of(reprojection.notes(), notes, names.finish(), rules.notes())
                .<Warning>flatMap(Collection::stream)
                .toList();
        return new FenceScan(ids.finish(fileStem), skipped, all);
    }

    private void skip(GivenFeature feature, FileNote code, String what, String why) {
        skip(new Skipped(feature.id(), feature.name().orElse(null), code, what + ": " + why + "."));
    }

    private void skip(Skipped one) {
        budget.add(one);
        skipped.add(one);
    }

    private boolean toLonLat(String place, ObjectNode feature, @Nullable CoordinateSystem system) {
        try {
            return reprojection.toLonLat(feature, system);
        } catch (Problem problem) {
            throw problem.withDetail("At " + place + ": " + problem.detail());
        }
    }

    private static void requireDegrees(JsonNode geometry, String label) {
        JsonNode position = geometry.path("coordinates");
        while (position.path(0).isArray()) {
            position = position.path(0);
        }
        double lon = position.path(0).asDouble();
        double lat = position.path(1).asDouble();
        if (Math.abs(lon) > MAX_DEGREES || Math.abs(lat) > MAX_DEGREES) {
            throw FileProblem.CRS_UNKNOWN.refusal(
                    "crs",
                    "Fence " + label + " has coordinates that are not degrees. "
                            + Cells.adviceOnDegreesAndMinutes(lon, lat)
                                    .orElse("They look projected, and the file states no system. Name it, as in --crs"
                                            + " EPSG:25832, or export the layer as EPSG:4326."));
        }
    }

    /** Map editors pair an area or a route with a pin for its label. The fence is the areas, or else the lines. */
    private JsonNode oneGeometry(GivenFeature feature, String label) {
        List<JsonNode> parts = leaves(feature.geometry()).toList();
        JsonNode geometry = parts.isEmpty() ? Json.MAPPER.nullNode() : parts.get(0);
        Optional<String> kind = Stream.of("Polygon", "LineString", "Point")
                .filter(type -> parts.stream().anyMatch(part -> isKind(part, type)))
                .findFirst();
        if (parts.size() > 1 && kind.isPresent()) {
            String type = kind.get();
            geometry = GeoJson.geometry(
                    "Multi" + type,
                    GeoJson.list(parts.stream()
                            .filter(part -> isKind(part, type))
                            .flatMap(part -> isType(part, type)
                                    ? Stream.of(part.path("coordinates"))
                                    : part.path("coordinates").valueStream())));
            if (!parts.stream().allMatch(part -> isKind(part, type))) {
                boolean areas = type.equals("Polygon");
                skip(
                        feature,
                        FileNote.PARTS_LEFT_OUT,
                        (areas ? "the points and lines of " : "the points of ") + label,
                        "only its " + (areas ? "areas" : "lines") + " are the fence");
            }
        }
        return geometry;
    }

    private static boolean isKind(JsonNode geometry, String singleType) {
        return isType(geometry, singleType) || isType(geometry, "Multi" + singleType);
    }

    private static Stream<JsonNode> leaves(JsonNode geometry) {
        return isType(geometry, "GeometryCollection")
                ? geometry.path("geometries").valueStream().flatMap(FenceCollector::leaves)
                : Stream.of(geometry);
    }

    private static boolean isType(JsonNode geometry, String type) {
        return geometry.path("type").asText().equals(type);
    }
}
