package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrimingTest {
    @Test
    void theRehearsalTakesPingsToAWebhookWithoutAWarning() {
        assertThat(String.join("\n", Priming.rehearse()))
                .contains("\"pings_accepted\":2", "\"events\":3", "\"deliveries_succeeded\":1")
                .doesNotContain("WARN");
    }
}
