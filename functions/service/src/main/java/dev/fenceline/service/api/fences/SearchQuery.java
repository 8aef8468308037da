package dev.fenceline.service.api.fences;

import static dev.fenceline.service.catalogue.CatalogueRefusal.INVALID_FENCE_SEARCH;

import dev.fenceline.service.api.http.NearQuery;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.catalogue.FenceSearch;

/** Reads the filters of {@code GET /fences}. */
final class SearchQuery {
    private SearchQuery() {}

    static FenceSearch read(Query query) {
        NearQuery near = NearQuery.read(query, INVALID_FENCE_SEARCH);
        return new FenceSearch(
                null,
                query.get("q"),
                query.bbox(),
                NearQuery.point(query, "contains", INVALID_FENCE_SEARCH),
                near == null ? null : new FenceSearch.Near(near.point(), near.withinMeters()));
    }
}
