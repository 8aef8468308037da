package dev.fenceline.service.api.fences;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.PATCH;
import static dev.fenceline.service.api.http.Route.Method.POST;
import static dev.fenceline.service.api.http.Route.Method.PUT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Bounds;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.CatalogueStore;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** {@code /fences}. */
public final class FenceRoutes {
    private static final int MAX_WARNINGS = 1_000;
    private static final Set<String> FEATURE_MEMBERS = Set.of("type", "id", "geometry", "properties", "bbox");

    private static final Set<String> GEOMETRY_MEMBERS = Set.of("coordinates", "center_lat", "center_lng", "center_lon");

    private record Warning(String fenceId, String message) {}

    private record SavedFences(List<Object> items, List<Warning> warnings) {}

    private record BareFeature(String type, String id) {}

    private final Catalogues catalogues;
    private final CatalogueEditor editor;
    private final FenceReader reader = new FenceReader(FenceRules.DEFAULTS);

    public FenceRoutes(Backend backend, Catalogues catalogues) {
        this.catalogues = catalogues;
        this.editor = new CatalogueEditor(backend, catalogues);
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(POST, "/fences", Scope.ADMIN, this::saveAll),
                Route.keyed(GET, "/fences", Scope.READ, this::list),
                Route.keyed(GET, "/fences/{id}", Scope.READ, this::get),
                Route.keyed(PUT, "/fences/{id}", Scope.ADMIN, this::put),
                Route.keyed(PATCH, "/fences/{id}", Scope.ADMIN, this::patch),
                Route.keyed(DELETE, "/fences/{id}", Scope.ADMIN, this::delete));
    }

    private ApiResponse saveAll(Call call) {
        List<FenceDraft> drafts = reader.readAll(call.jsonObject());
        return respond(editor.save(call.owner(), catalogue -> drafts));
    }

    private ApiResponse list(Call call) {
        Query query = call.query().only("bbox", "limit", "cursor");
        String bbox = query.get("bbox");
        Bounds view = bbox == null ? null : bounds(bbox);
        Page<CatalogueStore.Full> page =
                catalogues.read(call.owner(), catalogue -> catalogue.page(Pages.requested(query), view));
        return Pages.respond(page, full -> full.entry().id(), full -> Json.verbatim(full.feature()));
    }

    private ApiResponse get(Call call) {
        return ApiResponse.json(
                200, Json.verbatim(catalogues.read(call.owner(), catalogue -> catalogue.feature(call.id()))));
    }

    private ApiResponse put(Call call) {
        List<FenceDraft> drafts = List.of(readAs(call.id(), call.jsonObject()));
        return respond(editor.save(call.owner(), catalogue -> drafts));
    }

    /** Merges inside the edit, so that two patches at once both take effect. */
    private ApiResponse patch(Call call) {
        ObjectNode patch = call.jsonObject();
        return respond(editor.save(
                call.owner(),
                catalogue -> List.of(readAs(
                        call.id(), patched(StoredJson.read(catalogue.feature(call.id()), ObjectNode.class), patch)))));
    }

    private ApiResponse delete(Call call) {
        editor.delete(call.owner(), call.id());
        return ApiResponse.empty(204);
    }

    private FenceDraft readAs(String id, ObjectNode feature) {
        FenceDraft draft = reader.read(feature, id);
        if (!draft.id().equals(id)) {
            throw Problem.invalid("id", "The body's id is '" + draft.id() + "', but the path's is '" + id + "'.");
        }
        return draft;
    }

    /** Each given property replaces the stored one, and null removes it. Properties may also stand at the top of the patch. */
    private static ObjectNode patched(ObjectNode feature, ObjectNode patch) {
        if (patch.hasNonNull("properties") && !patch.get("properties").isObject()) {
            throw Problem.invalid("properties", "properties must be an object.");
        }
        ObjectNode properties = feature.withObjectProperty("properties");
        BiConsumer<String, JsonNode> merge = (given, value) -> {
            // Settings are read in any case and stored in lower case.
            String name =
                    FenceProperties.isSetting(given) && !properties.has(given) ? given.toLowerCase(Locale.ROOT) : given;
            if (value.isNull()) {
                properties.remove(name);
            } else {
                properties.set(name, value);
            }
        };
        patch.path("properties").forEachEntry(merge);
        patch.forEachEntry((name, value) -> {
            if (GEOMETRY_MEMBERS.contains(name)) {
                throw Problem.invalid(
                        name, name + " cannot be patched on its own. To move a fence, send its geometry.");
            }
            if (!FEATURE_MEMBERS.contains(name)) {
                merge.accept(name, value);
            } else if (!name.equals("properties")) {
                feature.set(name, value);
            }
        });
        return feature;
    }

    /** Lambda cannot return more than 6 MB, so the answer to a very large save shortens its items and warnings. */
    private static ApiResponse respond(List<CatalogueEditor.Saved> saved) {
        boolean fits = saved.stream().mapToLong(each -> each.feature().length).sum() <= Limits.PAGE_BYTES;
        List<Object> items = saved.stream()
                .<Object>map(each -> fits
                        ? Json.verbatim(each.feature())
                        : new BareFeature("Feature", each.draft().id()))
                .toList();
        List<Warning> all = saved.stream()
                .flatMap(each -> each.draft().warnings().stream()
                        .map(message -> new Warning(each.draft().id(), message)))
                .toList();
        List<Warning> shown = new ArrayList<>(all.subList(0, Math.min(all.size(), MAX_WARNINGS)));
        if (all.size() > MAX_WARNINGS) {
            shown.add(new Warning(
                    all.get(MAX_WARNINGS).fenceId(),
                    (all.size() - MAX_WARNINGS) + " more warnings, from this fence on, are left out."));
        }
        return ApiResponse.json(200, new SavedFences(items, shown));
    }

    /** Takes what web maps give: longitudes past ±180, and a view wider than the world. */
    private static Bounds bounds(String bbox) {
        Problem refusal = Problem.invalid("bbox", "bbox must be west,south,east,north in degrees.");
        double[] edges;
        try {
            edges = Stream.of(bbox.split(",", -1))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
        } catch (NumberFormatException e) {
            throw refusal;
        }
        if (edges.length != 4
                || !Arrays.stream(edges).allMatch(Double::isFinite)
                || edges[1] > edges[3]
                || edges[1] < -90
                || edges[3] > 90) {
            throw refusal;
        }
        return edges[2] - edges[0] >= 360
                ? new Bounds(-180, edges[1], 180, edges[3])
                : new Bounds(Math.IEEEremainder(edges[0], 360), edges[1], Math.IEEEremainder(edges[2], 360), edges[3]);
    }
}
