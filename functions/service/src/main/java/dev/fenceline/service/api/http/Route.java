package dev.fenceline.service.api.http;

import dev.fenceline.service.keys.Access;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.keys.Visibility;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One method and path of the API.
 *
 * @param path segments in braces are parameters, as in {@code /fences/{id}}
 * @param scope what the key must cover, or null if no key is needed
 * @param admitsCustomers whether customer keys may use it too
 */
public record Route(
        Method method,
        String path,
        @Nullable Scope scope,
        boolean admitsCustomers,
        KeyPlace keyPlace,
        Function<Call, ApiResponse> handler) {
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

    /** A route that reads or takes pings. It is closed to customer keys. */
    public static Route keyed(Method method, String path, Scope scope, Function<Call, ApiResponse> handler) {
        if (method != Method.GET && scope != Scope.INGEST) {
            throw new IllegalArgumentException(
                    method + " " + path + " must be a Route.write, so that the audit log has it.");
        }
        return new Route(method, path, scope, false, KeyPlace.BEARER, handler);
    }

    /** A route for a device that cannot send a bearer header. */
    public static Route forDevices(Method method, String path, KeyPlace keyPlace, Function<Call, ApiResponse> handler) {
        return new Route(method, path, Scope.INGEST, false, keyPlace, handler);
    }

    /** A GET for read keys and customer keys, whose handler shows only what the {@link Visibility} allows. */
    public static Route forCustomersToo(String path, BiFunction<Call, Visibility, ApiResponse> handler) {
        return new Route(
                Method.GET,
                path,
                Scope.READ,
                true,
                KeyPlace.BEARER,
                call -> handler.apply(
                        call, Visibility.of(call.caller(), call.query().id("consumer"))));
    }

    /** A GET for share keys alone. */
    public static Route forShareKeys(String path, BiFunction<Call, Access.Share, ApiResponse> handler) {
        return keyed(
                Method.GET,
                path,
                Scope.SHARE,
                call -> handler.apply(call, (Access.Share) call.caller().access()));
    }

    /** A route by which an admin key changes something. */
    public static Route write(Method method, String path, Function<Call, Audited> handler) {
        return new Route(method, path, Scope.ADMIN, false, KeyPlace.BEARER, handler.andThen(Audited::response));
    }

    /** A GET that needs no key. */
    public static Route open(String path, Function<Call, ApiResponse> handler) {
        return new Route(Method.GET, path, null, false, KeyPlace.BEARER, handler);
    }

    boolean admits(Access access) {
        return scope == null || access.covers(scope) || (admitsCustomers && access instanceof Access.Customer);
    }
}
