package dev.fenceline.service.api.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hc.core5.http.impl.EnglishReasonPhraseCatalog;

@SuppressWarnings("ArrayRecordComponent")
public record ApiResponse(int status, Map<String, String> headers, byte[] body) {
    public static ApiResponse of(int status, String contentType, byte[] body) {
        return new ApiResponse(status, Map.of("Content-Type", contentType), body);
    }

    public static ApiResponse json(int status, Object value) {
        return of(status, "application/json", Json.bytes(value));
    }

    public static ApiResponse empty(int status) {
        return new ApiResponse(status, Map.of(), new byte[0]);
    }

    public static ApiResponse problem(Problem problem) {
        return problem(problem, document -> {});
    }

    /** {@code extend} may add members to the document. */
    public static ApiResponse problem(Problem problem, Consumer<ObjectNode> extend) {
        Problem.Kind kind = problem.kind();
        int status = statusOf(kind);
        ObjectNode document = Json.MAPPER
                .createObjectNode()
                .put("type", "about:blank")
                .put("title", EnglishReasonPhraseCatalog.INSTANCE.getReason(status, Locale.ROOT))
                .put("status", status)
                .put("code", problem.code().text())
                .put("detail", problem.detail());
        if (problem.field() != null) {
            document.put("field", problem.field());
        }
        extend.accept(document);
        // The servers also refuse requests that never reach the API.
        ApiResponse response =
                of(status, "application/problem+json", Json.bytes(document)).withHeaders(Cors.HEADERS);
        return switch (kind) {
            case UNAUTHENTICATED -> response.withHeader("WWW-Authenticate", "Bearer");
            case RATE_LIMITED, UNAVAILABLE ->
                response.withHeader(
                        "Retry-After",
                        Long.toString(
                                Math.max(1, problem.retryAfter().plusMillis(999).toSeconds())));
            default -> response;
        };
    }

    private static int statusOf(Problem.Kind kind) {
        return switch (kind) {
            case INVALID -> 400;
            case UNAUTHENTICATED -> 401;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case WRONG_METHOD -> 405;
            case CONFLICT -> 409;
            case GONE -> 410;
            case PRECONDITION_FAILED -> 412;
            case TOO_LARGE -> 413;
            case RATE_LIMITED -> 429;
            case INTERNAL -> 500;
            case UNAVAILABLE -> 503;
        };
    }

    public ApiResponse withHeader(String name, String value) {
        return withHeaders(Map.of(name, value));
    }

    private ApiResponse withHeaders(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.putAll(more);
        return new ApiResponse(status, all, body);
    }
}
