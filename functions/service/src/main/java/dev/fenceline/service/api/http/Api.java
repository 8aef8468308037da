package dev.fenceline.service.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Routes a request, checks its key, and turns every failure into a problem document. Thread-safe. */
public final class Api {
    private final List<Route> routes;
    private final Authenticator authenticator;
    private final Telemetry telemetry;

    public Api(List<Route> routes, Authenticator authenticator, Telemetry telemetry) {
        this.routes = List.copyOf(routes);
        this.authenticator = authenticator;
        this.telemetry = telemetry;
    }

    public List<Route> routes() {
        return routes;
    }

    public ApiResponse handle(ApiRequest request) {
        ApiResponse response = answer(request).withHeader("X-Content-Type-Options", "nosniff");
        return response.headers().containsKey("Cache-Control")
                ? response
                : response.withHeader("Cache-Control", "no-store");
    }

    private ApiResponse answer(ApiRequest request) {
        try {
            return route(request);
        } catch (Problem problem) {
            return ApiResponse.problem(problem);
        } catch (StoreUnavailableException e) {
            telemetry.warn("A request failed because storage is unavailable.", e);
            return ApiResponse.problem(new Problem(
                    Problem.Kind.UNAVAILABLE, null, "Storage is unavailable or full. Send the request again."));
        } catch (RuntimeException e) {
            telemetry.warn("A request failed unexpectedly.", e);
            return ApiResponse.problem(
                    new Problem(Problem.Kind.INTERNAL, null, "The service failed. Its log has the cause."));
        }
    }

    private ApiResponse route(ApiRequest request) {
        String[] segments = request.rawPath().split("/", 0);
        List<String> otherMethods = new ArrayList<>();
        for (Route route : routes) {
            Map<String, String> parameters = match(route.path().split("/", 0), segments);
            if (parameters == null) {
                continue;
            }
            // Uptime monitors send HEAD. The server drops the body.
            if (route.method().name().equals(request.method())
                    || (route.scope() == null && request.method().equals("HEAD"))) {
                return route.handler().apply(new Call(request, parameters, authorise(route, request, parameters)));
            }
            otherMethods.add(route.method().name());
        }
        // Neither answer repeats the path, which may hold a key.
        if (otherMethods.isEmpty()) {
            throw new Problem(Problem.Kind.NOT_FOUND, null, "There is no such route. GET /openapi.yaml lists them.");
        }
        String allowed = String.join(", ", otherMethods);
        return ApiResponse.problem(new Problem(Problem.Kind.WRONG_METHOD, null, "This route takes " + allowed + "."))
                .withHeader("Allow", allowed);
    }

    private static @Nullable Map<String, String> match(String[] pattern, String[] segments) {
        if (pattern.length != segments.length) {
            return null;
        }
        Map<String, String> parameters = new HashMap<>();
        for (int i = 0; i < pattern.length; i++) {
            if (pattern[i].startsWith("{")) {
                parameters.put(pattern[i].substring(1, pattern[i].length() - 1), percentDecode(segments[i]));
            } else if (!pattern[i].equals(segments[i])) {
                return null;
            }
        }
        return parameters;
    }

    private static String percentDecode(String segment) {
        try {
            return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw Problem.invalid(null, "The path has a '%' that starts no escape. Write a literal one as %25.");
        }
    }

    private @Nullable Caller authorise(Route route, ApiRequest request, Map<String, String> parameters) {
        Scope needed = route.scope();
        if (needed == null) {
            return null;
        }
        String header = request.headers().getOrDefault("authorization", "");
        String key = switch (route.keyPlace()) {
            case BEARER -> credentials("Bearer", header);
            case BASIC_PASSWORD ->
                credentials("Bearer", header).isEmpty() ? basicPassword(header) : credentials("Bearer", header);
            case PATH -> parameters.getOrDefault("key", "");
        };
        if (key.isEmpty()) {
            throw new Problem(
                    Problem.Kind.UNAUTHENTICATED, null, "A key is needed. Send it as 'Authorization: Bearer <key>'.");
        }
        Caller caller = authenticator
                .identify(key)
                .orElseThrow(() -> new Problem(Problem.Kind.UNAUTHENTICATED, null, "The key is unknown or revoked."));
        if (!caller.scope().covers(needed)) {
            throw new Problem(
                    Problem.Kind.FORBIDDEN,
                    null,
                    "This needs a key with the scope '" + needed.name().toLowerCase(Locale.ROOT) + "'.");
        }
        return caller;
    }

    private static String credentials(String scheme, String header) {
        return header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1)
                ? header.substring(scheme.length()).strip()
                : "";
    }

    private static String basicPassword(String header) {
        try {
            String pair = new String(Base64.getDecoder().decode(credentials("Basic", header)), UTF_8);
            return pair.substring(pair.indexOf(':') + 1);
        } catch (IllegalArgumentException e) {
            return "";
        }
    }
}
