package dev.fenceline.service.api;

import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.engine.Decision;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.OpenApi.Operation;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.ApiClient.Reply;
import dev.fenceline.service.testing.TestService;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiTest extends OpenApiTour {
    private static final String WEBHOOK = "/webhooks/event/post";

    /** These take 200,000 visits, or an upload that is dropped while it is read. */
    private static final Set<String> HARD_TO_PROVOKE = Set.of(
            "GET /assets/{id}/trips 413",
            "GET /assets/{id}/distances 413",
            "GET /visits 413",
            "GET /visits/totals 413",
            "POST /fences/import 404");

    @Test
    void describesExactlyTheRoutesThatExistWithTheirScopes() {
        Map<String, String> described = new TreeMap<>();
        for (Operation operation : description.operations()) {
            described.put(
                    operation.name(),
                    description.at(operation.pointer() + "/security").toString());
        }
        Map<String, String> real = new TreeMap<>();
        service.admin.api().routes().forEach(route -> real.put(route.method() + " " + route.path(), securityOf(route)));
        assertThat(described).isEqualTo(real);
    }

    @Test
    void everyOperationSucceedsAsDescribed() {
        service.subscriber = url -> WebhookClient.Answer.status(500);
        useFences();
        useImports();
        useProfiles();
        String subscription = useSubscriptions();
        sendPings();
        readWhatHappened();
        useDeliveries(subscription);
        useKeysAndFiles();
        provokeConflicts(subscription);
        expect(202, "DELETE", "/assets/van", "");
        expect(204, "DELETE", "/fences/yard", "");
        expect(204, "DELETE", subscription, "");

        for (Operation operation : description.operations()) {
            description.at(operation.pointer() + "/responses").forEachEntry((status, response) -> {
                if (status.startsWith("2") || status.equals("409") || status.equals("412")) {
                    assertThat(answers)
                            .as("the answers that this test provoked")
                            .contains(operation.name() + " " + status);
                }
            });
        }
    }

    @Test
    void everyOperationRefusesAsDescribed() {
        byte[] oversized = new byte[Limits.REQUEST_BYTES + 1];
        List<ApiClient> callers = List.of(
                service.client("unknown"),
                service.clientFor("other", Scope.READ),
                service.clientFor("other", Scope.INGEST),
                service.admin);
        for (Operation operation : description.operations()) {
            for (ApiClient caller : callers) {
                String path = operation
                        .path()
                        .replace("{key}", caller.key())
                        .replace("{file}", "absent.js")
                        .replaceAll("\\{(folder|upload)}", "no-such-thing")
                        .replace("{piece}", "0");
                for (String target : List.of(
                        path.replace("{id}", "absent"),
                        path.replace("{id}", "absent") + "?limit=0",
                        path.replace("no-such-thing", "x") + "?name=sites.csv",
                        path.replace("{id}", "absent") + "?ts=1700000000",
                        path.replace("{id}", "x".repeat(Limits.ID_CHARACTERS + 1)))) {
                    for (byte[] body :
                            List.of(new byte[] {0x1f}, "{".getBytes(UTF_8), "{}".getBytes(UTF_8), oversized)) {
                        checked(operation, caller.call(operation.method(), target, Map.of(), body));
                    }
                }
            }
        }
        checked(
                description.operationFor("POST", "/fences/restore"),
                service.admin.call("POST", "/fences/restore", "{'to':'2023-11-14T00:00:00Z','id':'absent'}"));
        expect(404, "POST", "/keys", shareRequest("absent"));
        for (Operation operation : description.operations()) {
            for (String status : List.of("400", "401", "403", "404", "413")) {
                if (!HARD_TO_PROVOKE.contains(operation.name() + " " + status)
                        && description.at(operation.pointer() + "/responses").has(status)) {
                    assertThat(answers)
                            .as("the answers that this test provoked")
                            .contains(operation.name() + " " + status);
                }
            }
        }
    }

    @Test
    void refusedPingsAreAsDescribed() {
        assertThat(expect(400, "POST", "/locations", "{'updates':[{'device_id':1,'lat':0,'lng':0}]}")
                        .has("rejected"))
                .isTrue();
        String body = updates(ping("van", 0, service.memory.clock.nowMillis()));
        for (int i = 0; i < Limits.REQUEST_BURST_PER_ASSET; i++) {
            service.admin.ok("POST", "/locations", body);
        }
        expect(429, "POST", "/locations", body);
        expect(503, "GET", "/osmand/" + TestService.ADMIN_KEY + "?id=van&lat=1&lon=1", "");
    }

    @Test
    void aStorageFailureIsAsDescribed() {
        RecordStream full = records -> {
            throw new StoreUnavailableException("The disk is full.");
        };
        Backend whole = service.backend;
        var backend = new Backend(
                full,
                whole.assets(),
                whole.rows(),
                whole.blobs(),
                whole.queue(),
                whole.telemetry(),
                whole.clock(),
                whole.settings());
        var broken = new ApiClient(new Service(backend, TestService.ADMIN_KEY).wholeApi(), TestService.ADMIN_KEY);
        assertThat(checked(
                                description.operationFor("POST", "/locations"),
                                broken.call(
                                        "POST",
                                        "/locations",
                                        updates(ping("van", 0, whole.clock().nowMillis()))))
                        .status())
                .isEqualTo(503);
    }

    /** A list refuses an unknown parameter by naming those that it takes. */
    @Test
    void listsTakeExactlyTheDescribedParameters() {
        List<String> compared = new ArrayList<>();
        for (Operation operation : description.operations()) {
            String target = operation.path().replaceAll("\\{\\w+}", "x") + "?unknown=1";
            String[] refusal = service.admin
                    .call(operation.method(), target, "{}")
                    .detail()
                    .split("not known here. Use ", 2);
            if (refusal.length == 2) {
                assertThat(Stream.of(refusal[1].split("[,.] ?")).filter(name -> !name.equals("id")))
                        .as(operation.name())
                        .containsExactlyInAnyOrderElementsOf(description.queryParameters(operation).stream()
                                .filter(name -> !name.equals("id"))
                                // An import takes its cursor only alone.
                                .filter(name -> !(name.equals("cursor")
                                        && operation.path().equals("/fences/import")))
                                .toList());
                compared.add(operation.path());
            }
        }
        assertThat(compared).contains("/fences", "/events", "/deliveries", "/assets", "/fences/{id}/explain");
    }

    @Test
    void webhooksAreAsDescribed() {
        useFences();
        useSubscriptions();
        sendPings();
        assertThat(service.webhooks)
                .extracting(webhook -> webhook.event().action())
                .contains("geofence_enter", "geofence_exit");
        for (TestService.Webhook webhook : service.webhooks) {
            description.checkRequestBody(
                    WEBHOOK, Json.parseObject(webhook.body().getBytes(UTF_8)));
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            headers.putAll(webhook.headers());
            for (int i = 0; i < description.at(WEBHOOK + "/parameters").size(); i++) {
                String parameter = WEBHOOK + "/parameters/" + i;
                String name = description.at(parameter + "/name").asText();
                assertThat(headers).containsKey(name);
                description.checkValue(parameter + "/schema", TextNode.valueOf(headers.get(name)), name);
            }
        }
    }

    @Test
    void describesEveryConstant() {
        assertThat(description.at("/components/schemas/EventType/enum"))
                .isEqualTo(Json.MAPPER.valueToTree(EventType.values()));
        assertThat(description.at("/components/schemas/Reason/enum"))
                .isEqualTo(Json.MAPPER.valueToTree(Reason.values()));
        assertThat(description.at("/components/schemas/Verdict/enum"))
                .isEqualTo(Json.MAPPER.valueToTree(Decision.values()));
    }

    /** Generators make a default a required member, and an object that says nothing of its members an empty one. */
    @Test
    void schemasAvoidWhatBreaksGeneratedClients() {
        JsonNode schemas = description.at("/components/schemas");

        assertThat(schemas.findParents("default")).isEmpty();
        assertThat(schemas.findParents("oneOf")).isEmpty();
        assertThat(schemas.findValues("anyOf"))
                .allMatch(choices ->
                        choices.size() == 2 && choices.at("/1/type").asText().equals("null"));
        schemas.forEach(schema -> schema.path("properties")
                .forEachEntry((name, member) -> assertThat(
                                member.path("type").toString().contains("object"))
                        .as(name)
                        .isEqualTo(member.has("additionalProperties"))));
    }

    @Test
    void theCheckNoticesAnAnswerThatDiffers() {
        Operation me = description.operationFor("GET", "/me");
        Reply real = checked(me, service.admin.call("GET", "/me", ""));
        ObjectNode body = (ObjectNode) real.json();
        for (Reply wrong : List.of(
                new Reply(201, real.headers(), body),
                new Reply(200, Map.of("Content-Type", "text/plain"), body),
                new Reply(200, real.headers(), body.deepCopy().put("extra", 1)),
                new Reply(200, real.headers(), body.deepCopy().put("scope", "root")),
                new Reply(200, real.headers(), body.deepCopy().without("owner")))) {
            assertThatThrownBy(() -> description.checkResponse(me, wrong)).isInstanceOf(AssertionError.class);
        }
    }

    /** OpenAPI has no scheme for a key in the path. */
    private static String securityOf(Route route) {
        if (route.scope() == null) {
            return "[]";
        }
        String scope = "[\"" + route.scope().name().toLowerCase(Locale.ROOT) + "\"]";
        return switch (route.keyPlace()) {
            case BEARER -> "[{\"bearer\":" + scope + "}]";
            case BASIC_PASSWORD -> "[{\"basic\":" + scope + "},{\"bearer\":" + scope + "}]";
            case PATH -> "[]";
        };
    }
}
