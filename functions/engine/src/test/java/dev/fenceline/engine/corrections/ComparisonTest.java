package dev.fenceline.engine.corrections;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A track is a letter for each minute: I in the yard, O outside, and a dot for no ping. */
class ComparisonTest {
    private static final long MINUTE = 60_000;
    private static final Judge JUDGE = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS);
    private static final List<String> ACME = List.of("acme");

    private record Judged(AssetState state, List<Transition> transitions) {
        List<Visit> closed() {
            return transitions.stream()
                    .filter(each -> each.type() == EventType.EXIT)
                    .map(Transition::visit)
                    .toList();
        }
    }

    private FenceRules rules = FenceRules.DEFAULTS;
    private List<String> consumersNow = ACME;
    private long knownFromMinute;
    private boolean isMended;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        OI.IO | OIIIO | ''
        O.IIO | OIIIO | correction 2-4>1-4
        O...O | O.I.O | correction none>2-4
        OI.IO | OIOIO | correction 1-4>1-2, correction none>3-4
        OIOIO | OIIIO | correction 3-4>none, correction 1-2>1-4
        O.II  | OIII  | correction 2->1-
        OI..  | OI.O  | exit 1-3
        O...  | O..I  | enter 3-
        O..I  | O..O  | exit 3-3, correction 3-3>none
        """)
    void onlyTheDifferenceIsPublished(String published, String whole, String changes) {
        assertThat(String.join(", ", changes(published, whole))).isEqualTo(changes);
    }

    @Test
    void aVisitNeverPassesToAnotherCustomer() {
        consumersNow = List.of("bolt");

        assertThat(changes("OIO", "OIO")).containsExactly("correction 1-2>none", "correction none>1-2");
    }

    @Test
    void aVisitFromBeforeAllThatIsKnownOfItsFenceIsLeftAlone() {
        knownFromMinute = 3;

        assertThat(changes("OIO.IO", "OOOIIO")).containsExactly("correction 4-5>3-5");
    }

    @Test
    void latePingsRaiseADwellOnceAndAMendRaisesNone() {
        rules = rules.withDwellMillis(2 * MINUTE);
        assertThat(changes("O..IO", "OIIIO")).containsExactly("correction 3-4>1-4", "dwell 1-");
        assertThat(changes("O.IIIIO", "OIIIIIO")).containsExactly("correction 2-6>1-6");

        isMended = true;
        assertThat(changes("O..IO", "OIIIO")).containsExactly("correction 3-4>1-4");
    }

    @Test
    void theAmendsTurnAnyPublishedVisitsIntoTheRunsOwn() {
        var random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            Judged published = judge(randomTrack(random));
            Judged found = judge(randomTrack(random));
            Set<Visit> copy = new HashSet<>(published.closed());
            copy.addAll(published.state.openVisits());

            Amends amends = compare(published, found);

            for (Amends.Change change : amends.changes()) {
                Transition each = change.transition();
                Visit before = each.type() == EventType.EXIT
                        ? each.visit().reopened()
                        : each.details().replaced();
                assertThat(before == null || copy.remove(before))
                        .as("round %d: %s was published", round, before)
                        .isTrue();
                Visit after = each.visit();
                assertThat(after == null || (copy.stream().noneMatch(after::hasSameIdAs) && copy.add(after)))
                        .as("round %d: %s is new", round, after)
                        .isTrue();
            }
            assertThat(copy)
                    .as("round %d", round)
                    .containsExactlyInAnyOrderElementsOf(
                            Stream.concat(found.closed().stream(), found.state.openVisits().stream())
                                    .toList());
            assertThat(amends.state().openVisits()).isEqualTo(found.state.openVisits());
        }
    }

    private static String randomTrack(Random random) {
        return "O"
                + random.ints(10, 0, 3).mapToObj(i -> "IO.".substring(i, i + 1)).collect(Collectors.joining());
    }

    private List<String> changes(String published, String whole) {
        return compare(judge(published), judge(whole)).changes().stream()
                .map(Amends.Change::transition)
                .filter(Transition::published)
                .map(each -> each.type().name().toLowerCase(Locale.ROOT) + " "
                        + (each.type() == EventType.CORRECTION
                                ? span(each.details().replaced()) + ">"
                                : "") + span(each.visit()))
                .toList();
    }

    private Amends compare(Judged published, Judged found) {
        var evidence = new Evidence(
                published.closed().stream()
                        .map(visit -> new PublishedVisit(visit, ACME))
                        .toList(),
                visit -> ACME,
                queries -> published.transitions.stream()
                        .filter(each -> queries.stream().anyMatch(query -> query.selects(each)))
                        .toList(),
                visit -> consumersNow,
                (fenceId, timeMillis) -> timeMillis >= knownFromMinute * MINUTE,
                fenceId -> isMended,
                timeMillis -> found.state.lastPing());
        return new Comparison(run(), Frontier.of(AssetState.NEW), published.state, evidence)
                .until(found.state, Comparison.Reach.PRESENT, found.transitions)
                .amends();
    }

    private Judged judge(String track) {
        PastRun run = run();
        AssetState state = AssetState.NEW;
        List<Transition> transitions = new ArrayList<>();
        for (int minute = 0; minute < track.length(); minute++) {
            if (track.charAt(minute) != '.') {
                Step step = run.ping(state, new Ping(track.charAt(minute) == 'I' ? 7 : 7.01, 47, minute * MINUTE, 0));
                state = step.state();
                transitions.addAll(step.transitions());
            }
        }
        return new Judged(state, transitions);
    }

    private PastRun run() {
        return new PastRun(
                JUDGE, "van", FenceSet.of(List.of(new Fence("yard", Shape.circle(new LonLat(7, 47), 200), rules))));
    }

    private static String span(Visit visit) {
        return visit == null
                ? "none"
                : visit.arrivalMillis() / MINUTE + "-" + (visit.isOpen() ? "" : visit.departureMillis() / MINUTE);
    }

    @Test
    void aVisitThatIsLeftAloneGivesUpItsInferredEnd() {
        knownFromMinute = 3;

        assertThat(changes("OI" + ".".repeat(20) + "O", "OOOOIO"))
                .containsExactly("correction 1-22>1-1", "correction none>4-5");
    }
}
