package dev.fenceline.aws.lambda;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import dev.fenceline.aws.testing.Checkout;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.Subscriber;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.testing.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.net.http.HttpHeaders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

/** From an HTTP event to a webhook through the real handlers, whichever way they run and on whichever emulator. */
public abstract class WholeFlow extends FlowFixture {
    @Test
    public void aCrossingBecomesSignedWebhooksInOrder() throws Exception {
        long startSeconds = stack.clock().nowMillis() / 1000;
        saveFence("yard", 0, "");
        visit("bus", NOWHERE, 0, 0);
        assertThat(awaitWebhooks(1)).containsExactly("enter bus yard");
        assertThat(items("/fences/yard/assets").findValuesAsText("asset_id")).containsExactly("bus");
        assertThat(items("/assets").findValuesAsText("id")).containsExactly("bus");

        visit("bus", NOWHERE, 0, NOWHERE);
        assertThat(awaitWebhooks(4))
                .containsExactly("enter bus yard", "exit bus yard", "enter bus yard", "exit bus yard");

        String secret = subscription.get("secret").asText();
        for (Subscriber.Webhook webhook : subscriber.accepted()) {
            // The library's verify() asks the real clock, which the stack's may be hours ahead of.
            HttpHeaders headers = HttpHeaders.of(webhook.headers(), (name, value) -> true);
            long sentSeconds = headers.firstValueAsLong("webhook-timestamp").orElseThrow();
            String id = headers.firstValue("webhook-id").orElseThrow();
            assertThat(sentSeconds).isBetween(startSeconds, stack.clock().nowMillis() / 1000);
            assertThat(headers.firstValue("webhook-signature"))
                    .contains(new Webhook(secret).sign(id, sentSeconds, webhook.body()));
        }
        assertThat(items("/events"))
                .containsExactlyElementsOf(subscriber.accepted().stream()
                        .map(Subscriber.Webhook::event)
                        .toList());
        assertThat(items("/events/feed")).containsExactlyElementsOf(items("/events"));
        assertThat(items("/fences/yard/assets")).isEmpty();
        assertThat(pipeline.log()).doesNotContain(key, secret);
    }

    @Test
    public void aWarmEvaluatorSeesEdits() {
        saveFence("yard", 0, "");
        visit("bus", 0);
        awaitWebhooks(1);

        saveFence("yard", 1, "");
        call(
                "POST",
                "/fences",
                "{'id':'spot','type':'circle','center_lat':50.005,'center_lng':10.005,'radius_meters':90}");
        visit("bus", 0);
        awaitWebhooks(3);
        call("DELETE", "/fences/spot", "");
        visit("bus", 0);

        assertThat(awaitWebhooks(4))
                .containsExactly("enter bus yard", "exit bus yard", "enter bus spot", "exit bus spot");
        assertThat(items("/events").findValuesAsText("reason"))
                .containsExactly("first_seen", "fence_changed", "fence_changed", "fence_removed");
    }

    @Test
    public void theSweepFiresTimersAndADeletedAssetLeaves() {
        saveFence("yard", 0, "'dwell_seconds':1");
        visit("bus", 0);
        assertThat(awaitWebhooks(1)).containsExactly("enter bus yard");

        runUntil(() -> {
            pipeline.sweep();
            return received().size() >= 2;
        });
        assertThat(received()).endsWith("dwell bus yard");
        pipeline.drain();
        assertThat(pipeline.sweep()).as("the timer has left the index").isZero();

        call("DELETE", "/assets/bus", "");
        assertThat(awaitWebhooks(3)).endsWith("exit bus yard");
        assertThat(pipeline.call(key, "GET", "/assets/bus", "").status()).isEqualTo(404);
    }

    @Test
    public void aFailedDeliveryIsListedAndCanBeReplayed() {
        saveFence("yard", 0, "");
        subscriber.answer(event -> 500);
        visit("bus", 0, NOWHERE);
        runUntil(() -> {
            hurryRetries();
            return items("/deliveries?status=failed").size() == 2;
        });
        assertThat(items("/deliveries?status=failed").findValuesAsText("status_code"))
                .containsOnly("500");

        subscriber.answer(event -> 204);
        call("POST", "/subscriptions/" + subscription.get("id").asText() + "/replay", "");

        assertThat(awaitWebhooks(2)).containsExactly("enter bus yard", "exit bus yard");
        assertThat(items("/deliveries?status=failed")).isEmpty();
    }

