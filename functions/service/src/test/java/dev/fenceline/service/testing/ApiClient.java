package dev.fenceline.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.codec.StoredJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Calls an API in process, with one key or none.
 *
 * @param front what takes the requests, and passes them on to the API
 */
public record ApiClient(Api api, String key, Function<ApiRequest, ApiResponse> front) {
    public ApiClient(Api api, String key) {
        this(api, key, api::handle);
    }

    /** A response with its body parsed, if that is JSON. */
    public record Reply(int status, Map<String, String> headers, JsonNode json) {
        public String detail() {
            return json.path("detail").asText();
        }
    }

    /** A single quote in {@code body} stands for a double one. */
    public Reply call(String method, String target, String body) {
        return call(method, target, Map.of(), body.replace('\'', '"').getBytes(UTF_8));
    }

    public Reply call(String method, String target, Map<String, String> headers, byte[] body) {
        Map<String, String> sent = new HashMap<>(headers);
        if (key != null) {
            sent.putIfAbsent("authorization", "Bearer " + key);
        }
        String[] parts = target.split("\\?", 2);
        ApiResponse response =
                front.apply(new ApiRequest(method, parts[0], parts.length > 1 ? parts[1] : "", sent, body));
        boolean isJson = response.headers().getOrDefault("Content-Type", "").contains("json");
        return new Reply(
                response.status(),
                response.headers(),
                isJson ? StoredJson.read(response.body(), JsonNode.class) : Json.MAPPER.missingNode());
    }

    /** Fails the test unless the answer is a 2xx. */
    public JsonNode ok(String method, String target, String body) {
        Reply reply = call(method, target, body);
        assertThat(reply.status)
                .as("%s %s answered %s", method, target, reply.json)
                .isBetween(200, 299);
        return reply.json;
    }

    public JsonNode get(String target) {
        return ok("GET", target, "");
    }

    /** Every page of a list. */
    public List<JsonNode> items(String target) {
        JsonNode page = get(target);
        List<JsonNode> items = new ArrayList<>(page.get("items").valueStream().toList());
        while (!page.get("next").isNull()) {
            page = get(target + (target.contains("?") ? "&" : "?") + "cursor="
                    + page.get("next").asText());
            page.get("items").forEach(items::add);
        }
        return items;
    }

    /** One member of every item of a list. */
    public List<String> column(String target, String member) {
        return items(target).stream().map(item -> item.path(member).asText()).toList();
    }
}
