package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes a file's features as GeoJSON, sets aside those that are no fence, and gives the rest ids that every reading repeats. */
final class FenceCollector {
    private static final int SUFFIX_CHARACTERS = 8;
    private static final int EXAMPLES = 5;

    private record Placed(String place, GivenFeature feature) {
        String label() {
            return Optional.ofNullable(feature.id())
                    .or(feature::name)
                    .map(name -> Cells.shown(name) + " (" + place + ")")
                    .orElse(place);
        }
    }

    private final List<Placed> fences = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    /** @param place such as "line 7" */
    void add(String place, JsonNode feature) {
        var placed = new Placed(place, GivenFeature.of(feature, "At " + place));
        if (isType(placed.feature.geometry(), "GeometryCollection")) {
            placed = withOneGeometry(placed);
        }
        Optional<String> whyNoFence = placed.feature.whyNoFence();
        if (whyNoFence.isPresent()) {
            skip(placed.label(), whyNoFence.get());
        } else {
            fences.add(placed);
        }
    }

    void skip(String what, String why) {
        skipped.add(what + ": " + why + ".");
    }

    FenceFile finish(FenceRules defaults, String fileStem) {
        if (fences.isEmpty()) {
            throw FileProblem.NO_FENCES.refusal(skipped.stream()
                    .limit(EXAMPLES)
                    .map(note -> "\n  Skipped " + note)
                    .collect(Collectors.joining("", "There is no fence in the file.", "")));
        }
        var reader = new FenceReader(defaults);
        List<String> ids = ids(fileStem);
        List<FenceDraft> drafts = new ArrayList<>();
        for (int i = 0; i < fences.size(); i++) {
            drafts.add(reader.read(
                    fences.get(i).feature, ids.get(i), "Fence " + fences.get(i).label()));
        }
        return new FenceFile(drafts, skipped);
    }

    /** Given ids come first, then each name for its first bearer, and only then numbered names. */
    private List<String> ids(String fileStem) {
        Map<String, Placed> holders = new HashMap<>();
        for (Placed fence : fences) {
            Placed other = fence.feature.id() == null ? null : holders.put(fence.feature.id(), fence);
            if (other != null) {
                throw FileProblem.ID_REPEATED.refusal(
                        "id",
                        "Fences " + other.label() + " and " + fence.label() + " have the same id. Give each its own,"
                                + " or remove the ids so that names are used.");
            }
        }
        List<String> wanted =
                fences.stream().map(fence -> wantedId(fence.feature, fileStem)).toList();
        Set<String> taken = new HashSet<>(wanted);
        Map<String, Integer> lastNumbers = new HashMap<>();
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < fences.size(); i++) {
            String id = wanted.get(i);
            if (fences.get(i).feature.id() == null && holders.putIfAbsent(id, fences.get(i)) != null) {
                do {
                    id = wanted.get(i) + "-" + (1 + lastNumbers.merge(wanted.get(i), 1, Integer::sum));
                } while (!taken.add(id));
            }
            ids.add(id);
        }
        return ids;
    }

    /** Of several nameless fences each is known by its shape, which outlasts a change of their order. */
    private String wantedId(GivenFeature feature, String fileStem) {
        if (feature.id() != null) {
            return feature.id();
        }
        String name = feature.name()
                .orElseGet(() -> fences.size() == 1
                        ? fileStem
                        : "fence-" + Ids.derive(Json.text(feature.geometry())).substring(0, 12));
        String line = name.replaceAll("[\\p{Cc} ]+", " ").strip();
        int length = Math.min(line.codePointCount(0, line.length()), Limits.ID_CHARACTERS - SUFFIX_CHARACTERS);
        return line.substring(0, line.offsetByCodePoints(0, length));
    }

    /** Map editors pair an area or a route with a pin for its label. The fence is the areas, or else the lines. */
    private Placed withOneGeometry(Placed placed) {
        List<JsonNode> parts = leaves(placed.feature.geometry()).toList();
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
                        (areas ? "the points and lines of " : "the points of ") + placed.label(),
                        "only its " + (areas ? "areas" : "lines") + " are the fence");
            }
        }
        return new Placed(placed.place, new GivenFeature(placed.feature.id(), geometry, placed.feature.properties()));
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
