package dev.fenceline.service.api.fences;

import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.catalogue.CatalogueRefusal;
import dev.fenceline.service.catalogue.FenceSearch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the filters of {@code GET /fences}. */
final class SearchQuery {
    private static final int MAX_WITHIN_METERS = 1_000_000;

    private SearchQuery() {}

    static FenceSearch read(Query query) {
        return new FenceSearch(query.get("q"), query.bbox(), point(query, "contains"), near(query));
    }

    private static FenceSearch.@Nullable Near near(Query query) {
        LonLat point = point(query, "near");
        Double meters = query.number("within_meters");
        if (point == null && meters == null) {
            return null;
        }
        if (point == null) {
            throw refusal("near", "within_meters needs near=lng,lat.");
        }
        if (meters == null || meters < 0 || meters > MAX_WITHIN_METERS) {
            throw refusal("within_meters", "near needs within_meters, from 0 to " + MAX_WITHIN_METERS + ".");
        }
        return new FenceSearch.Near(point, meters);
    }

    /** Takes a longitude past ±180, as a web map gives it. */
    private static @Nullable LonLat point(Query query, String name) {
        String text = query.get(name);
        if (text == null) {
            return null;
        }
        double[] degrees = Stream.of(text.split(",", -1))
                .map(String::strip)
                .mapToDouble(Decimals::parse)
                .toArray();
        if (degrees.length != 2 || !(Double.isFinite(degrees[0]) && Math.abs(degrees[1]) <= 90)) {
            throw refusal(name, name + " must be lng,lat in degrees, with the longitude first.");
        }
        return new LonLat(Math.IEEEremainder(degrees[0], 360), degrees[1]);
    }

    private static Problem refusal(String field, String detail) {
        return new Problem(CatalogueRefusal.INVALID_FENCE_SEARCH, field, detail);
    }
}
