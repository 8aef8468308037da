package dev.fenceline.local.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.local.embedded.SimulatedServer.Mishap;
import dev.fenceline.local.embedded.SimulatedServer.Sabotage;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.simulation.Chaos;
import dev.fenceline.service.simulation.Deployment;
import dev.fenceline.service.simulation.LedgerSimulation;
import dev.fenceline.service.simulation.Simulation;
import dev.fenceline.service.simulation.TimerSimulation;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The scenarios of the fault simulation, on SQLite and with power cuts. {@code -Dsimulation.seeds=N} runs more seeds,
 * and {@code -Dsimulation.first=S} starts from one that failed.
 */
class PowerCutSimulationTest {
    private static final int STEPS = 12;

    /** Those before it include two with a crowd of fences, which take as long as all others. */
    private static final long FIRST_SEED = 8;

    private enum Scenario {
        LIVE,
        LIVE_WITH_EDITS,
        LATE_PINGS,
        LATE_PINGS_WITH_EDITS,
        LONG_TRACKS,
        LONG_TRACKS_WITH_EDITS,
        TIMERS
    }

    private record Outcome(Object events, Map<Mishap, Long> mishaps) {}

    @TempDir
    Path folder;

    private SimulatedServer server;

    @Test
    void noPowerCutLosesOrTakesBackAnything() {
        long first = Long.getLong("simulation.first", FIRST_SEED);
        int seeds = Integer.getInteger("simulation.seeds", 14);
        Map<Mishap, Long> mishaps = new EnumMap<>(Mishap.class);
        for (long seed = first; seed < first + seeds; seed++) {
            check(seed, Sabotage.NONE).mishaps.forEach((mishap, count) -> mishaps.merge(mishap, count, Long::sum));
        }
        System.out.printf("%d seeds: %s%n", seeds, mishaps);

        assertThat(mishaps).containsOnlyKeys(Mishap.values());
    }

    /** In this seed, the power fails between writing an erased asset's delivery and looking for the erasure. */
    @Test
    void aDiscardedMessageLeavesNoRowBehind() {
        assertThat(check(52, Sabotage.NONE).mishaps).isNotEmpty();
    }

    @Test
    void aSeedRepeatsItself() {
        for (long seed : List.of(8, 10)) {
            assertThat(check(seed, Sabotage.NONE)).isEqualTo(check(seed, Sabotage.NONE));
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void turnsRedWithoutASafeguard(Sabotage sabotage) {
        assertThatThrownBy(() -> LongStream.range(FIRST_SEED, 200).forEach(seed -> check(seed, sabotage)))
                .hasMessageStartingWith("Seed ")
                .hasCauseInstanceOf(AssertionError.class);
    }

    private Outcome check(long seed, Sabotage sabotage) {
        Scenario scenario = Scenario.values()[Math.floorMod(seed, Scenario.values().length)];
        Chaos chaos = Chaos.seeded(seed);
        // The others expect each timer at its time.
        boolean notesOutages = seed % 2 == 1
                && !EnumSet.of(Scenario.LIVE, Scenario.LIVE_WITH_EDITS, Scenario.TIMERS)
                        .contains(scenario);
        try {
            Object events = play(scenario, seed, chaos, settings -> {
                server = new SimulatedServer(folder, settings, chaos, sabotage, notesOutages);
                return server;
            });
            server.checkAllThatWasSeen();
            return new Outcome(events, server.mishaps);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed %d failed in %s. Run it again with -Dsimulation.first=%1$d".formatted(seed, scenario), e);
        } finally {
            server.close();
        }
    }

    private static Object play(Scenario scenario, long seed, Chaos chaos, Function<Settings, Deployment> deploy) {
        return switch (scenario) {
            case LIVE ->
                same(
                        new Simulation(seed, false, chaos, deploy).run(STEPS),
                        Simulation.eventsWithoutFaults(seed, STEPS));
            case LIVE_WITH_EDITS -> new Simulation(seed, true, chaos, deploy).run(STEPS);
            case LATE_PINGS -> new LedgerSimulation(seed, 20, false, chaos, deploy).run();
            case LATE_PINGS_WITH_EDITS -> new LedgerSimulation(seed, 20, true, chaos, deploy).run();
            case LONG_TRACKS -> new LedgerSimulation(seed, 70, false, chaos, deploy).run();
            case LONG_TRACKS_WITH_EDITS -> new LedgerSimulation(seed, 70, true, chaos, deploy).run();
            case TIMERS -> same(new TimerSimulation(chaos, deploy).run(), TimerSimulation.EXPECTED);
        };
    }

    private static <T> List<T> same(List<T> events, List<T> expected) {
        assertThat(events).as("events, against a run without faults").containsExactlyElementsOf(expected);
        return events;
    }
}
