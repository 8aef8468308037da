package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.InvalidFenceException;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks users' fences. Every refusal is a {@link Problem} that names the fence, the field and the cause. Thread-safe. */
public final class FenceReader {
    /** A fence that was checked when it was saved. */
    public record Stored(ObjectNode feature, Shape shape, int vertexCount) {}

    private final FenceRules defaults;

    /** @param defaults for the properties that a fence does not set */
    public FenceReader(FenceRules defaults) {
        this.defaults = defaults;
    }

    /** Reads a Feature, the circle shorthand or a bare geometry. */
    public FenceDraft read(ObjectNode feature, String idIfMissing) {
        GivenFeature given = GivenFeature.of(feature, "The fence");
        String id = given.id() == null ? idIfMissing : given.id();
        return read(given, id, label(id));
    }

    /** As {@link #read(ObjectNode, String)}, but refuses a Feature that has another id. */
    public FenceDraft readAs(String id, ObjectNode feature) {
        return read(withId(id, feature), id, label(id));
    }

    /** A shape that the patch leaves alone is not checked again, which can take seconds. */
    public FenceDraft readPatched(String id, Stored stored, ObjectNode patch) {
        return draft(withId(id, FencePatch.apply(patch, stored.feature)), id, label(id), stored);
    }

    /** Also reads a FeatureCollection. Missing ids are generated. */
    public List<FenceDraft> readAll(ObjectNode body) {
        List<FenceDraft> drafts = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        for (JsonNode member : GivenFeature.membersOf(body)) {
            String place = "Feature " + (drafts.size() + 1);
            GivenFeature given = GivenFeature.of(member, place);
            String id = given.id() == null ? Ids.random("fence_") : given.id();
            if (!ids.add(id)) {
                throw FenceRefusal.DUPLICATE_FENCE_ID.of(
                        "id", "Two features have the id '" + id + "'. Give each its own.");
            }
            drafts.add(read(given, id, given.id() == null ? place : label(id)));
        }
        return drafts;
    }

    /** @param label how a refusal names the fence */
    public FenceDraft read(GivenFeature given, String id, String label) {
        return draft(given, id, label, null);
    }

    private FenceDraft draft(GivenFeature given, String id, String label, @Nullable Stored before) {
        try {
            Ids.check("id", id);
            var properties = new FenceProperties(given.properties());
            FenceRules rules = properties.rules(defaults);
            Routing routing = properties.routing(id);
            var geometry = new FenceGeometry(given.geometry());
            ObjectNode feature =
                    Json.MAPPER.createObjectNode().put("type", "Feature").put("id", id);
            feature.set("geometry", geometry.json());
            feature.set("properties", properties.json());
            Stored same = before != null && hasSameShape(before.feature, feature) ? before : null;
            List<Warning> warnings = new ArrayList<>();
            Shape shape = same == null ? checkedShape(geometry, properties, rules, warnings::add) : same.shape;
            warnings.addAll(properties.warnings());
            return new FenceDraft(
                    id,
                    routing,
                    properties.active(),
                    rules,
                    properties.deleteAtMillis(),
                    shape,
                    same == null ? geometry.vertexCount() : same.vertexCount,
                    feature,
                    properties.blankSettings(),
                    List.copyOf(warnings));
        } catch (Problem problem) {
            throw GivenFeature.labelled(label, problem);
        }
    }

    /** The enter margin counts too, because the check is what warns of one that does not fit. */
    private static boolean hasSameShape(ObjectNode before, ObjectNode after) {
        return before.path("geometry").equals(after.path("geometry"))
                && Stream.of(FenceProperty.RADIUS_METERS, FenceProperty.ENTER_MARGIN_METERS)
                        .allMatch(property -> number(before, property) == number(after, property));
    }

    private static double number(ObjectNode feature, FenceProperty property) {
        return feature.path("properties").path(property.key()).asDouble(-1);
    }

    private static Shape checkedShape(
            FenceGeometry geometry, FenceProperties properties, FenceRules rules, Consumer<Warning> warnings) {
        Shape shape;
        try {
            shape = geometry.shape(
                    properties, repair -> warnings.accept(new Warning(FenceWarning.GEOMETRY_REPAIRED, repair)));
        } catch (InvalidFenceException e) {
            throw FenceRefusal.UNUSABLE_SHAPE.of("geometry", String.valueOf(e.getMessage()));
        }
        shape.shrunkEnterMarginMeters(rules.enterMarginMeters())
                .ifPresent(meters -> warnings.accept(new Warning(
                        FenceWarning.ENTER_MARGIN_SHRUNK,
                        String.format(
                                Locale.ROOT,
                                "The fence, or a part of it, is too narrow for an enter margin of %.1f m, so %.1f m is used there.",
                                rules.enterMarginMeters(),
                                meters))));
        return shape;
    }

    private static GivenFeature withId(String id, ObjectNode feature) {
        GivenFeature given = GivenFeature.of(feature, "The fence");
        if (given.id() != null && !given.id().equals(id)) {
            throw FenceRefusal.FENCE_ID_MISMATCH.of(
                    "id", "The body's id is '" + given.id() + "', but the path's is '" + id + "'.");
        }
        return given;
    }

    private static String label(String id) {
        return "Fence '" + id + "'";
    }
}
