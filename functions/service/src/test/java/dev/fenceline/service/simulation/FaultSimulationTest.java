package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.service.delivery.Event;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsimulation.seeds=N} runs more seeds, and {@code -Dsimulation.first=S} starts from one that failed. */
class FaultSimulationTest {
    private static final int STEPS = 20;

    @Test
    void invariantsHoldUnderEveryKindOfFault() {
        long first = Long.getLong("simulation.first", 0);
        int seeds = Integer.getInteger("simulation.seeds", 300);
        Map<Fault, Long> faults = new EnumMap<>(Fault.class);
        long events = 0;
        Map<String, Long> ledgerEvents = new TreeMap<>();
        for (long seed = first; seed < first + seeds; seed++) {
            Chaos chaos = Chaos.seeded(seed);
            events += check(seed, chaos, Sabotage.NONE).size();
            chaos.counts.forEach((fault, count) -> faults.merge(fault, count, Long::sum));
            Chaos ledgerChaos = Chaos.seeded(seed);
            checkLedger(seed, ledgerChaos, Sabotage.NONE)
                    .forEach((type, count) -> ledgerEvents.merge(type, count, Long::sum));
            ledgerChaos.counts.forEach((fault, count) -> faults.merge(fault, count, Long::sum));
        }
        System.out.printf(
                "%d seeds, %d events, %d faults: %s%n",
                seeds,
                events,
                faults.values().stream().mapToLong(count -> count).sum(),
                faults);
        System.out.println("With late pings: " + ledgerEvents);
        assertThat(faults).containsOnlyKeys(Fault.values());
        assertThat(ledgerEvents).containsKeys("correction", "dwell", "speeding", "cross");
    }

    @Test
    void aCrashBeforeOrAfterAnyOneWriteChangesNoEvent() {
        Chaos none = Chaos.none();
        List<Event> expected = new Simulation(2, false, none, Sabotage.NONE).run(5);
        assertThat(none.crashPoints()).isGreaterThan(100);
        for (long point = 0; point < none.crashPoints(); point++) {
            Chaos chaos = Chaos.crashAt(point);
            assertThat(new Simulation(2, false, chaos, Sabotage.NONE).run(5))
                    .as("crash at point %d", point)
                    .isEqualTo(expected);
            assertThat(chaos.counts).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCrashAtAnyOneWriteOfACorrectionLeavesTheRightVisits(boolean withEdits) {
        long seed = LongStream.range(0, 100)
                .filter(each -> new LedgerSimulation(each, 6, withEdits, Chaos.none(), Sabotage.NONE)
                                .run()
                                .getOrDefault("correction", 0L)
                        > 2)
                .findFirst()
                .orElseThrow();
        Chaos none = Chaos.none();
        new LedgerSimulation(seed, 6, withEdits, none, Sabotage.NONE).run();

        for (long point = 0; point < none.crashPoints(); point++) {
            Chaos chaos = Chaos.crashAt(point);
            new LedgerSimulation(seed, 6, withEdits, chaos, Sabotage.NONE).run();
            assertThat(chaos.counts).as("crash at point %d", point).hasSize(1);
        }
    }

    /** In this seed, an asset is late to meet a restore that undoes a deletion. */
    @Test
    void aRestoreThatIsMetLateGivesNoVisitToAnotherCustomer() {
        assertThat(checkLedger(7465, Chaos.seeded(7465), Sabotage.NONE)).containsKey("correction");
    }

    @Test
    void eachTimerWithNoPingFiresExactlyOnce() {
        for (long seed = 0; seed < Integer.getInteger("simulation.seeds", 300); seed++) {
            assertThat(new TimerSimulation(Chaos.seeded(seed)).run())
                    .as("seed %d", seed)
                    .isEqualTo(TimerSimulation.EXPECTED);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_RECEIPTS", "NO_WAIT_FOR_REDRIVE", "NO_ERASURE_CHECK", "TODAYS_FENCES"})
    void theLedgerTurnsRedWithoutASafeguard(Sabotage sabotage) {
        assertThatThrownBy(
                        () -> IntStream.range(0, 300).forEach(seed -> checkLedger(seed, Chaos.seeded(seed), sabotage)))
                .hasMessageStartingWith("Seed ")
                .hasCauseInstanceOf(AssertionError.class);
    }

    @Test
    void aSeedRepeatsItself() {
        for (long seed = 1; seed < 60; seed += 2) {
            Chaos first = Chaos.seeded(seed);
            Chaos second = Chaos.seeded(seed);
            assertThat(check(seed, first, Sabotage.NONE)).isEqualTo(check(seed, second, Sabotage.NONE));
            assertThat(first.counts).as("seed %d", seed).isEqualTo(second.counts);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_WRITE_CONDITION", "NO_REPEAT_CHECK"})
    void turnsRedWithoutASafeguard(Sabotage sabotage) {
        assertThatThrownBy(() -> IntStream.range(0, 300).forEach(seed -> check(seed, Chaos.seeded(seed), sabotage)))
                .hasMessageStartingWith("Seed ")
                .hasCauseInstanceOf(AssertionError.class);
    }

    /** Odd seeds edit fences and tags. Some tracks are long enough to be sealed in chunks. */
    private static Map<String, Long> checkLedger(long seed, Chaos chaos, Sabotage sabotage) {
        try {
            return new LedgerSimulation(seed, seed % 16 < 2 ? 130 : 20, seed % 2 == 1, chaos, sabotage).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + " failed. Run it again with -Dsimulation.first=" + seed, e);
        }
    }

    /** Odd seeds edit fences. Even ones do not, and must give the events of a run without faults. */
    private static List<Event> check(long seed, Chaos chaos, Sabotage sabotage) {
        try {
            boolean withEdits = seed % 2 == 1;
            List<Event> events = new Simulation(seed, withEdits, chaos, sabotage).run(STEPS);
            if (!withEdits) {
                assertThat(events)
                        .as("events, against a run without faults")
                        .isEqualTo(Simulation.eventsWithoutFaults(seed, STEPS));
            }
            return events;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + " failed. Run it again with -Dsimulation.first=" + seed, e);
        }
    }
}
