package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Route;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** Serves an {@link Api} to API Gateway's HTTP API, in payload format 2.0. */
final class Gateway {
    /** In base64, this stays under Lambda's 6 MB for a response. Text could grow more, by escaping. */
    static final int MAX_BODY_BYTES = 4_600_000;

    private static final String ID = "{id}";

    private final Api api;

    Gateway(Api api) {
        this.api = api;
    }

    APIGatewayV2HTTPResponse answer(APIGatewayV2HTTPEvent event) {
        String method = event.getRequestContext().getHttp().getMethod();
        String body = requireNonNullElse(event.getBody(), "");
        var request = new ApiRequest(
                method,
                encodedPath(method, event.getRawPath()),
                requireNonNullElse(event.getRawQueryString(), ""),
                requireNonNullElse(event.getHeaders(), Map.of()),
                event.getIsBase64Encoded() ? Base64.getDecoder().decode(body) : body.getBytes(UTF_8));
        ApiResponse response = withinLimit(request, api.handle(request));
        return APIGatewayV2HTTPResponse.builder()
                .withStatusCode(response.status())
                .withHeaders(response.headers())
                .withBody(Base64.getEncoder().encodeToString(response.body()))
                .withIsBase64Encoded(true)
                .build();
    }

    /**
     * Despite its name, {@code rawPath} arrives decoded, so a slash in an id looks like any other. The id is taken to
     * be all that lies between the fixed parts of the most specific route, unless a route without one fits.
     */
    private String encodedPath(String method, String decodedPath) {
        String path = decodedPath.replace("%", "%25");
        String best = path;
        int bestFixedLength = 0;
        for (Route route : api.routes()) {
            int idAt = route.path().indexOf(ID);
            if (idAt < 0 || !route.method().name().equals(method)) {
                continue;
            }
            String prefix = route.path().substring(0, idAt);
            String suffix = route.path().substring(idAt + ID.length());
            int fixedLength = prefix.length() + suffix.length();
            if (fixedLength > bestFixedLength
                    && fixedLength < path.length()
                    && path.startsWith(prefix)
                    && path.endsWith(suffix)) {
                String id = path.substring(prefix.length(), path.length() - suffix.length());
                best = prefix + id.replace("/", "%2F") + suffix;
                bestFixedLength = fixedLength;
            }
        }
        return best.equals(path) || fitsRouteWithoutId(method, path) ? path : best;
    }

    private boolean fitsRouteWithoutId(String method, String path) {
        return api.routes().stream()
                .filter(route ->
                        route.method().name().equals(method) && !route.path().contains(ID))
                .anyMatch(route -> path.matches(route.path().replaceAll("\\{\\w+}", "[^/]+")));
    }

    /** Pages always fit. The echo of a large collection of fences may not. */
    private static ApiResponse withinLimit(ApiRequest request, ApiResponse response) {
        if (response.body().length <= MAX_BODY_BYTES) {
            return response;
        }
        if (request.headers().getOrDefault("accept-encoding", "").contains("gzip")) {
            byte[] zipped = gzip(response.body());
            if (zipped.length <= MAX_BODY_BYTES) {
                return new ApiResponse(response.status(), response.headers(), zipped)
                        .withHeader("Content-Encoding", "gzip");
            }
        }
        return ApiResponse.problem(
                Problem.tooLarge(
                        null,
                        "The request was carried out, with status " + response.status()
                                + ", but its answer is over the limit of 4.6 MB. Send 'Accept-Encoding: gzip', or less at once."));
    }

    static byte[] gzip(byte[] body) {
        var zipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(zipped)) {
            out.write(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return zipped.toByteArray();
    }
}
