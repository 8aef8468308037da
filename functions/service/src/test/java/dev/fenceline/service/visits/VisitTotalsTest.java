package dev.fenceline.service.visits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.formats.value.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class VisitTotalsTest {
    private static final long START_MILLIS =
            Instant.parse("2023-10-01T00:00:00Z").toEpochMilli();

    @ParameterizedTest
    @CsvSource({"0,600,3000", "500,100,3000", "1000,0,2600", "5000,0,0"})
    void freeTimeComesOffTheVouchedTimeAndThenTheInferred(int freeSeconds, int seconds, int inferredSeconds) {
        var totals = new VisitTotals(terms(CalendarPeriod.MONTH, 1000L * freeSeconds), VisitTotals.Part.ALL);

        totals.add(visit("van", 0, 600, 3_600));

        assertThat(totals.totals().map(total -> total.visits() + " " + total.seconds() + " " + total.inferredSeconds()))
                .containsExactly("1 " + seconds + " " + inferredSeconds);
    }

    @ParameterizedTest
    @EnumSource
    void partsHoldNoMoreThanIsWantedAndAddUpToTheWhole(CalendarPeriod by) {
        var random = new Random(1);
        List<VisitView> visits = Stream.generate(() -> visit(
                        "van" + random.nextInt(9),
                        random.nextInt(5_000_000),
                        random.nextInt(900_000),
                        900_000 + random.nextInt(900_000)))
                .limit(60)
                .toList();
        var whole = new VisitTotals(terms(by, 7_200_000), VisitTotals.Part.ALL);
        visits.forEach(whole::add);

        List<VisitTotals.Total> joined = new ArrayList<>();
        VisitTotals.Group after = null;
        while (joined.size() < whole.count()) {
            var part = new VisitTotals(terms(by, 7_200_000), new VisitTotals.Part(after, 7));
            for (VisitView visit : visits) {
                part.add(visit);
                assertThat(part.count()).isLessThanOrEqualTo(7);
            }
            assertThat(part.count()).isPositive();
            part.totals().forEach(joined::add);
            VisitTotals.Total last = joined.get(joined.size() - 1);
            after = VisitTotals.Group.of(last.period(), last.assetId(), last.fenceId());
        }

        assertThat(joined).hasSizeGreaterThan(14).isEqualTo(whole.totals().toList());
    }

    private static VisitTotals.Terms terms(CalendarPeriod by, long freeMillis) {
        return new VisitTotals.Terms(by, ZoneId.of("Europe/Berlin"), 0, Long.MAX_VALUE, freeMillis);
    }

    private static VisitView visit(String assetId, long arrivalSeconds, long vouchedSeconds, long durationSeconds) {
        long arrivalMillis = START_MILLIS + 1000 * arrivalSeconds;
        return new VisitView(
                "visit",
                assetId,
                "yard",
                "Yard",
                Times.iso(arrivalMillis),
                Times.iso(arrivalMillis + 1000 * durationSeconds),
                BigDecimal.valueOf(durationSeconds),
                "moved",
                "expired",
                Times.iso(arrivalMillis + 1000 * vouchedSeconds));
    }
}
