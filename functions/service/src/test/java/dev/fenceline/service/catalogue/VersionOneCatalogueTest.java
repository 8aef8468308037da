package dev.fenceline.service.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The fixture holds a head and segments that release 0.1.0 wrote, and its answer to {@code GET /fences}. */
class VersionOneCatalogueTest {
    private static final String OWNER = Authenticator.DEFAULT_OWNER;

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;
    private JsonNode fixture;

    @BeforeEach
    void storeFixture() throws IOException {
        try (InputStream json = getClass().getResourceAsStream("catalogue-version-1.json")) {
            fixture = Json.MAPPER.readTree(json);
        }
        fixture.get("segments")
                .forEachEntry((name, blob) ->
                        test.memory.blobs.put(name, Base64.getDecoder().decode(blob.asText())));
        test.memory.rows.write(RowWrite.put(new Row(
                new RowKey(Table.CATALOGUES, OWNER, "head"),
                fixture.get("version").asLong(),
                fixture.get("head").asText().getBytes(UTF_8),
                Row.KEEP)));
    }

    @Test
    void opensWhole() {
        assertAsReleased();
    }

    @Test
    void keepsItsBehaviourWhenAnotherEditRewritesItsSegments() {
        api.ok(
                "POST",
                "/fences",
                Samples.collection(IntStream.range(0, 20).mapToObj(i -> Samples.fence("z" + i, 9, ""))));
        IntStream.range(0, 20).forEach(i -> api.ok("DELETE", "/fences/z" + i, ""));
        test.pass(Duration.ofHours(1), Duration.ofMinutes(10));

        assertThat(test.memory.blobs.list("fences/")).noneMatch(fixture.get("segments")::has);
        assertAsReleased();
    }

    @Test
    void aPropertyThatIsNewTakesEffectWhenTheFenceIsSavedUnchanged() {
        for (String id : List.of("job", "data", "expiring", "yard")) {
            api.ok("PUT", "/fences/" + id, api.get("/fences/" + id).toString());
        }
        test.pass(Duration.ofMinutes(1), Duration.ofMinutes(1));

        assertThat(fence("job").rules().speedLimitKph()).isEqualTo(20);
        assertThat(fence("job").shapeVersion()).isEqualTo(1);
        assertThat(routing("data").eventData()).isEqualTo("{\"pin\":1234}");
        assertThat(api.call("GET", "/fences/expiring", "").status()).isEqualTo(404);
        assertThat(api.get("/fences/yard").at("/properties/updated_at").asText())
                .isEqualTo("2023-11-14T22:13:20Z");
    }

    @Test
    void aValueThatMeansNothingMustBeMendedAtTheNextSave() {
        assertThat(api.call("PATCH", "/fences/gate", "{'name':'Gate'}").detail())
                .contains("active_hours");

        api.ok("PATCH", "/fences/gate", "{'name':'Gate','active_hours':null}");
    }

    private void assertAsReleased() {
        assertThat(api.get("/fences")).hasToString(fixture.get("listing").asText());
        assertThat(fence("yard").rules())
                .isEqualTo(FenceRules.DEFAULTS
                        .withTriggerOn(TriggerOn.EXIT)
                        .withMargins(5, 7.5)
                        .withDebounceMillis(30_000)
                        .withDwellMillis(600_000)
                        .withDetectCross(true)
                        .withOnExpiry(OnExpiry.FORGET)
                        .withAssets(Set.of("van", "42")));
        assertThat(routing("yard")).isEqualTo(new Routing("Nørre yard 🚚", List.of("ops", "billing")));
        assertThat(fence("pond").shape()).isEqualTo(Shape.circle(new LonLat(2, 48), 200));
        assertThat(fence("job").rules()).isEqualTo(FenceRules.DEFAULTS);
        assertThat(routing("data").eventData()).isNull();
        assertThat(routing("paused").name()).isEqualTo("Before");
        assertThat(routing("gone").name()).isEqualTo("Gone");
    }

    private Fence fence(String id) {
        return readCold(catalogue -> catalogue.fence(id));
    }

    private Routing routing(String id) {
        return readCold(catalogue -> catalogue.routing(id));
    }

    private <T> T readCold(Function<Catalogue, T> reader) {
        return new Catalogues(test.memory.rows, test.memory.blobs).read(OWNER, reader);
    }
}
