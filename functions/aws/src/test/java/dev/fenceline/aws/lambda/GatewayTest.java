package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
import com.amazonaws.services.lambda.runtime.serialization.events.LambdaEventSerializers;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.testing.MemoryRows;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class GatewayTest {
    private static final int LAMBDA_RESPONSE_BYTES = 6 * 1024 * 1024;

    @Test
    void theLargestBodyOfAnyBytesFitsLambdasLimit() {
        byte[] body = Ids.randomBytes(Gateway.MAX_BODY_BYTES);

        APIGatewayV2HTTPResponse response = serve(body, Map.of());

        assertThat(bodyOf(response)).isEqualTo(body).hasSizeGreaterThan(Limits.PAGE_BYTES);
        assertThat(Json.bytes(response).length).isLessThan(LAMBDA_RESPONSE_BYTES);
    }

    @Test
    void aLargerOneIsZippedOrExplained() throws IOException {
        byte[] body = new byte[Gateway.MAX_BODY_BYTES + 1];

        APIGatewayV2HTTPResponse zipped = serve(body, Map.of("accept-encoding", "gzip, br"));
        assertThat(zipped.getHeaders()).containsEntry("Content-Encoding", "gzip");
        assertThat(new GZIPInputStream(new ByteArrayInputStream(bodyOf(zipped))).readAllBytes())
                .isEqualTo(body);

        APIGatewayV2HTTPResponse refused = serve(body, Map.of());
        assertThat(refused.getStatusCode()).isEqualTo(413);
        assertThat(Json.parseObject(bodyOf(refused)).get("detail").asText()).contains("was carried out", "4.6 MB");
    }

    private static APIGatewayV2HTTPResponse serve(byte[] body, Map<String, String> headers) {
        var rows = new MemoryRows();
        var telemetry = new RecordingTelemetry();
        var audit = new AuditLog(rows, ServiceClock.SYSTEM, telemetry, Duration.ZERO);
        var api = new Api(
                List.of(Route.open("/file", call -> ApiResponse.of(200, "image/png", body))),
                new Authenticator(new Keys(rows, ServiceClock.SYSTEM, audit), ServiceClock.SYSTEM, null),
                audit,
                telemetry);
        return new Gateway(api)
                .answer(LambdaEventSerializers.serializerFor(
                                APIGatewayV2HTTPEvent.class, GatewayTest.class.getClassLoader())
                        .fromJson(Json.text(Events.http("GET", "/file", headers, new byte[0]))));
    }

    private static byte[] bodyOf(APIGatewayV2HTTPResponse response) {
        assertThat(response.getIsBase64Encoded()).isTrue();
        return Base64.getDecoder().decode(response.getBody());
    }
}
