package dev.fenceline.service.api.http;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets pages of any origin call the API. That gives them nothing of a user's, since no cookie is ever used. */
final class Cors {
    static final Map<String, String> HEADERS = Map.of(
            "Access-Control-Allow-Origin", "*",
            "Access-Control-Expose-Headers", "ETag, Retry-After, Content-Disposition");

    /** The same for every path, so that a page can read the API's own 404 or 405. The wildcard leaves out Authorization. */
    static final ApiResponse PREFLIGHT = ApiResponse.empty(204)
            .withHeader(
                    "Access-Control-Allow-Methods",
                    Stream.of(Route.Method.values()).map(Enum::name).collect(Collectors.joining(", ")))
            .withHeader("Access-Control-Allow-Headers", "Authorization, *")
            .withHeader("Access-Control-Max-Age", "7200");

    private Cors() {}
}
