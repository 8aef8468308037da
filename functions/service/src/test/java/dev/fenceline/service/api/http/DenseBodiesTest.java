package dev.fenceline.service.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bodies within the size limit that would take many times their size in memory. */
class DenseBodiesTest {
    private static final String DENSE_LIST = "[" + "[[[[]]]],".repeat(200_000) + "0]";

    private final ApiClient api = new TestService().admin;

    @ParameterizedTest
    @CsvSource({
        "POST,/fences",
        "PATCH,/assets",
        "POST,/keys",
        "POST,/subscriptions",
        "POST,/overland",
        "POST,/owntracks"
    })
    void denseJsonIsRefused(String method, String path) {
        ApiClient.Reply reply = api.call(method, path, "{'x':" + DENSE_LIST + "}");

        assertThat(reply.status()).isEqualTo(413);
        assertThat(reply.json().get("code").asText()).isEqualTo("json_too_large");
    }

    @Test
    void aPingIsTakenWithoutItsDenseDataAndTheNextIsReadWhole() {
        JsonNode answer = api.ok(
                "POST",
                "/locations",
                "[{'device_id':'a','event_data':{'x':" + DENSE_LIST
                        + "},'lat':1,'lng':1},{'device_id':'b','event_data':{'x':[1.10]},'lat':1,'lng':1}]");

        assertThat(answer.get("accepted").asInt()).isEqualTo(2);
        assertThat(answer.get("warnings").findValuesAsText("message"))
                .singleElement()
                .asString()
                .contains("event_data is larger than the limit of 256 bytes");
    }

    @Test
    void denseJsonInAPropertysTextIsRefused() {
        assertThat(api.call(
                                "POST",
                                "/fences",
                                "{'type':'circle','center_lat':1,'center_lng':1,'radius_meters':9,'active_hours':'"
                                        + DENSE_LIST + "'}")
                        .status())
                .isEqualTo(413);
    }

    @Test
    void aFormOfVeryManyFieldsIsRefused() {
        assertThat(api.call("POST", "/osmand/" + TestService.ADMIN_KEY, "a=b&".repeat(Limits.FORM_FIELDS))
                        .status())
                .isEqualTo(413);
    }

    @ParameterizedTest
    @CsvSource({"/locations, 1024, 202", "/locations, 1025, 400", "/fences, 1024, 200", "/fences, 1025, 400"})
    void aNameThatTheParserWouldKeepHasALimit(String route, int bytes, int status) {
        String member = "'" + "n".repeat(bytes) + "':1";
        String body = route.equals("/fences")
                ? Samples.fence("a", 0, member)
                : "{'asset_id':'a','lat':1,'lng':2," + member + "}";

        assertThat(new TestService().admin.call("POST", route, body).status()).isEqualTo(status);
    }
}
