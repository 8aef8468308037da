package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.formats.value.Problem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignaturesTest {
    @Test
    void matchesTheStandardWebhooksTestVector() {
        assertThat(Signatures.headers(
                        "msg_p5jXN8AQM9LWM0D4loKWxJek",
                        "{\"test\": 2432232314}".getBytes(UTF_8),
                        List.of("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"),
                        1_614_265_330_999L))
                .containsEntry("webhook-timestamp", "1614265330")
                .containsEntry("webhook-signature", "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    @Test
    void thePlainSignatureMatchesRfc4231() {
        assertThat(Signatures.headers(
                        "id", "what do ya want for nothing?".getBytes(UTF_8), List.of("Jefe", "an older secret"), 0))
                .containsEntry("X-Signature", "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "whsec_", "whsec_not base64"})
    void refusesASecretThatCannotSign(String secret) {
        assertThatThrownBy(() -> Signatures.checkSecret(secret)).isInstanceOf(Problem.class);
    }
}
