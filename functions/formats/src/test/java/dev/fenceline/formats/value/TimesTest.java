package dev.fenceline.formats.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @Test
    void timesAreWrittenAsInstantWritesThem() {
        var random = new Random(1);
        for (long unitMillis : List.of(1L, 10L, 1_000L, 60_000L, 86_400_000L)) {
            random.longs(200, -100_000_000_000_000L, 400_000_000_000_000L)
                    .map(millis -> millis / unitMillis * unitMillis)
                    .forEach(millis -> assertThat(Times.iso(millis))
                            .isEqualTo(Instant.ofEpochMilli(millis).toString()));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1700000000",
                "1700000000.0",
                "1700000000000",
                "2023-11-14T22:13:20Z",
                "2023-11-14T22:13:20.000",
                "2023-11-14 22:13:20",
                "20231114T221320Z",
                "20231114T231320+0100",
                "2023-11-14T22:13:20,000Z",
                "2023-11-14 22:13:20 UTC",
                "2023-11-14t22:13:20z",
                "2023-11-14T23:13:20+01:00",
                "2023-11-14T23:13:20 01:00",
                "2023-11-14T23:13:20+01",
                "2023-11-14T15:13:20-0700",
                "2023-11-14 15:13:20 -0700",
                "2023-11-15 03:43:20 +0530"
            })
    void readsOneInstantInItsManySpellings(String text) {
        assertThat(Times.parse("ts", text)).isEqualTo(1_700_000_000_000L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "now", "14/11/2023", "2023-02-30", "2023-11-14T25:00", "2023-11-14T22:13:20+25:00", "-5"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> Times.parse("ts", text))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("ts ");
    }
}
