package dev.fenceline.service.api.http;

import dev.fenceline.service.keys.Scope;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One method and path of the API.
 *
 * @param path segments in braces are parameters, as in {@code /fences/{id}}
 * @param scope what the key must cover, or null if no key is needed
 */
public record Route(
        Method method, String path, @Nullable Scope scope, KeyPlace keyPlace, Function<Call, ApiResponse> handler) {
    public enum Method {
        GET,
        POST,
        PUT,
        PATCH,
        DELETE
    }

    /** Where a client puts its key. Phone apps cannot all set a bearer header. */
    public enum KeyPlace {
        BEARER,
        /** The Basic password, or else a bearer header. */
        BASIC_PASSWORD,
        /** The path's {@code {key}} parameter. */
        PATH
    }

    public static Route keyed(Method method, String path, Scope scope, Function<Call, ApiResponse> handler) {
        return new Route(method, path, scope, KeyPlace.BEARER, handler);
    }

    /** A GET that needs no key. */
    public static Route open(String path, Function<Call, ApiResponse> handler) {
        return new Route(Method.GET, path, null, KeyPlace.BEARER, handler);
    }
}
