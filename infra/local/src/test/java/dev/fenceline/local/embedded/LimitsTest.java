package dev.fenceline.local.embedded;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.local.embedded.Remote.eventually;
import static dev.fenceline.local.embedded.Remote.json;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Shape;
import dev.fenceline.formats.value.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each limit on a request, just over and ten times over, against one real server with a 256 MB heap. */
class LimitsTest {
    private static final int AT_ONCE = 12;

    private static CommandProcess serve;
    private static Remote api;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        serve = CommandProcess.serve(folder, Map.of("FENCELINE_ADMIN_KEY", ADMIN_KEY));
        api = serve.awaitListening(ADMIN_KEY);
    }

    @AfterEach
    void theServerIsUnharmed() throws IOException {
        assertThat(serve.err()).doesNotContain("\"warn\"", "OutOfMemory");
        api.get("/fences?limit=1");
    }

    @AfterAll
    static void stop() {
        serve.close();
    }

    @Test
    void requestBytes() {
        assertThat(api.call("POST", "/locations", padded(Limits.REQUEST_BYTES)).statusCode())
                .isEqualTo(202);
        for (int size : over(Limits.REQUEST_BYTES)) {
            byte[] body = json(padded(size));
            refusedAtOnce("4 MB", () -> api.begin("POST", "/locations", BodyPublishers.ofByteArray(body)));
        }
    }

    @Test
    void requestBytesOfUndeclaredLength() {
        for (int size : over(Limits.REQUEST_BYTES)) {
            byte[] body = json(padded(size));
            refusedAtOnce(
                    "4 MB",
                    () -> api.begin(
                            "POST", "/fences", BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))));
        }
    }

    @Test
    void requestBytesAfterGzip() throws IOException {
        for (int size : over(Limits.REQUEST_BYTES)) {
            var zipped = new ByteArrayOutputStream();
            try (var out = new GZIPOutputStream(zipped)) {
                out.write(json(padded(size)));
            }
            refusedAtOnce(
                    "4 MB",
                    () -> api.begin(
                            "POST",
                            "/locations",
                            BodyPublishers.ofByteArray(zipped.toByteArray()),
                            "Content-Encoding",
                            "gzip"));
        }
    }

    @Test
    void pingsPerRequest() {
        refusedOver(Limits.PINGS_PER_REQUEST, "5,000", "/locations", count -> pings(count, n -> ping("v" + n, 0, T)));
    }

    @Test
    void theDensestJsonThatFitsARequest() {
        String emptyObjects = "{},".repeat(Limits.REQUEST_BYTES / 3 - 20) + "{}";
        byte[] asPings = json(updates(emptyObjects));
        byte[] asFences = json(collection(Stream.of(emptyObjects)));

        refusedAtOnce("limit", () -> api.begin("POST", "/locations", BodyPublishers.ofByteArray(asPings)));
        refusedAtOnce("", () -> api.begin("POST", "/fences", BodyPublishers.ofByteArray(asFences)));
    }

    @Test
    void pingsPerAssetAndSecond() {
        for (int count : over(Limits.PINGS_PER_ASSET_SECOND)) {
            var answer = api.ok("POST", "/locations", pings(count, n -> ping("fast" + count, 0, T + n)));

            assertThat(answer.get("accepted").asInt()).isEqualTo(Limits.PINGS_PER_ASSET_SECOND);
            assertThat(answer.at("/rejected/0/reason").asText()).contains("10 pings");
        }
    }

    /** Each asset then holds 500 pending stays, which for all of them at once is more than the heap. */
    @Test
    void theMostAssetsOfARequestInManyOverlappingFences() {
        api.ok(
                "POST",
                "/fences",
                collection(IntStream.range(0, 500)
                        .mapToObj(n -> fence("delivery-zone-" + n, 7, "'debounce_seconds':3600"))));

        api.ok("POST", "/locations", pings(Limits.PINGS_PER_REQUEST, n -> ping("crowd" + n, 7, T)));

        String last = "/assets/crowd" + (Limits.PINGS_PER_REQUEST - 1);
        eventually().until(() -> api.call("GET", last, "").statusCode() == 200);
        assertThat(api.call("GET", "/health", "").statusCode()).isEqualTo(200);
    }

    @Test
    void idCharacters() {
        refusedOver(Limits.ID_CHARACTERS, "128", "/locations", length -> updates(ping("x".repeat(length), 0, T)));
        refusedOver(Limits.ID_CHARACTERS, "128", "/fences", length -> fence("x".repeat(length), 0, ""));
    }

    /** Ten times the vertices cannot be written in 4 MB, so that limit answers. */
    @Test
    void verticesPerFence() {
        IntFunction<String> zigzag = count -> IntStream.range(0, count)
                .mapToObj(n -> "[" + (1 + n % 2) + "," + (1 + n / 1e5f) + "]")
                .collect(joining(
                        ",",
                        "{'type':'Feature','properties':{'radius_meters':50},'geometry':{'type':'LineString','coordinates':[",
                        "]}}"));

        refused("100,000", "/fences", zigzag.apply(Shape.MAX_VERTICES + 1));
        refused("4 MB", "/fences", zigzag.apply(10 * Shape.MAX_VERTICES));
    }

    @Test
    void propertyBytes() {
        refusedOver(
                Limits.FENCE_PROPERTY_BYTES,
                "16 KB",
                "/fences",
                size -> fence("f", 0, "'note':'" + "x".repeat(size) + "'"));
        refusedOver(
                Limits.FENCE_ROUTING_BYTES,
                "1 KB",
                "/fences",
                size -> fence("f", 0, "'name':'" + "x".repeat(size) + "'"));
    }

    @Test
    void jsonDepth() {
        for (String path : List.of("/locations", "/fences", "/subscriptions")) {
            refusedOver(Limits.JSON_DEPTH, "32", path, depth -> "{'a':".repeat(depth) + "1" + "}".repeat(depth));
        }
    }

    @Test
    void itemsPerPage() {
        for (int limit : over(Limits.PAGE_ITEMS)) {
            refusedAtOnce("1000", () -> api.begin("GET", "/events?limit=" + limit, BodyPublishers.noBody()));
        }
    }

    private static List<Integer> over(int limit) {
        return List.of(limit + 1, 10 * limit);
    }

    private static String padded(int bytes) {
        String body = updates(ping("padded", 0, T));
        return body + " ".repeat(bytes - body.length());
    }

    private static String pings(int count, IntFunction<String> ping) {
        return updates(IntStream.range(0, count).mapToObj(ping).toArray(String[]::new));
    }

    private static void refusedOver(int limit, String naming, String path, IntFunction<String> body) {
        over(limit).forEach(size -> refused(naming, path, body.apply(size)));
    }

    private static void refused(String naming, String path, String text) {
        byte[] body = json(text);
        refusedAtOnce(naming, () -> api.begin("POST", path, BodyPublishers.ofByteArray(body)));
    }

    private static void refusedAtOnce(String naming, Supplier<CompletableFuture<HttpResponse<String>>> request) {
        for (CompletableFuture<HttpResponse<String>> answer :
                Stream.generate(request).limit(AT_ONCE).toList()) {
            assertThat(answer.join().body()).contains(naming);
            assertThat(answer.join().statusCode()).isIn(400, 413);
        }
    }
}
