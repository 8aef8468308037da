package dev.fenceline.service.api.fences;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.net.URLEncoder;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write changes the fence that was meant, as it was last seen. */
class SafeEditsTest {
    private final ApiClient api = new TestService().admin;

    @BeforeEach
    void addYard() {
        api.ok("POST", "/fences", fence("yard", 0, ""));
    }

    @ParameterizedTest
    @CsvSource({"POST, /fences", "PUT, /fences/yard", "PATCH, /fences/yard", "DELETE, /fences/yard"})
    void aWriteHonoursIfMatch(String method, String path) {
        String stale = etag();
        String current =
                api.call("PATCH", "/fences/yard", "{'name':'Theirs'}").headers().get("ETag");
        String mine = fence("yard", 0, "'name':'Mine'");

        assertThat(call(method, path, "if-match", stale, mine).status()).isEqualTo(412);
        assertThat(etag()).isEqualTo(current);
        assertThat(call(method, path, "if-match", current, mine).status()).isBetween(200, 204);
        assertThat(api.items("/fences?q=theirs")).isEmpty();
    }

    @Test
    void anETagChangesWithItsOwnFenceAlone() {
        String first = etag();
        api.ok("POST", "/fences", collection(Stream.of(fence("yard", 0, ""), fence("other", 1, ""))));
        assertThat(etag()).isEqualTo(first);

        api.ok("DELETE", "/fences/yard", "");
        assertThat(call("PUT", "/fences/yard", "if-match", first, fence("yard", 0, ""))
                        .status())
                .isEqualTo(412);
        addYard();
        assertThat(etag()).isNotEqualTo(first);
    }

    @Test
    void aCreateCanInsistThatItsFencesAreNew() {
        String both = collection(Stream.of(fence("new", 1, ""), fence("yard", 2, "")));

        ApiClient.Reply refused = call("POST", "/fences", "if-none-match", "*", both);

        assertThat(refused.status()).isEqualTo(412);
        assertThat(refused.json().path("code").asText()).isEqualTo("fence_exists");
        assertThat(api.column("/fences", "id")).containsExactly("yard");
        api.ok("DELETE", "/fences/yard", "");
        assertThat(call("POST", "/fences", "if-none-match", "*", both).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PUT", "PATCH", "DELETE"})
    void aWriteByPathIsRefusedWhileThePathCouldHaveBeenCut(String method) {
        String before = etag();
        String body = fence("yard", 3, "");
        api.ok("POST", "/fences", fence("yard?b", 1, ""));

        assertThat(api.call(method, "/fences/yard", body).json().path("code").asText())
                .isEqualTo("ambiguous_id");
        assertThat(etag()).isEqualTo(before);
        api.ok(method, "/fences/-?id=yard", body);
        api.ok("DELETE", "/fences/-?id=yard%3Fb", "");
        api.ok("PUT", "/fences/yard", body);
    }

    @Test
    void theLongestIdOfEmojiIsSavedAndPaged() {
        String id = "🚚".repeat(128);
        api.ok("POST", "/fences", collection(Stream.of(fence(id, 1, ""), fence("far", 2, "'name':'" + id + "'"))));

        assertThat(api.get("/fences/" + URLEncoder.encode(id, UTF_8)).get("id").asText())
                .isEqualTo(id);
        assertThat(api.column("/fences?near=10,50&within_meters=9000&limit=1", "id"))
                .containsExactly("yard", id, "far");
    }

    private String etag() {
        return api.call("GET", "/fences/yard", "").headers().get("ETag");
    }

    private ApiClient.Reply call(String method, String path, String header, String value, String body) {
        return api.call(
                method, path, Map.of(header, value), body.replace('\'', '"').getBytes(UTF_8));
    }
}
