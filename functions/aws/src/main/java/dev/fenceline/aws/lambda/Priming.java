package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
import com.amazonaws.services.lambda.runtime.events.DynamodbEvent;
import com.amazonaws.services.lambda.runtime.events.KinesisEvent;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.aws.store.AssetItemFormat;
import dev.fenceline.aws.store.AwsBackend;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.settings.Settings;
import java.io.OutputStream;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;

/**
 * Takes one visit through the whole pipeline before SnapStart takes its snapshot, so that a restored copy has its code
 * loaded. Each stage is given what the one before it really wrote, so this knows no stored form. The rehearsal has a
 * service of its own, whose calls never leave the process: no connection, credential, cache entry or write comes of it.
 */
final class Priming {
    private static final String NAME = "priming";

    private static final String FENCES = """
            {"type": "FeatureCollection", "features": [
              {"type": "Feature", "id": "square", "properties": {"name": "Square", "dwell_seconds": 600},
               "geometry": {"type": "Polygon", "coordinates": [[[13, 52], [14, 52], [14, 53], [13, 53], [13, 52]]]}},
              {"type": "Feature", "id": "circle", "properties": {"radius_meters": 100},
               "geometry": {"type": "Point", "coordinates": [13.4, 52.5]}}]}""";

    private static final String PINGS = """
            {"updates": [{"device_id": "van", "lat": 52.5, "lng": 13.4, "ts": 1700000000, "accuracy": 5},
                         {"device_id": "van", "lat": 52.51, "lng": 13.4, "ts": 1700000060, "accuracy": 5}]}""";

    private final RehearsalAws aws = new RehearsalAws();
    private final List<String> log = new ArrayList<>();
    private final LogTelemetry telemetry = new LogTelemetry(NAME, log::add);
    private final Service service;
    private final String key;

    private Priming() {
        var clients = new Clients(
                builder -> builder.region(Region.US_EAST_1)
                        .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(NAME, NAME))),
                () -> aws);
        var stack = new Stack(clients, resource -> resource.output().toLowerCase(Locale.ROOT));
        service = new Service(
                AwsBackend.of(stack, telemetry, Settings.DEFAULTS.withPrivateWebhooks(), ServiceClock.SYSTEM), null);
        key = service.keys().create(NAME, Scope.ADMIN, null).key();
    }

    /** Returns what it would have logged. */
    static List<String> rehearse() {
        // Reads the trust store.
        HttpsURLConnection.getDefaultSSLSocketFactory();
        events();
        return new Priming().run();
    }

    private static void events() {
        var serializer = new EventSerializer();
        Stream.of(APIGatewayV2HTTPEvent.class, KinesisEvent.class, DynamodbEvent.class, SQSEvent.class)
                .forEach(type -> serializer.fromJson("{}", type));
        Stream.of(new APIGatewayV2HTTPResponse(), new StreamsEventResponse(List.of()), new SQSBatchResponse(List.of()))
                .forEach(response -> serializer.toJson(response, OutputStream.nullOutputStream(), response.getClass()));
    }

    private List<String> run() {
        Api admin = service.adminApi();
        call(admin, "POST", "/fences", FENCES);
        call(admin, "POST", "/subscriptions", "{\"callback_url\": \"http://127.0.0.1/\"}");
        call(service.ingestApi(), "POST", "/locations", PINGS);

        service.evaluator()
                .evaluate(List.of(new Evaluator.Received(
                        new StreamPosition(NAME, BigInteger.ONE),
                        bytesOf(aws.sent("Data").get(0)))));
        service.dispatcher()
                .dispatch(aws.sent(AssetItemFormat.OUTBOX).stream()
                        .map(attribute -> AssetItemFormat.unpackOutbox(bytesOf(attribute.get("B"))))
                        .toList());
        service.sender((url, headers, body) -> WebhookClient.Answer.status(204))
                .send(aws.sent("MessageBody").get(0).asText());
        service.sweeper().sweep(Duration.ZERO);
        service.backlogSweeper().sweep(Duration.ZERO);

        Stream.of("/fences", "/assets/van", "/events").forEach(path -> call(admin, "GET", path, ""));
        telemetry.flush();
        return log;
    }

    private void call(Api api, String method, String path, String json) {
        ApiResponse response = api.handle(
                new ApiRequest(method, path, "", Map.of("authorization", "Bearer " + key), json.getBytes(UTF_8)));
        if (response.status() / 100 != 2) {
            throw new IllegalStateException("Priming " + path + " gave " + new String(response.body(), UTF_8) + log);
        }
    }

    private static byte[] bytesOf(JsonNode base64) {
        return Base64.getDecoder().decode(base64.asText());
    }
}