    @Test
    public void aPhonesFormArrivesInBase64() {
        saveFence("yard", 0, "");
        JsonNode phoneKey = call("POST", "/keys", "{'scope':'ingest'}");

        Pipeline.Reply reply = pipeline.http(
                "POST",
                "/osmand/" + phoneKey.get("key").asText(),
                Map.of("content-type", "application/x-www-form-urlencoded"),
                "id=Zo%C3%AB+1&lat=50.005&lon=10.005&timestamp=1700000000".getBytes(UTF_8));

        assertThat(reply.status()).isEqualTo(200);
        assertThat(awaitWebhooks(1)).containsExactly("enter Zo\u00eb 1 yard");
        call("DELETE", "/keys/" + phoneKey.get("id").asText(), "");
        assertThat(items("/keys")).hasSize(1);
        assertThat(pipeline.call(key, "DELETE", "/fences/absent", "").status()).isEqualTo(404);
        assertThat(items("/audit").findValuesAsText("action")).startsWith("key.revoked", "key.created", "fence.saved");
        assertThat(pipeline.log()).doesNotContain(phoneKey.get("key").asText());
    }

    @Test
    public void gzipIsTakenAsBinaryAndNeverAcknowledgedOnceTheGatewayHasDamagedIt() {
        saveFence("yard", 0, "");
        byte[] zipped = Gateway.gzip(Samples.updates(Samples.ping("bus", 0, 1_700_000_000_000L))
                .replace('\'', '"')
                .getBytes(UTF_8));
        BiFunction<String, String, Integer> post = (path, type) -> pipeline.http(
                        "POST",
                        path,
                        Map.of("authorization", "Bearer " + key, "content-type", type, "content-encoding", "gzip"),
                        zipped)
                .status();

        for (Route route : direct.ingestApi().routes()) {
            if (route.method().name().equals("POST")) {
                assertThat(post.apply(route.path().replace("{key}", key), "application/json"))
                        .as(route.path())
                        .isGreaterThanOrEqualTo(400);
            }
        }

        assertThat(post.apply("/locations/", "application/octet-stream")).isEqualTo(202);
        assertThat(awaitWebhooks(1)).containsExactly("enter bus yard");
    }

    /** Each of these readers loads classes or native code by name. */
    @Test
    public void filesOfEveryKindAreImported() throws IOException {
        Map<String, String> headers =
                Map.of("authorization", "Bearer " + key, "content-type", "application/octet-stream");
        for (String file : List.of("sites.zip", "book.xlsx", "sites.gpkg")) {
            String upload = Ids.random("");
            pipeline.http("PUT", "/fences/import/" + upload + "/0", headers, sample(file))
                    .ok();
            String target = "/fences/import?name=" + file + "&pieces=1&upload=" + upload;
            String layer = call("POST", target + "&list_layers=true", "")
                    .at("/layers/0")
                    .asText();

            JsonNode answer = call("POST", target + "&layer=" + URLEncoder.encode(layer, UTF_8), "");

            assertThat(answer.findValuesAsText("id"))
                    .as(file)
                    .anyMatch(id -> pipeline.call(key, "GET", "/fences/-?id=" + URLEncoder.encode(id, UTF_8), "")
                                    .status()
                            == 200);
            call("DELETE", "/fences/import/" + upload, "");
        }
    }

    @Test
    public void idsSurviveTheGatewaysDecodingOfPaths() {
        for (String id : List.of("north/gate 1", "a+b#c", "K\u00f6ln/", "50%", "a%2Fb", "why?")) {
            saveFence(id, 0, "");
            // The gateway's second decoding needs these two encoded twice.
            String segment = URLEncoder.encode(id, UTF_8)
                    .replace("+", "%20")
                    .replace("%25", "%2525")
                    .replace("%3F", "%253F");
            assertThat(call("GET", "/fences/" + segment, "").get("id").asText()).isEqualTo(id);
            assertThat(call("GET", "/fences/-?id=" + URLEncoder.encode(id, UTF_8), "")
                            .get("id")
                            .asText())
                    .isEqualTo(id);
            assertThat(items("/fences/" + segment + "/assets")).isEmpty();
        }
        call("DELETE", "/subscriptions/" + subscription.get("id").asText(), "");
        assertThat(items("/subscriptions")).isEmpty();
    }

    @Test
    public void aBrokenRecordIsParkedAndHoldsUpNothing() {
        saveFence("yard", 0, "");
        Backend backend = stack.backend();
        byte[] broken = owner.getBytes(UTF_8);
        backend.stream().append(List.of(new RecordStream.Entry(new AssetKey(owner, "bus"), broken)));
        visit("bus", 0);

        assertThat(awaitWebhooks(1)).containsExactly("enter bus yard");
        List<String> parked = backend.blobs().list(ParkedKind.STREAM_RECORD.prefix());
        assertThat(parked).map(name -> backend.blobs().get(name).orElseThrow()).containsExactly(broken);
        assertThat(pipeline.function("Evaluate").log()).contains("\"records_parked\":1");
        parked.forEach(backend.blobs()::delete);
    }

    private static byte[] sample(String name) throws IOException {
        Path file = Checkout.file("functions/formats/src/test/resources/dev/fenceline/formats/testing")
                .resolve(name);
        try (InputStream in = Files.exists(file)
                ? Files.newInputStream(file)
                : new GZIPInputStream(Files.newInputStream(Path.of(file + ".gz")))) {
            return in.readAllBytes();
        }
    }
}
