package dev.fenceline.service.api.fences;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.PATCH;
import static dev.fenceline.service.api.http.Route.Method.POST;
import static dev.fenceline.service.api.http.Route.Method.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.ETags;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.CatalogueRefusal;
import dev.fenceline.service.catalogue.FenceFinder;
import dev.fenceline.service.keys.Scope;
import java.util.List;

/** {@code /fences} and {@code /fence-defaults}. */
public final class FenceRoutes {
    private static final FenceRules DEFAULTS = FenceRules.DEFAULTS;

    private final FenceFinder finder;
    private final CatalogueEditor editor;
    private final FenceReader reader = new FenceReader(DEFAULTS);

    public FenceRoutes(FenceFinder finder, CatalogueEditor editor) {
        this.finder = finder;
        this.editor = editor;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(POST, "/fences", Scope.ADMIN, this::saveAll),
                Route.keyed(GET, "/fences", Scope.READ, this::list),
                Route.keyed(GET, "/fences/{id}", Scope.READ, this::get),
                Route.keyed(PUT, "/fences/{id}", Scope.ADMIN, this::put),
                Route.keyed(PATCH, "/fences/{id}", Scope.ADMIN, this::patch),
                Route.keyed(DELETE, "/fences/{id}", Scope.ADMIN, this::delete),
                Route.keyed(GET, "/fence-defaults", Scope.READ, call -> FenceAnswers.defaults(DEFAULTS)));
    }

    private ApiResponse saveAll(Call call) {
        return FenceAnswers.saved(editor.save(call.owner(), reader.readAll(call.jsonObject()), precondition(call)));
    }

    private ApiResponse list(Call call) {
        Query query = call.query().only("bbox", "q", "contains", "near", "within_meters", "limit", "cursor");
        return FenceAnswers.page(finder.find(call.owner(), SearchQuery.read(query), Pages.requested(query)));
    }

    private ApiResponse get(Call call) {
        return FenceAnswers.one(finder.get(call.owner(), call.id()));
    }

    private ApiResponse put(Call call) {
        FenceDraft draft = reader.readAs(idToWrite(call), call.jsonObject());
        return FenceAnswers.saved(editor.save(call.owner(), List.of(draft), precondition(call)));
    }

    private ApiResponse patch(Call call) {
        String id = idToWrite(call);
        ObjectNode patch = call.jsonObject();
        return FenceAnswers.saved(
                editor.revise(call.owner(), id, stored -> reader.readPatched(id, stored, patch), precondition(call)));
    }

    private ApiResponse delete(Call call) {
        editor.delete(call.owner(), idToWrite(call), precondition(call));
        return ApiResponse.empty(204);
    }

    private String idToWrite(Call call) {
        return call.idToWrite(prefix -> finder.hasIdStartingWith(call.owner(), prefix));
    }

    private static CatalogueEditor.Precondition precondition(Call call) {
        String ifNoneMatch = call.header("if-none-match");
        boolean mustBeNew = ifNoneMatch != null && ifNoneMatch.strip().equals("*");
        return current -> {
            ETags.requireMatch(call, current == null ? null : FenceAnswers.etag(current));
            if (mustBeNew && current != null) {
                throw new Problem(
                        CatalogueRefusal.FENCE_EXISTS,
                        "id",
                        "There is already a fence '" + current.id() + "'. Nothing was changed.");
            }
        };
    }
}
