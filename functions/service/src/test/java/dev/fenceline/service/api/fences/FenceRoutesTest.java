package dev.fenceline.service.api.fences;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FenceRoutesTest {
    private final TestService test = new TestService();
    private final ApiClient api = test.admin;

    @Test
    void keepsUsersPropertiesAndAddsTheServers() {
        api.ok("POST", "/fences", fence("yard", 0, "'name':'Yard','colour':{'rgb':[1,2,3]}"));
        test.memory.clock.advance(Duration.ofSeconds(5));
        api.ok("PUT", "/fences/yard", fence("yard", 1, "'colour':{'rgb':[1,2,3]},'owner_id':'someone else'"));

        assertThat(api.get("/fences/yard").get("properties").toString().replace('"', '\''))
                .contains(
                        "'colour':{'rgb':[1,2,3]}",
                        "'owner_id':'default'",
                        "'created_at':'2023-11-14T22:13:20Z'",
                        "'updated_at':'2023-11-14T22:13:25Z'")
                .doesNotContain("Yard");
    }

    @Test
    void numbersInPropertiesKeepEveryDigit() {
        api.ok("POST", "/fences", fence("yard", 0, "'n':[12345678901234567890.123456789,1e999,1.10,1e-999]"));
        api.ok("PATCH", "/fences/yard", "{'name':'Yard'}");

        assertThat(api.get("/fences/yard").at("/properties/n"))
                .hasToString("[12345678901234567890.123456789,1E+999,1.10,1E-999]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'n':1e99999999999", "'id':1e999999999", "'assets':[1e-999999999]", "'dwell_seconds':1e999"})
    void aNumberTooLargeForItsPurposeIsRefused(String property) {
        String circle =
                "{'type':'circle','center_lat':1,'center_lng':2,'radius_meters':90,'properties':{" + property + "}}";

        assertThat(api.call("POST", "/fences", circle).status()).isEqualTo(400);
    }

    @Test
    void aCirclePatchedInBringsItsOwnRadius() {
        api.ok("PUT", "/fences/pond", "{'type':'circle','center_lat':1,'center_lng':2,'radius_meters':90}");
        api.ok(
                "PATCH",
                "/fences/pond",
                "{'geometry':{'type':'circle','center_lat':3,'center_lng':4,'radius_meters':300}}");

        assertThat(api.get("/fences/pond").at("/properties/radius_meters")).hasToString("300");
    }

    @Test
    void savingAFenceUnchangedWritesNothing() {
        JsonNode first = api.ok("POST", "/fences", fence("yard", 0, ""));
        List<String> segments = test.memory.blobs.list("");
        test.memory.clock.advance(Duration.ofSeconds(5));

        assertThat(api.ok("POST", "/fences", fence("yard", 0, ""))).isEqualTo(first);
        assertThat(api.ok("PUT", "/fences/yard", api.get("/fences/yard").toString()))
                .isEqualTo(first);
        assertThat(test.memory.blobs.list("")).isEqualTo(segments);
    }

    @Test
    void savesNoneIfOneIsRefused() {
        ApiClient.Reply reply = api.call(
                "POST",
                "/fences",
                collection(Stream.of(fence("good", 0, ""), fence("bad", 1, "'exit_margin_meters':5"))));

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.detail()).contains("bad", "exit_margin_meters");
        assertThat(api.items("/fences")).isEmpty();
    }

    @Test
    void warnsOfAShrunkenMargin() {
        JsonNode saved = api.ok(
                "POST", "/fences", "{'type':'circle','id':'gate','center_lat':50,'center_lng':10,'radius_meters':20}");

        assertThat(saved.at("/warnings/0/fence_id").asText()).isEqualTo("gate");
        assertThat(saved.at("/warnings/0/code").asText()).isEqualTo("enter_margin_shrunk");
        assertThat(saved.at("/warnings/0/message").asText()).contains("margin");
    }

    @Test
    void warnsOfADeletionThatIsDueAtOnce() {
        JsonNode saved = api.ok("POST", "/fences", fence("yard", 0, "'delete_at':'2020-01-01T00:00:00Z'"));

        assertThat(saved.at("/warnings/0/code").asText()).isEqualTo("delete_at_passed");
    }

    @Test
    void givesTheDefaultsAsProperties() {
        JsonNode defaults = api.get("/fence-defaults");
        String properties = defaults.toString().replaceAll("[{}]", "");

        assertThat(defaults.get("enter_margin_meters").asDouble()).isEqualTo(15);
        assertThat(defaults.get("exit_margin_meters").asDouble()).isEqualTo(25);
        assertThat(api.ok("POST", "/fences", fence("yard", 0, properties)).get("warnings"))
                .isEmpty();
    }

    @Test
    void patchSetsAndRemovesProperties() {
        api.ok("POST", "/fences", fence("yard", 0, "'a':1,'b':2,'c':3"));
        JsonNode geometry = api.get("/fences/yard").get("geometry");

        api.ok("PATCH", "/fences/yard", "{'properties':{'a':null,'b':5},'active':false}");

        JsonNode fence = api.get("/fences/yard");
        assertThat(fence.get("geometry")).isEqualTo(geometry);
        assertThat(Stream.of("a", "b", "c", "active")
                        .map(name -> fence.get("properties").path(name).asText()))
                .containsExactly("", "5", "3", "false");
        assertThat(api.call("PATCH", "/fences/yard", "{'id':'other'}").status()).isEqualTo(400);
        assertThat(api.call("PATCH", "/fences/none", "{}").status()).isEqualTo(404);
    }

    @Test
    void noPatchIsASilentNoOp() {
        api.ok(
                "POST",
                "/fences",
                "{'type':'circle','id':'c','center_lat':5,'center_lng':5,'radius_meters':90,'dwell_seconds':5}");

        JsonNode properties =
                api.ok("PATCH", "/fences/c", "{'Dwell_Seconds':9}").at("/items/0/properties");

        assertThat(properties.get("dwell_seconds").asInt()).isEqualTo(9);
        assertThat(properties.has("Dwell_Seconds")).isFalse();
        assertThat(api.call("PATCH", "/fences/c", "{'center_lat':6}").detail()).contains("send its geometry");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/b", "50% + 1", "Süd ⛟", "a?b#c", "042", "-"})
    void anyIdSurvivesThePath(String id) {
        String path = "/fences/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
        api.ok("POST", "/fences", fence(id, 0, ""));

        assertThat(api.get(path).get("id").asText()).isEqualTo(id);
        assertThat(api.items("/fences/-/assets?id=" + URLEncoder.encode(id, UTF_8)))
                .isEmpty();
        api.ok("DELETE", path, "");
        assertThat(api.call("GET", path, "").status()).isEqualTo(404);
    }

    @Test
    void listsInPagesAndByView() {
        api.ok("POST", "/fences", collection(IntStream.range(0, 7).mapToObj(plot -> fence("f" + plot, plot, ""))));
        api.ok("DELETE", "/fences/f2", "");

        assertThat(api.column("/fences?limit=2", "id")).containsExactly("f0", "f1", "f3", "f4", "f5", "f6");
        assertThat(api.column("/fences?limit=1&bbox=10.025,49,10.065,51", "id")).containsExactly("f1", "f3");
        assertThat(api.column("/fences?bbox=370.025,49,370.035,51", "id")).containsExactly("f1");
        assertThat(api.items("/fences?bbox=-500,-90,500,90")).hasSize(6);
        assertThat(api.items("/fences?bbox=170,-90,190,90")).isEmpty();
        assertThat(api.call("GET", "/fences?bbox=1,2,3", "").detail()).contains("bbox");
    }

    @Test
    void anOwnersListsOfAssetsAreLimitedAndDeletingMakesRoom() {
        String assets = IntStream.range(0, 2000)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(",", "'assets':[", "]"));
        for (int from = 0; from < 1000; from += 250) {
            api.ok(
                    "POST",
                    "/fences",
                    collection(IntStream.range(from, from + 250).mapToObj(i -> fence("f" + i, 0, assets))));
        }
        String oneMore = fence("extra", 0, "'consumers':['ops']");

        assertThat(api.call("POST", "/fences", oneMore).detail())
                .contains("limit of 2,000,000 entries in assets, asset_tags and consumers");
        api.ok("DELETE", "/fences/f0", "");
        api.ok("POST", "/fences", oneMore);
    }

    @Test
    void aPageEndsAtFourMegabytes() {
        String padding = "'note':'" + "x".repeat(15_000) + "'";
        for (int half = 0; half < 2; half++) {
            api.ok(
                    "POST",
                    "/fences",
                    collection(
                            IntStream.range(200 * half, 200 * half + 200).mapToObj(i -> fence("f" + i, 0, padding))));
        }

        assertThat(api.get("/fences?limit=1000").toString().length()).isBetween(3_900_000, 4_000_100);
        assertThat(api.column("/fences?limit=1000", "id")).hasSize(400).doesNotHaveDuplicates();
    }
}
