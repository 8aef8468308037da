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
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Backdating;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.ETags;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.CatalogueRefusal;
import dev.fenceline.service.catalogue.EditTerms;
import dev.fenceline.service.catalogue.FenceFinder;
import dev.fenceline.service.catalogue.FenceSearch;
import dev.fenceline.service.catalogue.Revisions;
import dev.fenceline.service.keys.Access;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.ServiceClock;
import java.util.List;

/** {@code /fences} and {@code /fence-defaults}. */
public final class FenceRoutes {
    private static final FenceRules DEFAULTS = FenceRules.DEFAULTS;

    private final FenceFinder finder;
    private final Revisions revisions;
    private final CatalogueEditor editor;
    private final ServiceClock clock;
    private final FenceReader reader = new FenceReader(DEFAULTS);

    public FenceRoutes(FenceFinder finder, Revisions revisions, CatalogueEditor editor, ServiceClock clock) {
        this.revisions = revisions;
        this.clock = clock;
        this.finder = finder;
        this.editor = editor;
    }

    public List<Route> routes() {
        return List.of(
                Route.write(POST, "/fences", this::saveAll),
                Route.forCustomersToo("/fences", this::list),
                Route.forCustomersToo("/fences/{id}", this::get),
                Route.write(PUT, "/fences/{id}", this::put),
                Route.write(PATCH, "/fences/{id}", this::patch),
                Route.write(DELETE, "/fences/{id}", this::delete),
                Route.keyed(GET, "/fence-defaults", Scope.READ, call -> FenceAnswers.defaults(DEFAULTS)));
    }

    private Audited saveAll(Call call) {
        return save(call, reader.readAll(call.jsonObject()));
    }

    private ApiResponse list(Call call, Visibility visibility) {
        Query query = call.query()
                .only("bbox", "q", "contains", "near", "within_meters", "consumer", "as_of", "limit", "cursor");
        Long asOfMillis = query.id("as_of") == null ? null : query.timeMillis("as_of");
        if (asOfMillis != null) {
            return FenceAnswers.page(asOf(call, query, asOfMillis), visibility);
        }
        FenceSearch search = SearchQuery.read(query).ofConsumer(visibility.consumer());
        return FenceAnswers.page(finder.find(visibility.owner(), search, Pages.requested(query)), visibility);
    }

    private Page<FenceFinder.Found> asOf(Call call, Query query, long timeMillis) {
        if (call.caller().access() instanceof Access.Customer) {
            throw new Problem(Problem.Kind.FORBIDDEN, "as_of", "A customer key sees only the fences that list it now.");
        }
        if (query.get("near") != null || query.get("consumer") != null) {
            throw new Problem(
                    CatalogueRefusal.INVALID_FENCE_SEARCH, "as_of", "as_of cannot be combined with near or consumer.");
        }
        return revisions.asOf(call.owner(), timeMillis, SearchQuery.read(query), Pages.requested(query));
    }

    private ApiResponse get(Call call, Visibility visibility) {
        return FenceAnswers.one(finder.get(visibility.owner(), call.id(), visibility.consumer()), visibility);
    }

    private Audited put(Call call) {
        return save(call, List.of(reader.readAs(idToWrite(call), call.jsonObject())));
    }

    private Audited save(Call call, List<FenceDraft> drafts) {
        EditTerms terms = terms(call);
        return call.audited(
                Action.FENCE_SAVED,
                drafts.stream().map(FenceDraft::id).toList(),
                () -> FenceAnswers.saved(editor.save(call.owner(), drafts, terms)));
    }

    private Audited patch(Call call) {
        String id = idToWrite(call);
        ObjectNode patch = call.jsonObject();
        EditTerms terms = terms(call);
        return call.audited(
                Action.FENCE_SAVED,
                List.of(id),
                () -> FenceAnswers.saved(
                        editor.patch(call.owner(), id, stored -> reader.readPatched(id, stored, patch), terms)));
    }

    private Audited delete(Call call) {
        String id = idToWrite(call);
        EditTerms terms = terms(call);
        return call.audited(Action.FENCE_DELETED, List.of(id), () -> {
            editor.delete(call.owner(), id, terms);
            return ApiResponse.empty(204);
        });
    }

    private String idToWrite(Call call) {
        return call.idToWrite(prefix -> finder.hasIdStartingWith(call.owner(), prefix));
    }

    private EditTerms terms(Call call) {
        return new EditTerms(
                call.caller().keyId(),
                Backdating.effectiveFromMillis(call.query().only(Backdating.PARAMETER), clock.nowMillis()),
                precondition(call));
    }

    private static CatalogueEditor.Precondition precondition(Call call) {
        String ifNoneMatch = call.header("if-none-match");
        boolean mustBeNew = ifNoneMatch != null && ifNoneMatch.strip().equals("*");
        return (fenceId, current) -> {
            ETags.requireMatch(call, current == null ? null : FenceAnswers.etag(current));
            if (mustBeNew && current != null) {
                throw new Problem(
                        CatalogueRefusal.FENCE_EXISTS,
                        "id",
                        "There is already a fence '" + fenceId + "'. Nothing was changed.");
            }
        };
    }
}
