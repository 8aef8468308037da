package dev.fenceline.local.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.demo.WebhookReceiver;
import dev.fenceline.service.codec.StoredJson;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Calls a server over its socket. In a body given as text, a single quote stands for a double one. */
public record Remote(URI url, String key) {
    public static final String ADMIN_KEY = "an-admin-key-for-tests-0123456789";
    public static final long T = 1_700_000_000_000L;

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static ConditionFactory eventually() {
        return Awaitility.await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(50));
    }

    public static byte[] json(String singleQuoted) {
        return singleQuoted.replace('\'', '"').getBytes(UTF_8);
    }

    /** @param headers names and values in turn */
    public CompletableFuture<HttpResponse<String>> begin(
            String method, String target, BodyPublisher body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + target))
                .method(method, body)
                .header("Authorization", "Bearer " + key)
                .timeout(Duration.ofMinutes(2));
        return HTTP.sendAsync(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    public HttpResponse<String> call(String method, String target, String body) {
        return begin(method, target, BodyPublishers.ofByteArray(json(body))).join();
    }

    public JsonNode ok(String method, String target, String body) {
        HttpResponse<String> response = call(method, target, body);
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
        return StoredJson.read(response.body().getBytes(UTF_8), JsonNode.class);
    }

    public JsonNode get(String target) {
        return ok("GET", target, "");
    }

    public void subscribe(WebhookReceiver receiver) {
        ok("POST", "/subscriptions", Json.text(receiver.subscription()));
    }
}
