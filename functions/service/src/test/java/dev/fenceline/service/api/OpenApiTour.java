package dev.fenceline.service.api;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.api.OpenApi.Operation;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.ApiClient.Reply;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Uses each part of the API, and checks every request and answer against the description. */
abstract class OpenApiTour {
    final TestService service = new TestService(Settings.DEFAULTS.withRetryDelays(List.of(Duration.ofSeconds(5))));
    final OpenApi description = new OpenApi(service.admin.api());

    /** Each as "METHOD path status". */
    final Set<String> answers = new HashSet<>();

    void useFences() {
        String corridor =
                "{'type':'Feature','id':'7','properties':{'radius_meters':40},'geometry':{'type':'LineString','coordinates':[[1,1],[1.1,1]]}}";
        expect(
                200,
                "POST",
                "/fences",
                collection(Stream.of(fence("yard", 0, "'name':'Yard','consumers':['ops'],'colour':'red'"), corridor)));
        JsonNode small = expect(
                200, "PUT", "/fences/gate", "{'type':'circle','center_lat':2,'center_lng':2,'radius_meters':10}");
        assertThat(small.get("warnings")).isNotEmpty();
        expect(200, "PATCH", "/fences/gate", "{'properties':{'dwell_seconds':60,'assets':['van'],'name':null}}");
        expect(
                200,
                "PUT",
                "/fences/night",
                "{'type':'Feature','geometry':{'type':'Point','coordinates':[3,3]},'properties':{"
                        + "'radius_meters':90,'assets':['van'],'asset_tags':['cold'],'active_from':'2023-01-01T00:00:00Z',"
                        + "'active_until':'2033-01-01T00:00:00Z','delete_at':'2034-01-01T00:00:00Z','speed_limit_kph':20,"
                        + "'active_hours':{'timezone':'Europe/Berlin','windows':[{'days':['sun'],'from':'22:00','to':'06:00'}]},"
                        + "'expect_visit':true,'event_data':{'job':7}}}");
        expectItems("/fences?near=2,2&within_meters=500&q=ga");
        expect(200, "GET", "/fence-defaults", "");
        assertThat(expect(200, "GET", "/fences?limit=2&bbox=0,0,20,60", "")
                        .get("next")
                        .isTextual())
                .isTrue();
        expect(200, "GET", "/fences/yard", "");
        expect(200, "GET", "/fences/-?id=gate", "");
        expect(200, "GET", "/fences/yard/bands", "");
        expect(200, "GET", "/fences/gate/bands", "");
        expectItems("/fences/yard/revisions");
        expectItems("/fences?as_of=2033-01-01T00:00:00Z");
        assertThat(expect(200, "POST", "/fences/restore", "{'to':'2023-11-14T00:00:00Z','dry_run':true}")
                        .get("items"))
                .isNotEmpty();
        assertThat(expect(200, "GET", "/fences/yard/explain?asset_id=van&lat=50.005&lng=10.005&accuracy=5", "")
                        .get("changes"))
                .isNotEmpty();
    }

    void useProfiles() {
        expect(
                200,
                "PATCH",
                "/assets/van",
                "{'name':'Van','tags':['cold'],'event_data':{'depot':1},'max_speed_kph':0}");
        expect(200, "PATCH", "/assets", "{'items':[{'id':'a','name':null,'offline_after_seconds':60}]}");
    }

    void useImports() {
        byte[] table = "id,name,lat,lng,radius\nyard,New yard,7,7,10\npier,Pier,8,8,100\n".getBytes(UTF_8);
        upload(200, "POST", "/fences/import?name=sites.csv&dry_run=true&shapes=true", table);
        upload(412, "POST", "/fences/import?name=sites.csv&preview=stale", table);
        upload(200, "POST", "/fences/import?name=sites.csv&list_layers=true", table);
        upload(204, "PUT", "/fences/import/an-upload/0", table);
        expect(200, "POST", "/fences/import?name=sites.csv&dry_run=true&upload=an-upload&pieces=1", "");
        expect(204, "DELETE", "/fences/import/an-upload", "");
    }

