package dev.fenceline.engine.journeys;

import static dev.fenceline.engine.journeys.Drive.millis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties of stops and trips on random tracks. */
class AnyWindowTest {
    @ParameterizedTest
    @ValueSource(longs = {30_000, 300_000, 1_800_000})
    void partsAlternateAndTileTheTrack(long stopMillis) {
        for (long seed = 0; seed < 50; seed++) {
            Drive drive = Drive.atRandom(seed, 100);
            long reachedMillis = millis(0);
            TrackPart before = null;
            for (TrackPart part : parts(drive, Long.MIN_VALUE, Long.MAX_VALUE, stopMillis)) {
                assertThat(part.startMillis()).as("seed %d", seed).isEqualTo(reachedMillis);
                assertThat(part.getClass().isInstance(before))
                        .as("seed %d", seed)
                        .isFalse();
                assertThat(part.endMillis() - part.startMillis())
                        .as("seed %d", seed)
                        .isGreaterThanOrEqualTo(part instanceof TrackPart.Stop ? stopMillis : 0);
                reachedMillis = part.endMillis();
                before = part;
            }
            assertThat(reachedMillis).as("seed %d", seed).isEqualTo(drive.endMillis());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {30_000, 300_000, 1_800_000})
    void aWindowHoldsTheVeryPartsOfTheWholeTrack(long stopMillis) {
        for (long seed = 0; seed < 15; seed++) {
            Drive drive = Drive.atRandom(seed, 150);
            List<TrackPart> all = parts(drive, Long.MIN_VALUE, Long.MAX_VALUE, stopMillis);
            var random = new Random(seed);
            LongStream starts = LongStream.concat(
                    random.longs(20, millis(0), drive.endMillis()), all.stream().mapToLong(TrackPart::startMillis));
            for (long since : starts.toArray()) {
                long until = since + 1 + random.nextInt(3_600_000);
                assertThat(parts(drive, since, until, stopMillis))
                        .as("seed %d since %d", seed, since)
                        .isEqualTo(all.stream()
                                .filter(part -> part.startMillis() < until
                                        && Math.max(part.endMillis() - 1, part.startMillis()) >= since)
                                .toList());
            }
        }
    }

    /** A window's look back mostly falls in step long before it matters, so this tries the very first sure stretch. */
    @Test
    void aReadingFromAnyFixIsRightFromWhereItSaysThatItIsSure() {
        int sureReadings = 0;
        for (long seed = 0; seed < 40; seed++) {
            Drive drive = Drive.atRandom(seed, 40);
            List<Stretch> all = new ArrayList<>();
            Stretches whole = drive.track().whole(300_000);
            for (Stretch next = whole.next(); next != null; next = whole.next()) {
                all.add(next);
            }
            for (int first = 0; first < drive.fixes.size(); first += 7) {
                var reading = new Stretches(drive.fixes.listIterator(first), 300_000);
                if (reading.skipUntilSure(Long.MAX_VALUE)) {
                    sureReadings++;
                    assertThat(all.contains(reading.next()))
                            .as("seed %d from fix %d", seed, first)
                            .isTrue();
                }
            }
        }
        assertThat(sureReadings).isGreaterThan(5_000);
    }

    @Test
    void aDayInTheMiddleOfAMonthReadsOnlyTheFixesAroundIt() {
        var drive = new Drive().every(60);
        for (int day = 0; day < 30; day++) {
            drive.park(8 * 3600, 10);
            for (int hour = 0; hour < 8; hour++) {
                drive.go(hour % 2 == 0 ? 20_000 : -20_000, 0, 2400).park(1200, 10);
            }
            drive.park(8 * 3600, 10);
        }

        assertThat(parts(drive, millis(15 * 86_400), millis(16 * 86_400), 300_000))
                .hasSize(17);
        assertThat(drive.fixesRead).isLessThan(drive.fixes.size() / 30 * 5 / 2);
    }

    @Test
    void aPageReadsNoFartherThanItsParts() {
        Drive drive = Drive.atRandom(1, 1000);

        assertThat(StopsAndTrips.overlapping(drive.track(), Long.MIN_VALUE, Long.MAX_VALUE, 300_000)
                        .limit(5)
                        .toList())
                .hasSize(5);
        assertThat(drive.fixesRead).isLessThan(drive.fixes.size() / 20);
    }

    private static List<TrackPart> parts(Drive drive, long sinceMillis, long untilMillis, long stopMillis) {
        return StopsAndTrips.overlapping(drive.track(), sinceMillis, untilMillis, stopMillis)
                .toList();
    }
}
