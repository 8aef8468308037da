package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.Metric;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogTelemetryTest {
    private final List<JsonNode> lines = new ArrayList<>();
    private final LogTelemetry telemetry =
            new LogTelemetry("prod", line -> lines.add(Json.parseObject(line.getBytes(UTF_8))));

    @Test
    void countsAreLoggedOnceAndSamplesAHundredAtATime() {
        for (int i = 0; i < 101; i++) {
            telemetry.record(Metric.DELIVERIES_SUCCEEDED, 1);
            telemetry.record(Metric.WEBHOOK_DELAY_MILLIS, i);
        }
        telemetry.flush();
        telemetry.flush();

        assertThat(lines).map(line -> line.get("webhook_delay_millis").size()).containsExactly(100, 1);
        assertThat(lines).map(line -> line.path("deliveries_succeeded").asInt()).containsExactly(101, 0);
        JsonNode first = lines.get(0);
        assertThat(first.get("Stack").asText()).isEqualTo("prod");
        assertThat(first.at("/_aws/Timestamp").isLong()).isTrue();
        assertThat(first.at("/_aws/CloudWatchMetrics/0/Dimensions")).hasToString("[[\"Stack\"]]");
        assertThat(first.findValuesAsText("Name")).containsExactly("deliveries_succeeded", "webhook_delay_millis");
    }

    @Test
    void aWarningIsOneLineWithItsCause() {
        telemetry.warn("It broke.", new IllegalStateException("why"));

        assertThat(lines).hasSize(1);
        assertThat(lines.get(0).get("level").asText()).isEqualTo("WARN");
        assertThat(lines.get(0).get("cause").asText()).contains("IllegalStateException: why");
    }
}
