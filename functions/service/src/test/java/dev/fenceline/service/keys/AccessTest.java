package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Walks every route with no key, and with another owner's key. */
class AccessTest extends PipelineFixture {
    private static final Set<String> INGEST_PATHS =
            Set.of("/locations", "/osmand/{key}", "/traccar/{key}", "/owntracks", "/overland");

    @BeforeEach
    void somethingOfEveryKind() {
        addFence("yard", 0, "");
        api.ok("PATCH", subscriptionPath, "{'active':false}");
        moveTo(0);
        api.ok("PATCH", subscriptionPath, "{'active':true}");
        api.ok("POST", "/keys", "{'scope':'read'}");
    }

    @Test
    void onlyHealthTheSpecificationAndThePagesAreOpen() {
        for (Route route : api.api().routes()) {
            boolean open = route.method() == Route.Method.GET
                    && route.path().matches("/|/health|/openapi.yaml|/console/.*|/track(/.*)?");
            assertThat(route.scope() == null).as(route.path()).isEqualTo(open);
            for (String key : Arrays.asList(
                    null, "wrong", "fl_" + api.column("/keys", "id").get(0) + "_" + "0".repeat(64))) {
                assertThat(call(route, key).status() == 401)
                        .as("%s %s with %s", route.method(), route.path(), key)
                        .isEqualTo(!open);
            }
        }
    }

    @Test
    void anotherOwnerSeesAndChangesNothing() {
        Supplier<List<JsonNode>> everything = () -> Stream.of(
                        "/fences",
                        "/assets",
                        "/events",
                        "/subscriptions",
                        "/deliveries",
                        "/keys",
                        "/visits",
                        "/assets/van/track",
                        "/fences/yard/assets")
                .map(api::get)
                .toList();
        List<JsonNode> before = everything.get();
        String stranger = test.clientFor("stranger", Scope.ADMIN).key();
        for (Route route : keyedRoutes()) {
            ApiClient.Reply reply = call(route, stranger);
            if (route.path().contains("{id}")) {
                assertThat(reply.status())
                        .as("%s %s", route.method(), route.path())
                        .isEqualTo(statusForAStranger(route));
                assertThat(reply.json().path("items")).as(route.path()).isEmpty();
            } else if (route.path().equals("/audit")) {
                assertThat(reply.json().findValuesAsText("key_id")).doesNotContain("operator");
            } else if (route.path().equals("/share")) {
                assertThat(reply.status()).isEqualTo(403);
            } else if (route.path().equals("/me")) {
                assertThat(reply.json().get("owner").asText()).isEqualTo("stranger");
            } else if (route.method() == Route.Method.GET
                    && !INGEST_PATHS.contains(route.path())
                    && !route.path().equals("/fence-defaults")) {
                assertThat(reply.json().get("items"))
                        .as(route.path())
                        .hasSize(route.path().equals("/keys") ? 1 : 0);
            }
        }
        test.client(stranger)
                .ok("POST", "/locations", Samples.updates(Samples.ping("van", Samples.NOWHERE, clock.nowMillis() + 1)));
        test.drain();

        assertThat(everything.get()).isEqualTo(before);
    }

    @Test
    void aRevokedKeyStopsAtOnceHereAndWithinAMinuteElsewhere() {
        JsonNode issued = api.ok("POST", "/keys", "{'scope':'read'}");
        ApiClient here = test.client(issued.get("key").asText());
        var elsewhere = new ApiClient(new Service(test.backend, null).adminApi(), here.key());
        here.get("/fences");
        elsewhere.get("/fences");

        api.ok("DELETE", "/keys/" + issued.get("id").asText(), "");

        assertThat(here.call("GET", "/fences", "").status()).isEqualTo(401);
        clock.advance(Duration.ofSeconds(59));
        assertThat(elsewhere.call("GET", "/fences", "").status()).isEqualTo(401);
    }

    @Test
    void keysAndSecretsAreShownOnceAndKeysAreStoredAsHashes() {
        String key = api.ok("POST", "/keys", "{'scope':'ingest','asset_id':42}")
                .get("key")
                .asText();
        String secret = subscription.get("secret").asText();
        List<String> shown = new ArrayList<>(test.memory.telemetry.warnings());
        keyedRoutes().stream()
                .filter(route -> route.method() != Route.Method.DELETE)
                .forEach(route ->
                        shown.add(call(route, TestService.ADMIN_KEY).json().toString()));
        shown.add(api.call("GET", "/osmand/" + key + "/extra", "").json().toString());
        shown.add(api.call("DELETE", "/keys/" + key, "").json().toString());
        shown.add(api.call("POST", "/subscriptions", "{'secret': " + secret + "}")
                .json()
                .toString());
        Stream.of(Table.KEYS, Table.AUDIT)
                .flatMap(table -> test.memory.rows.values(table).stream())
                .forEach(row -> shown.add(new String(row, UTF_8)));

        assertThat(String.join("\n", shown))
                .contains("\"asset_id\":\"42\"")
                .doesNotContain(key.substring(key.length() - 32), secret.substring(0, 12));
        assertThat(api.call("POST", "/keys", "{'scope':'admin','asset_id':'van'}")
                        .detail())
                .contains("ingest");
    }

    /** PUT creates, and an asset need not exist to be removed, be given a profile or have an empty track. */
    private static int statusForAStranger(Route route) {
        return switch (route.method() + " " + route.path()) {
            case "PUT /fences/{id}", "GET /assets/{id}/track/explain", "GET /assets/{id}/track/fences" -> 400;
            case "DELETE /assets/{id}" -> 202;
            case "PATCH /assets/{id}",
                    "GET /assets/{id}/track",
                    "GET /assets/{id}/trips",
                    "GET /assets/{id}/distances" -> 200;
            default -> 404;
        };
    }

    private List<Route> keyedRoutes() {
        return api.api().routes().stream()
                .filter(route -> route.scope() != null)
                .toList();
    }

    /** Calls the route on the default owner's own objects, where they still exist. */
    private ApiClient.Reply call(Route route, String key) {
        String target = route.path().replace("{key}", key == null ? "%20" : key);
        if (target.contains("{id}")) {
            List<String> ids = api.column(target.substring(0, target.indexOf("/{id}")), "id");
            // The walk's own key must outlive it.
            target = target.replace(
                    "{id}",
                    ids.stream()
                            .filter(id -> key == null || !key.contains(id))
                            .findFirst()
                            .orElse("none"));
        }
        return test.client(key).call(route.method().name(), target, "{}");
    }
}
