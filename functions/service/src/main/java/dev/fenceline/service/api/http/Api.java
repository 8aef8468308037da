package dev.fenceline.service.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.keys.Access;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Routes a request, checks its key, and turns every failure into a problem document. Thread-safe. */
public final class Api {
    /** A route with its path already split. */
    private record Entry(Route route, List<String> pattern) {}

    private final List<Entry> entries;
    private final Authenticator authenticator;
    private final AuditLog audit;
    private final Telemetry telemetry;

    public Api(List<Route> routes, Authenticator authenticator, AuditLog audit, Telemetry telemetry) {
        this.entries = routes.stream()
                .map(route -> new Entry(route, List.of(route.path().split("/", 0))))
                .toList();
        this.authenticator = authenticator;
        this.audit = audit;
        this.telemetry = telemetry;
    }

    public List<Route> routes() {
        return entries.stream().map(Entry::route).toList();
    }

    public ApiResponse handle(ApiRequest request) {
        ApiResponse response = request.method().equals("OPTIONS") ? Cors.PREFLIGHT : answer(request);
        Map<String, String> headers = new LinkedHashMap<>(response.headers());
        headers.putAll(Cors.HEADERS);
        headers.put("X-Content-Type-Options", "nosniff");
        headers.putIfAbsent("Cache-Control", "no-store");
        return new ApiResponse(response.status(), headers, response.body());
    }

    private ApiResponse answer(ApiRequest request) {
        try {
            return route(request);
        } catch (Problem problem) {
            return ApiResponse.problem(problem);
        } catch (StoreUnavailableException e) {
            return unavailable(e, telemetry);
        } catch (RuntimeException e) {
            telemetry.warn("A request failed unexpectedly.", e);
            return ApiResponse.problem(
                    new Problem(Problem.Kind.INTERNAL, null, "The service failed. Its log has the cause."));
        }
    }

    /** The answer to a request that a store has failed. */
    public static ApiResponse unavailable(StoreUnavailableException cause, Telemetry telemetry) {
        telemetry.warn("A request failed because storage is unavailable.", cause);
        return ApiResponse.problem(new Problem(
                HttpProblem.STORAGE_UNAVAILABLE, null, "Storage is unavailable or full. Send the request again."));
    }

    private ApiResponse route(ApiRequest request) {
        String[] segments = request.rawPath().split("/", 0);
        List<String> otherMethods = new ArrayList<>();
        for (Entry entry : entries) {
            Route route = entry.route;
            Map<String, String> parameters = match(entry.pattern, segments);
            if (parameters == null) {
                continue;
            }
            // Uptime monitors send HEAD. The server drops the body.
            if (route.method().name().equals(request.method())
                    || (route.scope() == null && request.method().equals("HEAD"))) {
                return route.handler()
                        .apply(new Call(request, parameters, authorise(route, request, parameters), audit));
            }
            otherMethods.add(route.method().name());
        }
        // Neither answer repeats the path, which may hold a key.
        if (otherMethods.isEmpty()) {
            throw new Problem(HttpProblem.NO_SUCH_ROUTE, null, "There is no such route. GET /openapi.yaml lists them.");
        }
        String allowed = String.join(", ", otherMethods);
        return ApiResponse.problem(new Problem(Problem.Kind.WRONG_METHOD, null, "This route takes " + allowed + "."))
                .withHeader("Allow", allowed);
    }

    private static @Nullable Map<String, String> match(List<String> pattern, String[] segments) {
        if (pattern.size() != segments.length) {
            return null;
        }
        Map<String, String> parameters = new HashMap<>();
        for (int i = 0; i < segments.length; i++) {
            String part = pattern.get(i);
            if (part.startsWith("{")) {
                parameters.put(part.substring(1, part.length() - 1), percentDecode(segments[i]));
            } else if (!part.equals(segments[i])) {
                return null;
            }
        }
        return parameters;
    }

    private static String percentDecode(String segment) {
        try {
            return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new Problem(
                    HttpProblem.INVALID_PATH,
                    null,
                    "The path has a '%' that starts no escape. Write a literal one as %25.");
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
                    HttpProblem.KEY_MISSING, null, "A key is needed. Send it as 'Authorization: Bearer <key>'.");
        }
        Caller caller = authenticator
                .identify(key)
                .orElseThrow(() -> new Problem(
                        HttpProblem.KEY_UNKNOWN, null, "The key is unknown or revoked. It may also have expired."));
        if (!route.admits(caller.access())) {
            throw new Problem(
                    HttpProblem.WRONG_SCOPE,
                    null,
                    caller.access() instanceof Access.Customer
                            ? "A customer key may not use this route."
                            : "This needs a key with the scope '"
                                    + needed.name().toLowerCase(Locale.ROOT) + "'.");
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
