package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.aws.store.AwsBackend;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.Step;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.codec.AssetRecord;
import dev.fenceline.service.codec.Outbox;
import dev.fenceline.service.codec.StoredEvent;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Settings;
import dev.fenceline.service.port.StreamPosition;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/**
 * Rehearses a function's work before SnapStart takes its snapshot, so that a restored copy has its code loaded. The
 * rehearsal has a service of its own, whose calls never leave the process: no connection, credential, cache entry or
 * write comes of it.
 */
final class Priming {
    private static final String NAME = "priming";
    private static final AssetKey ASSET = new AssetKey(NAME, NAME);
    private static final Ping PING = new Ping(13.4, 52.5, 1_700_000_000_000L, 5);

    private final LogTelemetry telemetry = new LogTelemetry(NAME, line -> {});
    private final Backend backend;
    private final Service service;

    Priming() {
        var clients = new Clients(
                builder -> builder.credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(NAME, NAME))),
                CannedHttpClient::new);
        backend = AwsBackend.of(new Stack(clients, resource -> NAME), telemetry, Settings.DEFAULTS);
        service = new Service(backend, NAME);
        // Reads the trust store.
        HttpsURLConnection.getDefaultSSLSocketFactory();
        service.keys().create(NAME, Scope.READ, null);
        telemetry.warn(NAME, null);
    }

    /** The part that is worth doing without a snapshot too. */
    static void json() {
        StoredJson.read(Json.bytes(new Routing(NAME, List.of(NAME))), Routing.class);
    }

    void ingest() {
        post(service.ingestApi(), "/locations", "{\"updates\": [{\"device_id\": 1, \"lat\": 52.5, \"lng\": 13.4}]}");
    }

    void admin() {
        post(
                service.adminApi(),
                "/fences",
                "{\"type\": \"Polygon\", \"coordinates\": [[[13, 52], [14, 52], [14, 53], [13, 52]]]}");
        evaluate();
    }

    void evaluate() {
        byte[] record =
                AssetRecord.pings(ASSET, PING.timeMillis(), List.of(PING)).toBytes();
        service.evaluator().evaluate(List.of(new Evaluator.Received(new StreamPosition(NAME, BigInteger.ONE), record)));
        backend.blobs().getPart(NAME, 0, 1);
        outbox().toBytes();
        telemetry.flush();
    }

    void dispatch() {
        service.dispatcher().dispatch(List.of(outbox().toBytes()));
        backend.queue().enqueue(List.of(delivery().ticket(0).toMessage()));
    }

    void send() {
        Delivery delivery = StoredJson.read(Json.bytes(delivery()), Delivery.class);
        service.sender((url, headers, body) -> WebhookClient.Answer.status(204))
                .send(delivery.ticket(0).toMessage().body());
        backend.queue().enqueue(List.of(delivery.ticket(0).toMessage()));
    }

    void sweep() {
        service.sweeper().sweep(Duration.ZERO);
        new RecordAppender(backend.stream(), backend.clock()).append(List.of(AssetRecord.tick(ASSET, 0)));
    }

    private static void post(Api api, String path, String json) {
        ApiResponse response = api.handle(
                new ApiRequest("POST", path, "", Map.of("authorization", "Bearer " + NAME), json.getBytes(UTF_8)));
        if (response.status() / 100 != 2) {
            throw new IllegalStateException("Priming " + path + " gave " + new String(response.body(), UTF_8));
        }
    }

    private static Outbox outbox() {
        Shape square = Shape.polygons(List.of(List.of(new double[] {13, 52, 14, 52, 14, 53, 13, 53})), warning -> {});
        Shape circle = Shape.circle(new LonLat(PING.lon(), PING.lat()), 100);
        FenceSet fences = FenceSet.of(List.of(
                new Fence("square", Shape.fromBytes(square.toBytes()), FenceRules.DEFAULTS),
                new Fence("circle", Shape.fromBytes(circle.toBytes()), FenceRules.DEFAULTS)));
        Step step = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS).ping(NAME, AssetState.NEW, PING, fences);
        return new Outbox(
                ASSET,
                1,
                PING.timeMillis(),
                step.transitions().stream()
                        .map(each -> new StoredEvent(ASSET, each, new Routing(NAME, List.of()), AssetProfile.NONE))
                        .toList(),
                List.of(),
                false);
    }

    private static Delivery delivery() {
        Outbox outbox = outbox();
        return Delivery.of(outbox.events().get(0), PING.timeMillis(), NAME, PING.timeMillis());
    }
}
