package dev.fenceline.service.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.keys.Access;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Walks every route of the description with every kind of key. A new route fails here until it is given its callers. */
class RouteAccessTest {
    private enum Kind {
        ADMIN("{'scope':'admin'}"),
        READER("{'scope':'read'}"),
        CUSTOMER("{'scope':'read','consumer':'acme'}"),
        INGEST("{'scope':'ingest'}"),
        DEVICE("{'scope':'ingest','asset_id':'van'}"),
        SHARE("{'scope':'share','asset_id':'van','fence_id':'door','expires_at':IN_AN_HOUR}");

        final String request;

        Kind(String request) {
            this.request = request;
        }
    }

    private static final Map<String, Set<Kind>> ADMITTED = new TreeMap<>();

    static {
        admit(
                EnumSet.allOf(Kind.class),
                "GET /health",
                "GET /openapi.yaml",
                "GET /",
                "GET /console/{file}",
                "GET /console/{folder}/{file}",
                "GET /track",
                "GET /track/{file}");
        admit(Set.of(Kind.SHARE), "GET /share");
        admit(
                Set.of(Kind.ADMIN, Kind.INGEST, Kind.DEVICE),
                "POST /locations",
                "GET /osmand/{key}",
                "POST /osmand/{key}",
                "POST /traccar/{key}",
                "POST /owntracks",
                "POST /overland");
        admit(
                Set.of(Kind.ADMIN, Kind.READER, Kind.CUSTOMER),
                "GET /me",
                "GET /fences",
                "GET /fences/{id}",
                "GET /visits",
                "GET /visits/totals",
                "GET /events",
                "GET /events/feed");
        admit(
                Set.of(Kind.ADMIN, Kind.READER),
                "GET /fence-defaults",
                "GET /fences/{id}/assets",
                "GET /fences/{id}/bands",
                "GET /fences/{id}/revisions",
                "GET /fences/{id}/explain",
                "GET /assets",
                "GET /assets/{id}",
                "GET /assets/{id}/track",
                "GET /assets/{id}/track/explain",
                "GET /assets/{id}/track/fences",
                "GET /assets/{id}/trips",
                "GET /assets/{id}/distances",
                "GET /subscriptions",
                "GET /subscriptions/{id}",
                "GET /deliveries",
                "GET /deliveries/{id}");
        admit(
                Set.of(Kind.ADMIN),
                "POST /fences",
                "PUT /fences/{id}",
                "PATCH /fences/{id}",
                "DELETE /fences/{id}",
                "POST /fences/import",
                "POST /fences/restore",
                "PUT /fences/import/{upload}/{piece}",
                "DELETE /fences/import/{upload}",
                "PATCH /assets",
                "PATCH /assets/{id}",
                "DELETE /assets/{id}",
                "POST /subscriptions",
                "PATCH /subscriptions/{id}",
                "DELETE /subscriptions/{id}",
                "POST /subscriptions/{id}/replay",
                "POST /subscriptions/{id}/retry",
                "POST /subscriptions/{id}/dismiss",
                "POST /deliveries/{id}/replay",
                "GET /keys",
                "POST /keys",
                "DELETE /keys/{id}",
                "GET /audit");
    }

    private final TestService test = new TestService();
    private final List<OpenApi.Operation> operations = new OpenApi(test.admin.api()).operations();

    @Test
    void everyRouteIsKnownHere() {
        assertThat(operations)
                .extracting(OpenApi.Operation::name)
                .containsExactlyInAnyOrderElementsOf(ADMITTED.keySet());
    }

    @Test
    void everyKindOfAccessIsTried() {
        var authenticator = new Authenticator(test.service.keys(), test.memory.clock, null);

        assertThat(Stream.of(Kind.values())
                        .<Class<?>>map(kind -> authenticator
                                .identify(keyOf(kind))
                                .orElseThrow()
                                .access()
                                .getClass()))
                .contains(Access.class.getPermittedSubclasses());
    }

    @ParameterizedTest
    @EnumSource
    void aKeyReachesOnlyItsRoutes(Kind kind) {
        String key = keyOf(kind);
        for (OpenApi.Operation operation : operations) {
            int status = test.client(key)
                    .call(operation.method(), target(operation, key), "{}")
                    .status();

            assertThat(status).as(operation.name()).isNotEqualTo(401).isLessThan(500);
            assertThat(status != 403)
                    .as("%s answered %s", operation.name(), status)
                    .isEqualTo(ADMITTED.getOrDefault(operation.name(), Set.of()).contains(kind));
        }
    }

    @Test
    void aBrowserMayAskForEveryRouteAndReadEveryAnswer() {
        for (OpenApi.Operation operation : operations) {
            String target = target(operation, "wrong");
            ApiClient.Reply preflight = test.client(null).call("OPTIONS", target, "");

            assertThat(preflight.status()).isEqualTo(204);
            assertThat(preflight.headers().get("Access-Control-Allow-Methods")).contains(operation.method());
            assertThat(preflight.headers().get("Access-Control-Allow-Headers")).contains("Authorization");
            for (ApiClient.Reply reply : List.of(
                    preflight,
                    test.client(null).call(operation.method(), target, "{}"),
                    test.admin.call(operation.method(), target, "{}"))) {
                assertThat(reply.headers())
                        .as(operation.name())
                        .containsEntry("Access-Control-Allow-Origin", "*")
                        .doesNotContainKey("Access-Control-Allow-Credentials");
                assertThat(reply.headers().get("Access-Control-Expose-Headers")).contains("ETag", "Retry-After");
            }
        }
    }

    private static void admit(Set<Kind> kinds, String... routes) {
        Stream.of(routes).forEach(route -> ADMITTED.put(route, kinds));
    }

    private String keyOf(Kind kind) {
        test.admin.ok("POST", "/fences", Samples.fence("door", 0, ""));
        String request = kind.request.replace("IN_AN_HOUR", Long.toString(test.memory.clock.nowMillis() / 1000 + 3600));
        return test.admin.ok("POST", "/keys", request).get("key").asText();
    }

    private static String target(OpenApi.Operation operation, String key) {
        return operation.path().replace("{key}", key).replaceAll("\\{\\w+}", "something");
    }
}
