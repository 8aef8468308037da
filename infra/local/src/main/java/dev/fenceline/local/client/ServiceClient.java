package dev.fenceline.local.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.ServiceClock;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls the API. It follows no redirect, so the key goes nowhere else. Any answer but a 2xx is a {@link ServiceFailure}. */
public final class ServiceClient {
    static final int MAX_ATTEMPTS = 8;

    private static final byte[] NO_BODY = {};
    private static final Set<Integer> PASSING_TROUBLE = Set.of(429, 502, 503, 504);
    private static final long MAX_WAIT_SECONDS = 60;

    /** Not the service's own mapper: a list holds its items deeper than a request may nest. */
    private static final ObjectMapper ANSWERS = Json.mapper(2 * Limits.JSON_DEPTH);

    private final URI base;
    private final String key;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    public ServiceClient(URI base, String key) {
        this.base = base;
        this.key = key;
    }

    /** Fills a path's {id} by way of the query, where any id survives API Gateway. */
    static String withId(String path, String id) {
        return with(path.replace("{id}", "-"), "id", id);
    }

    /** The target with one more query field, unless its value is null. */
    static String with(String target, String name, @Nullable Object value) {
        return value == null
                ? target
                : target + (target.contains("?") ? "&" : "?") + name + "="
                        + URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
    }

    public JsonNode call(String method, String target) {
        return call(method, target, NO_BODY);
    }

    /** For a request that is safe to repeat: it waits out rate limits and short outages. */
    public JsonNode call(String method, String target, byte[] body) {
        for (int attempt = 1; ; attempt++) {
            HttpResponse<byte[]> response = send(method, target, body);
            if (!PASSING_TROUBLE.contains(response.statusCode()) || attempt == MAX_ATTEMPTS) {
                return read(response);
            }
            String asked = response.headers().firstValue("Retry-After").orElse("");
            long seconds = asked.matches("\\d{1,6}") ? Long.parseLong(asked) : 1;
            ServiceClock.SYSTEM.sleep(1000 * Math.min(seconds * attempt, Math.max(seconds, MAX_WAIT_SECONDS)));
        }
    }

    JsonNode callOnce(String method, String target, byte[] body) {
        return read(send(method, target, body));
    }

    /** Hands over a list's items, up to a number, page by page. */
    void forEachItem(String target, long most, Consumer<JsonNode> action) {
        long left = most;
        String cursor = null;
        do {
            JsonNode page =
                    call("GET", with(with(target, "limit", Math.min(left, Limits.PAGE_ITEMS)), "cursor", cursor));
            if (!page.path("items").isArray()) {
                throw notTheApi();
            }
            page.path("items").forEach(action);
            left -= page.path("items").size();
            cursor = page.path("next").textValue();
        } while (cursor != null && left > 0);
    }

    ServiceFailure notTheApi() {
        return new ServiceFailure(base + " did not answer as Fenceline does. Check FENCELINE_URL.");
    }

    private HttpResponse<byte[]> send(String method, String target, byte[] body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(base + target))
                .timeout(Duration.ofMinutes(2))
                .header("Authorization", "Bearer " + key)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        try {
            return http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (ConnectException e) {
            throw new ServiceFailure("Cannot connect to " + base + ". Is the service running?");
        } catch (IOException e) {
            throw new ServiceFailure("The connection to " + base + " failed: " + e.getMessage() + ".");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceFailure("Interrupted.");
        }
    }

    private JsonNode read(HttpResponse<byte[]> response) {
        int status = response.statusCode();
        JsonNode document;
        try {
            document = ANSWERS.readTree(response.body());
        } catch (IOException e) {
            document = ANSWERS.missingNode();
        }
        if (status / 100 != 2) {
            String detail =
                    document.path("detail").asText(document.path("message").asText("It gave no reason."));
            throw new ServiceFailure("The service answered " + status + ": " + detail, status, document);
        }
        boolean needsNoBody = status == 204 || (status == 202 && response.body().length == 0);
        if (!needsNoBody && !document.isObject()) {
            throw notTheApi();
        }
        return document;
    }
}
