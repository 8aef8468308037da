package dev.fenceline.local.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.Remote;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookReceiverTest {
    private final List<String> bodies = new CopyOnWriteArrayList<>();
    private final List<String> refusals = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({"whsec_c2lnbmluZyBrZXk=,signing key", "abcdefgh,abcdefgh"})
    void passesOnOnlyWhatWasSignedWithTheSecret(String secret, String key) throws Exception {
        try (var receiver = new WebhookReceiver(0, secret, bodies::add, refusals::add)) {
            var remote = new Remote(URI.create(receiver.subscription().callbackUrl()), "");

            assertThat(post(remote, key, "{}")).isEqualTo(204);
            assertThat(post(remote, "another key", "[]")).isEqualTo(401);
            assertThat(remote.call("POST", "", "unsigned").statusCode()).isEqualTo(401);

            assertThat(bodies).containsExactly("{}");
            assertThat(refusals).hasSize(2);
        }
    }

    @Test
    void anUnusableSecretIsRefused() {
        for (String secret : List.of("", "whsec_!!")) {
            assertThatThrownBy(() -> new WebhookReceiver(0, secret, bodies::add, refusals::add))
                    .isInstanceOf(Problem.class);
        }
    }

    private static int post(Remote remote, String key, String body) throws Exception {
        long seconds = Instant.now().getEpochSecond();
        String[] headers = {
            "webhook-id", "1",
            "webhook-timestamp", Long.toString(seconds),
            "webhook-signature", new Webhook(key.getBytes(UTF_8)).sign("1", seconds, body)
        };
        return remote.begin("POST", "", BodyPublishers.ofString(body), headers)
                .join()
                .statusCode();
    }
}
