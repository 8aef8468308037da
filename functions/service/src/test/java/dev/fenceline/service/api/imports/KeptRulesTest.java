package dev.fenceline.service.api.imports;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeptRulesTest {
    private static final String IMPORT = "/fences/import?name=sites.csv";
    private static final String SITES = "id,name,lat,lng,radius\na,Quay,52,0.0001,100\n";
    private static final String RULES =
            "{'dwell_seconds':600,'consumers':['acme'],'event_data':{'n':1.50},'active':false}";

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;

    @BeforeEach
    void importAndSetRules() {
        api.ok("POST", IMPORT, SITES);
        api.ok("PATCH", "/fences/a", RULES);
    }

    @Test
    void theSameFileChangesNothing() {
        JsonNode before = api.get("/fences/a");

        assertThat(api.ok("POST", IMPORT, SITES).get("unchanged").asInt()).isEqualTo(1);
        assertThat(api.get("/fences/a")).isEqualTo(before);
    }

    @Test
    void aMovedFenceKeepsItsRulesAndLosesOtherProperties() {
        api.ok("PATCH", "/fences/a", "{'gate':'north'}");

        assertThat(fields(api.ok("POST", IMPORT, SITES.replace("52", "53")))).containsExactly("geometry", "gate");
        assertThat(properties().toString().replace('"', '\'')).contains(RULES.replaceAll("^.|.$", ""));
    }

    @Test
    void replacingDropsTheRulesAndNamesThem() {
        JsonNode dry = ((ObjectNode) api.ok("POST", IMPORT + "&replace=true&dry_run=true", SITES)).without("preview");

        assertThat(api.ok("POST", IMPORT + "&replace=true", SITES)).isEqualTo(dry);
        assertThat(fields(dry)).containsExactly("active", "consumers", "dwell_seconds", "event_data");
        assertThat(properties().has("dwell_seconds")).isFalse();
    }

    @Test
    void aPropertyInAnyCaseWinsAndNullClearsButARadiusIsNeverKept() {
        JsonNode answer = api.ok(
                "POST",
                "/fences/import?name=sites.geojson",
                "{'type':'Feature','id':'a','properties':{'name':'Quay','DWELL_SECONDS':60,'Consumers':null},"
                        + "'geometry':{'type':'Polygon','coordinates':[[[4,52],[5,52],[5,53],[4,52]]]}}");

        assertThat(fields(answer)).containsExactly("geometry", "consumers", "dwell_seconds", "radius_meters");
        assertThat(properties().get("dwell_seconds").asInt()).isEqualTo(60);
        assertThat(properties().has("consumers")).isFalse();
        assertThat(properties().has("event_data")).isTrue();
    }

    @Test
    void aKeptRuleThatContradictsTheFileIsNamedAsTheCause() {
        api.ok("PATCH", "/fences/a", "{'active_until':'2020-01-01T00:00:00Z'}");

        ApiClient.Reply reply =
                api.call("POST", IMPORT, "id,lat,lng,radius,active_from\na,52,4,100,2021-01-01T00:00:00Z\n");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.detail()).contains("keeps from the stored fence", "replace");
    }

    @Test
    void rulesAreKeptAcrossALargeCatalogue() {
        api.ok("POST", IMPORT, table(IntStream.range(0, 3_500), ",dwell_seconds", ",60"));

        JsonNode answer = api.ok(
                "POST",
                IMPORT,
                table(IntStream.range(0, 3_500).filter(i -> i % 7 == 0 && (i < 1_200 || i > 3_000)), "", ""));

        assertThat(answer.get("unchanged")).isEqualTo(answer.get("total"));
    }

    @Test
    void aSmallFileOverVeryManyLargePropertiesIsRefused() {
        String note = "," + "x".repeat(16_000);
        for (int from = 0; from < 1_200; from += 200) {
            api.ok("POST", IMPORT, table(IntStream.range(from, from + 200), ",note", note));
        }

        assertThat(api.call("POST", IMPORT, table(IntStream.range(0, 1_200), "", ""))
                        .json()
                        .get("code")
                        .asText())
                .isEqualTo("import_too_large");
        assertThat(api.ok("POST", IMPORT, table(IntStream.range(0, 1_000), "", ""))
                        .get("replace"))
                .hasSize(1_000);
    }

    @Test
    void aRuleThatIsSetDuringTheImportIsKept() {
        var hasRaced = new AtomicBoolean();
        // The import's one read of stored Features comes after it has seen their versions.
        BlobStore racing = (BlobStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {BlobStore.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(test.memory.blobs, arguments);
                    if (method.getName().equals("getPart") && (int) arguments[1] > 0 && !hasRaced.getAndSet(true)) {
                        api.ok("PATCH", "/fences/a", "{'speed_limit_kph':30}");
                    }
                    return result;
                });
        Backend ports = test.backend;
        var other = new Service(
                new Backend(
                        ports.stream(),
                        ports.assets(),
                        ports.rows(),
                        racing,
                        ports.queue(),
                        ports.telemetry(),
                        ports.clock(),
                        ports.settings()),
                TestService.ADMIN_KEY);

        JsonNode answer = new ApiClient(other.wholeApi(), TestService.ADMIN_KEY)
                .ok("POST", IMPORT, SITES.replace("Quay", "Pier"));

        assertThat(fields(answer)).containsExactly("name");
        assertThat(properties().path("speed_limit_kph").asInt()).isEqualTo(30);
    }

    private static String table(IntStream numbers, String moreColumns, String moreCells) {
        return numbers.mapToObj(i -> "s" + i + ",52,4,100" + moreCells + "\n")
                .collect(Collectors.joining("", "id,lat,lng,radius" + moreColumns + "\n", ""));
    }

    private JsonNode properties() {
        return api.get("/fences/a").get("properties");
    }

    private static List<String> fields(JsonNode answer) {
        return answer.at("/replace/0/fields")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }
}