    /** Writes to a path that could be the start of another id, and with an ETag that is out of date. */
    void provokeConflicts(String subscription) {
        String circle = "{'type':'circle','center_lat':2,'center_lng':2,'radius_meters':90}";
        for (String target : List.of(
                "POST /fences",
                "PUT /fences/gate",
                "PATCH /fences/gate",
                "DELETE /fences/gate",
                "PATCH " + subscription,
                "DELETE " + subscription)) {
            String[] parts = target.split(" ", 2);
            String body = parts[0].equals("PATCH") ? "{}" : circle.replace('\'', '"');
            checked(
                    description.operationFor(parts[0], parts[1]),
                    service.admin.call(parts[0], parts[1], Map.of("if-match", "\"old\""), body.getBytes(UTF_8)));
        }
        expect(200, "PUT", "/fences/gate%3F2", circle);
        expect(200, "PATCH", "/assets/b%3F2", "{'name':'B'}");
        checked(
                description.operationFor("PATCH", "/assets/b%3F2"),
                service.admin.call("PATCH", "/assets/b%3F2", Map.of("if-none-match", "*"), "{}".getBytes(UTF_8)));
        service.drain();
        Stream.of("PUT", "PATCH", "DELETE").forEach(method -> expect(409, method, "/fences/gate", circle));
        Stream.of("PATCH", "DELETE").forEach(method -> expect(409, method, "/assets/b", "{}"));

        ApiClient withNoTracks = new TestService(Settings.DEFAULTS.withTrackRetention(Duration.ZERO)).admin;
        Map.of(
                        "/fences?effective_from=2023-11-14",
                        circle,
                        "/fences/import?name=a.geojson&effective_from=2023-11-14",
                        circle,
                        "/fences/restore",
                        "{'to':'2023-11-14T00:00:00Z'}")
                .forEach((target, body) -> checked(
                        description.operationFor("POST", target.split("\\?", -1)[0]),
                        withNoTracks.call("POST", target, body)));
    }

