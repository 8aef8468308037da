package dev.fenceline.service.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiTest {
    private final TestService test = new TestService();

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "POST;/subscriptions;{;400;line 1",
                "POST;/subscriptions;[];400;JSON object",
                "POST;/subscriptions;{} {};400;not valid",
                "POST;/subscriptions;{};400;callback_url",
                "POST;/subscriptions;{'callback_url':7};400;callback_url must be a string",
                "POST;/subscriptions;{'callback_url':'https://a.invalid','fenceid':'x'};400;'fenceid' is not known",
                "POST;/subscriptions;{'callback_url':'https://a.invalid','event_types':['leave']};400;enter, exit, dwell, cross",
                "POST;/subscriptions;{'callback_url':'https://a.invalid','active':'no'};400;true or false",
                "POST;/keys;{'scope':'root'};400;admin, read, ingest",
                "POST;/keys;{'scope':'ingest','asset_id':1.5};400;string or an integer",
                "GET;/assets/a%0Ab;;400;control characters",
                "GET;/assets/100%;;400;%25",
                "GET;/nothing;;404;no such route",
                "PUT;/fences;;405;POST, GET"
            })
    void aRefusalIsAProblemDocumentThatNamesItsCause(
            String method, String path, String body, int status, String cause) {
        ApiClient.Reply reply = test.admin.call(method, path, body == null ? "" : body);

        assertThat(reply.status())
                .isEqualTo(status)
                .isEqualTo(reply.json().get("status").asInt());
        assertThat(reply.headers()).containsEntry("Content-Type", "application/problem+json");
        assertThat(reply.detail()).contains(cause);
    }

    @Test
    void headIsAnsweredOnlyWhereNoKeyIsNeeded() {
        assertThat(test.admin.call("HEAD", "/health", "").status()).isEqualTo(200);
        assertThat(test.admin
                        .call("HEAD", "/osmand/" + TestService.ADMIN_KEY, "")
                        .status())
                .isEqualTo(405);
    }

    @Test
    void takesGzipUpToTheLimit() throws IOException {
        String key = "{\"scope\":\"read\"}";

        assertThat(postZipped(key + " ".repeat(Limits.REQUEST_BYTES - key.length()))
                        .status())
                .isEqualTo(201);
        assertThat(postZipped(key + " ".repeat(Limits.REQUEST_BYTES - key.length() + 1))
                        .detail())
                .contains("4 MB");
        assertThat(test.admin
                        .call("POST", "/keys", Map.of("content-encoding", "gzip"), key.getBytes(UTF_8))
                        .detail())
                .contains("not valid gzip");
    }

    @Test
    void aStoreFaultIs503AndABugIs500WithNeitherQuoted() {
        Function<RuntimeException, ApiClient.Reply> answerTo = fault -> {
            Route route = Route.open("/", call -> {
                throw fault;
            });
            var api = new Api(
                    List.of(route),
                    new Authenticator(test.service.keys(), test.memory.clock, null),
                    new AuditLog(test.memory.rows, test.memory.clock, test.memory.telemetry, Duration.ZERO),
                    test.memory.telemetry);
            return new ApiClient(api, null).call("GET", "/", "");
        };

        assertThat(Stream.of(new StoreUnavailableException("private"), new IllegalStateException("private"))
                        .map(answerTo))
                .allSatisfy(reply -> assertThat(reply.json().toString()).doesNotContain("private"))
                .extracting(ApiClient.Reply::status)
                .containsExactly(503, 500);
        assertThat(test.memory.telemetry.warnings()).hasSize(2);
    }

    private ApiClient.Reply postZipped(String body) throws IOException {
        var zipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(zipped)) {
            out.write(body.getBytes(UTF_8));
        }
        return test.admin.call("POST", "/keys", Map.of("content-encoding", "gzip"), zipped.toByteArray());
    }
}
