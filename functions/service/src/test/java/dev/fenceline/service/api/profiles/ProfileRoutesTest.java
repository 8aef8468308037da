package dev.fenceline.service.api.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.profiles.Profiles;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.ApiClient.Reply;
import dev.fenceline.service.testing.TestService;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileRoutesTest {
    private final TestService test = new TestService();
    private final ApiClient api = test.admin;
    private final Profiles profiles = new Profiles(test.backend.rows(), test.backend.clock());

    @Test
    void aPatchSetsWhatItNamesAndNullClears() {
        api.ok(
                "PATCH",
                "/assets/van",
                "{'name':'Van','tags':['cold',' cold ',7],'event_data':{'a':1.10},'max_speed_kph':200}");
        JsonNode answer = api.ok("PATCH", "/assets/van", "{'name':null,'offline_after_seconds':60}");

        assertThat(answer.toString().replace('"', '\''))
                .isEqualTo(
                        "{'id':'van','name':null,'tags':['cold','7'],'event_data':{'a':1.10},'max_speed_kph':200.0,'offline_after_seconds':60}");
        var expected = new AssetProfile(null, List.of("cold", "7"), "{\"a\":1.10}", 200.0, 60L);
        assertThat(profiles.find(new AssetKey("default", "van"))).contains(expected);
        assertThat(profiles.find(new AssetKey("another", "van"))).isEmpty();
        assertThat(sentToEvaluator().get(1).profile()).isEqualTo(expected);
        assertThat(sentToEvaluator().get(1).version())
                .isGreaterThan(sentToEvaluator().get(0).version());
    }

    @Test
    void ifNoneMatchCreatesAndRepeatsButReplacesNothing() {
        assertThat(Stream.of("cold", "cold", "dry")
                        .map(tag -> api.call(
                                        "PATCH",
                                        "/assets/van",
                                        Map.of("if-none-match", "*"),
                                        ("{\"tags\":[\"" + tag + "\"]}").getBytes(UTF_8))
                                .status()))
                .containsExactly(200, 200, 412);
        assertThat(api.ok("GET", "/assets/van", "").get("tags").toString()).isEqualTo("[\"cold\"]");
    }

    @Test
    void aRepeatReachesTheEvaluatorToo() {
        api.ok("PATCH", "/assets/van", "{'name':'Van'}");
        api.ok("PATCH", "/assets/van", "{'id':'van','name':'Van'}");

        assertThat(sentToEvaluator()).hasSize(2).containsOnly(sentToEvaluator().get(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'nmae':'Van'                 | nmae                  | unknown_field
            'name':7                     | name                  | wrong_type
            'name':'LONG'                | name                  | out_of_range
            'tags':'cold'                | tags                  | wrong_type
            'tags':[' ']                 | tags                  | invalid_tag
            'tags':['LONG']              | tags                  | invalid_tag
            'tags':[MANY]                | tags                  | too_many_tags
            'event_data':[]              | event_data            | invalid_event_data
            'event_data':{'a':'LONG'}    | event_data            | event_data_too_large
            'max_speed_kph':-1           | max_speed_kph         | out_of_range
            'max_speed_kph':true         | max_speed_kph         | invalid_number
            'offline_after_seconds':59   | offline_after_seconds | out_of_range
            'offline_after_seconds':60.5 | offline_after_seconds | out_of_range
            'id':'good'                  | id                    | invalid_id
            """)
    void aBadFieldIsNamedAndNothingIsSaved(String member, String field, String code) {
        String bad = member.replace("LONG", "x".repeat(1_017))
                .replace(
                        "MANY",
                        IntStream.range(0, 33).mapToObj(Integer::toString).collect(Collectors.joining(",")));
        Reply one = api.call("PATCH", "/assets/van", "{" + bad + "}");
        Reply many = api.call("PATCH", "/assets", "{'items':[{'id':'good','name':'Good'},{'id':'van'," + bad + "}]}");

        assertThat(List.of(one, many))
                .extracting(reply ->
                        reply.status() + " " + reply.json().get("field").asText() + " "
                                + reply.json().get("code").asText())
                .containsOnly("400 " + field + " " + code);
        assertThat(many.detail()).startsWith("items[1]");
        assertThat(profiles.find(new AssetKey("default", "good"))).isEmpty();
        assertThat(sentToEvaluator()).isEmpty();
    }

    @Test
    void aThousandProfilesGoInOneRequest() {
        String items = IntStream.range(0, 1_000)
                .mapToObj(i -> "{'id':" + i + ",'tags':['t" + i % 2 + "']}")
                .collect(Collectors.joining(","));

        assertThat(api.call("PATCH", "/assets", "{'items':[" + items + ",{'id':'more'}]}")
                        .status())
                .isEqualTo(413);
        assertThat(api.ok("PATCH", "/assets", "{'items':[" + items + "]}")
                        .get("saved")
                        .asInt())
                .isEqualTo(1_000);
        assertThat(sentToEvaluator()).hasSize(1_000);
        assertThat(profiles.assetIdsTagged("default", "t1", new Paging(1_000, null))
                        .items())
                .hasSize(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a?", "a?b"})
    void aPathThatAGatewayMayHaveCutIsRefused(String other) {
        api.ok(
                "POST",
                "/locations",
                "[{'device_id':'a>','lat':1,'lng':2},{'device_id':'" + other + "','lat':1,'lng':2}]");
        test.drain();

        assertThat(api.call("PATCH", "/assets/a", "{}").json().get("code").asText())
                .isEqualTo("ambiguous_id");
        api.ok("PATCH", "/assets/-?id=a", "{}");
        api.ok("PATCH", "/assets/0", "{}");
    }

    @Test
    void dataIsMeasuredInUtf8() {
        api.ok("PATCH", "/assets/van", "{'event_data':{'a':'" + "🚚".repeat(254) + "'}}");

        assertThat(api.call("PATCH", "/assets/van", "{'event_data':{'a':'" + "🚚".repeat(255) + "'}}")
                        .status())
                .isEqualTo(400);
    }

    private List<AssetRecord.ProfileChange> sentToEvaluator() {
        return test.memory.stream.from(0).stream()
                .map(received -> (AssetRecord.ProfileChange)
                        AssetRecord.fromBytes(received.data()).content())
                .toList();
    }
}