    String useSubscriptions() {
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

    void sendPings() {
        long nowMillis = service.memory.clock.nowMillis();
        String body = updates(
                ping("van", 0, nowMillis - 9_000),
                ping("van", NOWHERE, nowMillis - 5_500),
                ping("van", 0, nowMillis).replace("}", ",'speed_kph':-1,'event_data':{'shift':2}}"),
                "{'asset_id':'1','lat':0,'lng':0}");
        assertThat(expect(202, "POST", "/locations", body).get("rejected")).hasSize(1);
        String osmand = "/osmand/" + TestService.ADMIN_KEY;
        expect(200, "GET", osmand + "?id=a&lat=5&lon=5&accuracy=8", "");
        expect(200, "POST", osmand, "{'device_id':'b','location':{'coords':{'latitude':5,'longitude':5}}}");
        expect(200, "POST", "/owntracks?d=c", "{'_type':'location','lat':5,'lon':5,'tst':" + nowMillis / 1000 + "}");
        expect(
                200,
                "POST",
                "/overland",
                "{'locations':[{'geometry':{'type':'Point','coordinates':[5,5]},'properties':{'device_id':'d','timestamp':'2023-11-14T22:00:00Z'}}]}");
        expect(
                200,
                "POST",
                "/traccar/" + TestService.ADMIN_KEY,
                "{'position':{'latitude':5,'longitude':5,'valid':false},'device':{'uniqueId':'a'}}");
        service.drain();
    }

    void readWhatHappened() {
        expectItems("/assets?tag=cold");
        expectItems("/assets?near=10,50&within_meters=100000");
        expectItems("/assets/van/track?step_seconds=1");
        expectItems("/assets/van/track/explain?ts=" + service.memory.clock.nowMillis());
        expectItems("/assets/van/trips?stop_seconds=30");
        expect(200, "GET", "/assets/van/trips?format=csv", "");
        expectItems("/assets/van/distances?by=month&timezone=America/Chicago");
        expect(200, "GET", "/assets/van/distances?format=csv", "");
        long nowMillis = service.memory.clock.nowMillis();
        expectItems("/assets/van/track/fences?since=" + nowMillis + "&until=" + (nowMillis + 1000));
        expectItems("/visits");
        expect(200, "GET", "/visits?format=csv", "");
        expectItems("/visits/totals?by=day&timezone=America/Chicago");
        expect(200, "GET", "/visits/totals?by=month&format=csv", "");
        assertThat(expectItems("/assets").findValuesAsText("id")).containsExactly("a", "b", "c", "d", "van");
        expect(200, "GET", "/assets/van", "");
        expectItems("/fences/yard/assets");
        expectItems("/events/feed");
        assertThat(expectItems("/events?order=newest").findValuesAsText("event_type"))
                .containsExactly("enter", "exit", "enter");
    }

    void useDeliveries(String subscription) {
        String delivery = "/deliveries/"
                + expectItems("/deliveries?status=pending").get(0).get("id").asText();
        expect(202, "POST", delivery + "/replay", "");
        service.pass(Duration.ofMinutes(2), Duration.ofSeconds(10));
        expectItems("/deliveries?status=failed");
        expect(200, "GET", delivery, "");
        expect(202, "POST", delivery + "/replay", "");
        expect(202, "POST", subscription + "/replay", "");
        expect(202, "POST", subscription + "/retry", "");
        expect(200, "POST", subscription + "/dismiss", "");
        expect(200, "PATCH", subscription, "{'active':false}");
        expect(409, "POST", subscription + "/replay", "");
        expect(409, "POST", subscription + "/retry", "");
        expect(409, "POST", delivery + "/replay", "");
    }

    String shareRequest(String fenceId) {
        Instant expiry = Instant.ofEpochMilli(service.memory.clock.nowMillis()).plusSeconds(3600);
        return "{'scope':'share','asset_id':'van','fence_id':'" + fenceId + "','expires_at':'" + expiry + "'}";
    }

    void useKeysAndFiles() {
        String id = expect(201, "POST", "/keys", "{'scope':'ingest','asset_id':'van'}")
                .get("id")
                .asText();
        String customer = expect(
                        201,
                        "POST",
                        "/keys",
                        "{'scope':'read','consumer':'acme','name':'Acme','expires_at':'2999-01-01T00:00:00Z'}")
                .get("key")
                .asText();
        checked(description.operationFor("GET", "/me"), service.client(customer).call("GET", "/me", ""));
        service.admin.ok("POST", "/fences", fence("order", 1, ""));
        String link =
                expect(201, "POST", "/keys", shareRequest("order")).get("key").asText();
        checked(description.operationFor("GET", "/share"), service.client(link).call("GET", "/share", ""));
        expectItems("/keys");
        expectItems("/audit");
        expect(204, "DELETE", "/keys/" + id, "");
        Stream.of("/me", "/health").forEach(path -> expect(200, "GET", path, ""));
        for (String path : List.of(
                "/",
                "/openapi.yaml",
                "/console/main.js",
                "/console/styles/map.css",
                "/console/icon.svg",
                "/track",
                "/track/track.js")) {
            Operation operation = description.operationFor("GET", path);
            String tag = checked(operation, service.admin.call("GET", path, ""))
                    .headers()
                    .get("ETag");
            assertThat(checked(operation, service.admin.call("GET", path, Map.of("if-none-match", tag), new byte[0]))
                            .status())
                    .isEqualTo(304);
        }
    }

    JsonNode expectItems(String target) {
        JsonNode items = expect(200, "GET", target, "").get("items");
        assertThat(items).as(target).isNotEmpty();
        return items;
    }

    /** A request that succeeds must itself be as described. */
    JsonNode expect(int status, String method, String target, String body) {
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

    private void upload(int status, String method, String target, byte[] file) {
        Reply reply =
                checked(description.operationFor(method, target), service.admin.call(method, target, Map.of(), file));
        assertThat(reply.status()).as("%s answered %s", target, reply.json()).isEqualTo(status);
    }

    Reply checked(Operation operation, Reply reply) {
        description.checkResponse(operation, reply);
        answers.add(operation.name() + " " + reply.status());
        return reply;
    }
}
