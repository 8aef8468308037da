package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.InvalidFenceException;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Checks users' fences. Every refusal is a {@link Problem} that names the fence, the field and the cause. Thread-safe. */
public final class FenceReader {
    private final FenceRules defaults;

    /** @param defaults for the properties that a fence does not set */
    public FenceReader(FenceRules defaults) {
        this.defaults = defaults;
    }

    /** Reads a Feature, the circle shorthand or a bare geometry. */
    public FenceDraft read(ObjectNode feature, String idIfMissing) {
        GivenFeature given = GivenFeature.of(feature, "The fence");
        String id = given.id() == null ? idIfMissing : given.id();
        return read(given, id, "Fence '" + id + "'");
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
                throw Problem.invalid("id", "Two features have the id '" + id + "'. Give each its own.");
            }
            drafts.add(read(given, id, given.id() == null ? place : "Fence '" + id + "'"));
        }
        return drafts;
    }

    /** @param label how a refusal names the fence */
    public FenceDraft read(GivenFeature given, String id, String label) {
        try {
            return draft(given, Ids.check("id", id));
        } catch (Problem problem) {
            throw GivenFeature.labelled(label, problem);
        }
    }

    private FenceDraft draft(GivenFeature given, String id) {
        var properties = new FenceProperties(given.properties());
        FenceRules rules = properties.rules(defaults);
        var geometry = new FenceGeometry(given.geometry());
        List<String> warnings = new ArrayList<>();
        Shape shape;
        try {
            shape = geometry.shape(properties, warnings::add);
        } catch (InvalidFenceException e) {
            throw Problem.invalid("geometry", String.valueOf(e.getMessage()));
        }
        shape.shrunkEnterMarginMeters(rules.enterMarginMeters())
                .ifPresent(meters -> warnings.add(String.format(
                        Locale.ROOT,
                        "The fence, or a part of it, is too narrow for an enter margin of %.1f m, so %.1f m is used there.",
                        rules.enterMarginMeters(),
                        meters)));
        if (rules.assets() != null && rules.assets().isEmpty()) {
            warnings.add("assets is an empty list, so the fence applies to no asset. Leave it out to mean all.");
        }
        ObjectNode feature =
                Json.MAPPER.createObjectNode().put("type", "Feature").put("id", id);
        feature.set("geometry", geometry.json());
        feature.set("properties", properties.json());
        return new FenceDraft(
                id,
                properties.routing(id),
                properties.active(),
                rules,
                shape,
                geometry.vertexCount(),
                feature,
                List.copyOf(warnings));
    }
}
