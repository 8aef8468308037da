package dev.fenceline.local.embedded;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.local.embedded.Remote.eventually;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.value.Limits;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits that take many requests to reach. Each gets a real server with a 256 MB heap, which must go on working. */
class OwnerLimitsTest {
    private static final int FENCES_PER_REQUEST = 25_000;

    private CommandProcess serve;
    private Remote api;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        serve = CommandProcess.serve(folder, Map.of("FENCELINE_ADMIN_KEY", ADMIN_KEY));
        api = serve.awaitListening(ADMIN_KEY);
    }

    @AfterEach
    void stop() throws IOException {
        serve.close();
        assertThat(serve.err()).doesNotContain("OutOfMemory");
    }

    @Test
    void fencesPerOwner() {
        IntFunction<String> circle = n -> "{'id':'" + n + "','type':'circle','center_lng':" + (1 + n % 500 / 100f)
                + ",'center_lat':" + (1 + Math.floorDiv(n, 500) / 100f) + ",'radius_meters':100}";
        for (int from = 0; from < Limits.OWNER_FENCES; from += FENCES_PER_REQUEST) {
            assertSaved(save(from, FENCES_PER_REQUEST, circle));
        }

        assertRefused("250,000", save(Limits.OWNER_FENCES, 1, circle));
        assertRefused("250,000", save(Limits.OWNER_FENCES, FENCES_PER_REQUEST, circle));
        assertEntersAt(1, 1);
    }

    @Test
    void verticesPerOwner() {
        String line = IntStream.range(0, Shape.MAX_VERTICES)
                .mapToObj(n -> "[" + (1 + n / 1e4f) + "," + (1 + n % 2 / 1e3f) + "]")
                .collect(joining(","));
        IntFunction<String> corridor = n -> "{'type':'Feature','id':" + n + ",'properties':{'radius_meters':200},"
                + "'geometry':{'type':'LineString','coordinates':[" + line.replace(",1.0", "," + (n + 1) + ".0")
                + "]}}";
        int fences = Limits.OWNER_VERTICES / Shape.MAX_VERTICES;
        for (int n = 0; n < fences; n++) {
            assertSaved(save(n, 1, corridor));
        }

        assertRefused("5,000,000", api.call("POST", "/fences", fence("small", 0, "")));
        assertRefused("5,000,000", save(fences, 2, corridor));
        assertEntersAt(2, 1);
    }

    @Test
    void fencesPerAsset() {
        int fences = 10 * Judge.MAX_FENCES_PER_ASSET;
        assertSaved(save(0, fences, n -> fence("f" + n, 0, "")));

        api.ok("POST", "/locations", updates(ping("van", 0, T)));

        eventually()
                .until(() -> api.call("GET", "/assets/van", "")
                        .body()
                        .contains("\"skipped_enters\":" + (fences - Judge.MAX_FENCES_PER_ASSET)));
        // The enters take several writes.
        eventually()
                .untilAsserted(
                        () -> assertThat(api.get("/assets/van").get("fences")).hasSize(Judge.MAX_FENCES_PER_ASSET));
    }

    private HttpResponse<String> save(int from, int count, IntFunction<String> fence) {
        return api.call(
                "POST",
                "/fences",
                collection(IntStream.range(from, from + count).mapToObj(fence)));
    }

    private static void assertSaved(HttpResponse<String> answer) {
        assertThat(answer.statusCode()).as(() -> answer.body()).isEqualTo(200);
    }

    private static void assertRefused(String naming, HttpResponse<String> answer) {
        assertThat(answer.statusCode()).isBetween(400, 499);
        assertThat(answer.body()).contains(naming);
    }

    private void assertEntersAt(double lon, double lat) {
        api.ok("POST", "/locations", updates("{'asset_id':'van','lng':" + lon + ",'lat':" + lat + "}"));
        eventually().until(() -> api.get("/events").get("items").size() == 1);
    }
}
