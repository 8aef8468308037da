package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.service.simulation.FeedSimulation.Flaw;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes the same properties as {@link FaultSimulationTest}. */
class FeedSimulationTest {
    private static final int ROUNDS = 10;

    @Test
    void aReaderAmongTheFaultsMissesNothing() {
        long first = Long.getLong("simulation.first", 0);
        Set<Fault> faults = EnumSet.noneOf(Fault.class);
        int mostAtOnce = 0;
        for (long seed = first; seed < first + Integer.getInteger("simulation.seeds", 60); seed++) {
            Chaos chaos = Chaos.seeded(seed);
            mostAtOnce = Math.max(mostAtOnce, check(seed, chaos, Flaw.NONE).mostAtOnce());
            faults.addAll(chaos.counts.keySet());
        }

        assertThat(mostAtOnce).as("dispatchers at once").isEqualTo(6);
        assertThat(faults)
                .contains(
                        Fault.CRASH_BEFORE_WRITE,
                        Fault.CRASH_AFTER_WRITE,
                        Fault.LOST_ACKNOWLEDGEMENT,
                        Fault.THROTTLED,
                        Fault.HOT_PARTITION,
                        Fault.REPLAYED_BATCH);
    }

    @Test
    void racesAloneRepeatNoEvent() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(new FeedSimulation(seed, Chaos.none(), Flaw.NONE).run(ROUNDS))
                    .as("repeats with seed %d", seed)
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void turnsRedWithoutASafeguard(Flaw flaw) {
        assertThatThrownBy(() -> IntStream.range(0, 100).forEach(seed -> check(seed, Chaos.seeded(seed), flaw)))
                .hasMessageStartingWith("Seed ")
                .hasCauseInstanceOf(AssertionError.class);
    }

    private static FeedSimulation check(long seed, Chaos chaos, Flaw flaw) {
        try {
            var simulation = new FeedSimulation(seed, chaos, flaw);
            simulation.run(ROUNDS);
            return simulation;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + " failed. Run it again with -Dsimulation.first=" + seed, e);
        }
    }
}
