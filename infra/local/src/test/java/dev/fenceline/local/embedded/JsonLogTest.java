package dev.fenceline.local.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.Metric;
import dev.fenceline.service.testing.FakeClock;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class JsonLogTest {
    private final StringWriter text = new StringWriter();
    private final JsonLog log = new JsonLog(new PrintWriter(text), new FakeClock());

    @Test
    void aRepeatedWarningIsWrittenOnceAPeriodAndCounted() {
        for (int i = 0; i < 3; i++) {
            log.warn("Two\nlines.", null);
        }
        log.endPeriod();
        log.warn("Two\nlines.", null);

        assertThat(text.toString().lines())
                .satisfiesExactly(
                        line -> assertThat(line).endsWith("\"level\":\"warn\",\"message\":\"Two\\nlines.\"}"),
                        line -> assertThat(line).endsWith("\"metrics\":{\"warnings_left_out\":2}}"),
                        line -> assertThat(line).contains("\"warn\""));
    }

    @Test
    void countsAreSummedAndDelaysAreNotAndAQuietPeriodLogsNothing() {
        log.record(Metric.EVENTS, 2);
        log.record(Metric.EVENTS, 3);
        log.record(Metric.WEBHOOK_DELAY_MILLIS, 10);
        log.record(Metric.WEBHOOK_DELAY_MILLIS, 30);

        log.endPeriod();
        log.endPeriod();

        assertThat(text.toString())
                .hasLineCount(1)
                .contains("{\"events\":5,\"webhook_delay_millis_max\":30,\"webhook_delay_millis_mean\":20}");
    }
}
