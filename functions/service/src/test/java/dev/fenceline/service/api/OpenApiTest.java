package dev.fenceline.service.api;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.OpenApi.Operation;
import dev.fenceline.service.api.explain.Explanation;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.Settings;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.ApiClient.Reply;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiTest {
    private static final String WEBHOOK = "/webhooks/event/post";

    private final TestService service =
            new TestService(Settings.DEFAULTS.withRetryDelays(List.of(Duration.ofSeconds(5))));
    private final OpenApi description = new OpenApi(service.admin.api());
    private final Set<String> answers = new HashSet<>();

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
        String subscription = useSubscriptions();
        sendPings();
        readWhatHappened();
        useDeliveries(subscription);
        useKeysAndFiles();
        expect(202, "DELETE", "/assets/van", "");
        expect(204, "DELETE", "/fences/yard", "");
        expect(204, "DELETE", subscription, "");

        for (Operation operation : description.operations()) {
            description.at(operation.pointer() + "/responses").forEachEntry((status, response) -> {
                if (status.startsWith("2") || status.equals("409")) {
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
                String path = operation.path().replace("{key}", caller.key()).replace("{file}", "absent.js");
                for (String target : List.of(
                        path.replace("{id}", "absent"),
                        path.replace("{id}", "absent") + "?limit=0",
                        path.replace("{id}", "x".repeat(Limits.ID_CHARACTERS + 1)))) {
                    for (byte[] body : List.of("{".getBytes(UTF_8), "{}".getBytes(UTF_8), oversized)) {
                        checked(operation, caller.call(operation.method(), target, Map.of(), body));
                    }
                }
            }
        }
        for (Operation operation : description.operations()) {
            for (String status : List.of("400", "401", "403", "404", "413")) {
                if (description.at(operation.pointer() + "/responses").has(status)) {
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
        expect(429, "GET", "/osmand/" + TestService.ADMIN_KEY + "?id=van&lat=1&lon=1", "");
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
    void describesEveryVerdict() {
        assertThat(description.at("/components/schemas/Explanation/properties/verdict/enum"))
                .isEqualTo(Json.MAPPER.valueToTree(Explanation.Verdict.values()));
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

    private void useFences() {
        String corridor =
                "{'type':'Feature','id':7,'properties':{'radius_meters':40},'geometry':{'type':'LineString','coordinates':[[1,1],[1.1,1]]}}";
        expect(
                200,
                "POST",
                "/fences",
                collection(Stream.of(fence("yard", 0, "'name':'Yard','consumers':['ops'],'colour':'red'"), corridor)));
        JsonNode small = expect(
                200, "PUT", "/fences/gate", "{'type':'circle','center_lat':2,'center_lng':2,'radius_meters':10}");
        assertThat(small.get("warnings")).isNotEmpty();
        expect(200, "PATCH", "/fences/gate", "{'properties':{'dwell_seconds':60,'assets':['van'],'name':null}}");
        assertThat(expect(200, "GET", "/fences?limit=2&bbox=0,0,20,60", "")
                        .get("next")
                        .isTextual())
                .isTrue();
        expect(200, "GET", "/fences/yard", "");
        expect(200, "GET", "/fences/-?id=gate", "");
        expect(200, "GET", "/fences/yard/bands", "");
        expect(200, "GET", "/fences/gate/bands", "");
        assertThat(expect(200, "GET", "/fences/yard/explain?asset_id=van&lat=50.005&lng=10.005&accuracy=5", "")
                        .get("changes"))
                .isNotEmpty();
    }

    private String useSubscriptions() {
        String path = "/subscriptions/"
                + expect(201, "POST", "/subscriptions", "{'callback_url':'https://hooks.example.com/a'}")
                        .get("id")
                        .asText();
        expect(
                200,
                "PATCH",
                path,
                "{'rotate_secret':true,'fence_id':'yard','consumer':'ops','event_types':['enter','exit']}");
        expect(200, "GET", path, "");
        expectItems("/subscriptions");
        return path;
    }

    private void sendPings() {
        long nowMillis = service.memory.clock.nowMillis();
        String body = updates(
                ping("van", 0, nowMillis - 9_000),
                ping("van", NOWHERE, nowMillis - 5_500),
                ping("van", 0, nowMillis),
                "{'asset_id':1,'lat':0,'lng':0}");
        assertThat(expect(202, "POST", "/locations", body).get("rejected")).hasSize(1);
        String osmand = "/osmand/" + TestService.ADMIN_KEY;
        expect(200, "GET", osmand + "?id=a&lat=5&lon=5&accuracy=8", "");
        expect(200, "POST", osmand, "{'device_id':'b','location':{'coords':{'latitude':5,'longitude':5}}}");
        expect(200, "POST", "/owntracks?d=c", "{'_type':'location','lat':5,'lon':5,'tst':" + nowMillis / 1000 + "}");
        expect(
                200,
                "POST",
                "/overland",
                "{'locations':[{'geometry':{'type':'Point','coordinates':[5,5]},'properties':{'device_id':'d','timestamp':"
                        + nowMillis + "}}]}");
        service.drain();
    }

    private void readWhatHappened() {
        assertThat(expectItems("/assets").findValuesAsText("id")).containsExactly("a", "b", "c", "d", "van");
        expect(200, "GET", "/assets/van", "");
        expectItems("/fences/yard/assets");
        assertThat(expectItems("/events?order=newest").findValuesAsText("event_type"))
                .containsExactly("enter", "exit", "enter");
    }

    private void useDeliveries(String subscription) {
        String delivery = "/deliveries/"
                + expectItems("/deliveries?status=pending").get(0).get("id").asText();
        expect(409, "POST", delivery + "/replay", "");
        service.pass(Duration.ofMinutes(2), Duration.ofSeconds(10));
        expectItems("/deliveries?status=failed");
        expect(200, "GET", delivery, "");
        expect(202, "POST", delivery + "/replay", "");
        expect(202, "POST", subscription + "/replay", "");
        expect(200, "PATCH", subscription, "{'active':false}");
        expect(409, "POST", subscription + "/replay", "");
    }

    private void useKeysAndFiles() {
        String id = expect(201, "POST", "/keys", "{'scope':'ingest','asset_id':'van'}")
                .get("id")
                .asText();
        expectItems("/keys");
        expect(204, "DELETE", "/keys/" + id, "");
        Stream.of("/me", "/health").forEach(path -> expect(200, "GET", path, ""));
        for (String path : List.of("/", "/openapi.yaml", "/console/main.js", "/console/map.css", "/console/icon.svg")) {
            Operation operation = description.operationFor("GET", path);
            String tag = checked(operation, service.admin.call("GET", path, ""))
                    .headers()
                    .get("ETag");
            assertThat(checked(operation, service.admin.call("GET", path, Map.of("if-none-match", tag), new byte[0]))
                            .status())
                    .isEqualTo(304);
        }
    }

    private JsonNode expectItems(String target) {
        JsonNode items = expect(200, "GET", target, "").get("items");
        assertThat(items).as(target).isNotEmpty();
        return items;
    }

    /** A request that succeeds must itself be as described. */
    private JsonNode expect(int status, String method, String target, String body) {
        Operation operation = description.operationFor(method, target);
        Reply reply = checked(operation, service.admin.call(method, target, body));
        assertThat(reply.status())
                .as("%s %s answered %s", method, target, reply.json())
                .isEqualTo(status);
        if (status < 300 && !body.isEmpty()) {
            description.checkRequestBody(
                    operation.pointer(),
                    Json.parseObject(body.replace('\'', '"').getBytes(UTF_8)));
        }
        return reply.json();
    }

    private Reply checked(Operation operation, Reply reply) {
        description.checkResponse(operation, reply);
        answers.add(operation.name() + " " + reply.status());
        return reply;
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
