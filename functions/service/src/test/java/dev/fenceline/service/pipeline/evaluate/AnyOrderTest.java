package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.rules.Hindsight;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.RandomTrip;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.SlowVisits;
import dev.fenceline.service.testing.SubscribersCopy;
import dev.fenceline.service.testing.TestService;
import dev.fenceline.service.testing.Tracked;
import dev.fenceline.service.visits.VisitView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Visits depend only on which pings were accepted. {@code -Dorder.seeds=N} runs more seeds. */
class AnyOrderTest {
    private static final int SEEDS = Integer.getInteger("order.seeds", 150);

    @Test
    void theEngineAgreesWithThePlainRules() {
        forEachSeed(4 * SEEDS, random -> {
            RandomTrip trip = RandomTrip.of(random, 120, false);
            List<Ping> track =
                    Stream.concat(trip.pings().stream(), Stream.of(trip.last())).toList();
            var judge = new Judge(trip.assetTtl().toMillis());
            FenceSet fences = FenceSet.of(trip.fences());
            List<Transition> transitions = new ArrayList<>();
            AssetState state = AssetState.NEW;
            for (int i = 0; i < track.size(); i++) {
                Ping ping = track.get(i);
                if (Hindsight.isStray(judge, state, ping, track.subList(i + 1, track.size()))) {
                    state = Hindsight.afterStray(state, ping);
                    continue;
                }
                Step step = judge.ping("van", state, ping, fences);
                // Asking for a reason takes the rules the long way.
                assertThat(judge.explain("van", state, ping, ping.timeMillis(), fences, "f0")
                                .step())
                        .as("the long way")
                        .isEqualTo(step);
                transitions.addAll(step.transitions());
                state = AssetState.fromBytes(step.state().toBytes());
                assertThat(state).as("as stored").isEqualTo(step.state());
            }

            var model = new SlowVisits(trip.fences(), track, trip.assetTtl().toMillis());
            assertThat(transitions.stream()
                            .filter(each -> each.type() == EventType.EXIT)
                            .map(AnyOrderTest::visit))
                    .containsExactlyInAnyOrderElementsOf(model.visits);
            assertThat(transitions.stream()
                            .filter(each -> each.type() == EventType.DWELL || each.type() == EventType.SPEEDING)
                            .map(each -> (each.type() + " " + each.fenceId()).toLowerCase(Locale.ROOT) + " "
                                    + Times.iso(each.timeMillis())))
                    .containsExactlyInAnyOrderElementsOf(model.alerts);
            assertThat(state.strayPings()).isEqualTo(model.strays.size());
        });
    }

    @Test
    void anyOrderGroupingDelayAndRepetitionSettlesToTheSameVisits() {
        forEachSeed(SEEDS, random -> {
            RandomTrip trip = RandomTrip.of(random, RandomTrip.pick(random, 8, 30, 200), true);
            var test = new TestService(Settings.DEFAULTS.withAssetTtl(trip.assetTtl()));
            test.admin.ok("POST", "/fences", Samples.collection(trip.features().stream()));
            Set<Ping> accepted = new LinkedHashSet<>();
            for (List<Ping> request : trip.requests(random)) {
                test.admin.ok("POST", "/locations", Tracked.updates("van", request));
                accepted.addAll(request);
                if (random.nextInt(3) > 0) {
                    test.pass(
                            Duration.ofSeconds(RandomTrip.pick(random, 0, 0, 1, 11, 70, 400, 900)),
                            Duration.ofSeconds(200));
                }
            }
            test.settle();
            SubscribersCopy.assertAgrees(test.admin);
            test.admin.ok("POST", "/locations", Tracked.updates("van", List.of(trip.last())));
            accepted.add(trip.last());
            test.settle();

            List<Ping> track = Tracked.track(test.admin, "van");
            assertThat(track.stream().map(ping -> ping.withHeardUntilMillis(0)))
                    .containsExactlyElementsOf(accepted.stream()
                            .sorted(Comparator.comparingLong(Ping::timeMillis))
                            .toList());
            var model = new SlowVisits(trip.fences(), track, trip.assetTtl().toMillis());
            assertThat(Tracked.visits(test.admin, "van")).containsExactlyInAnyOrderElementsOf(model.visits);
            assertThat(test.admin.get("/assets/van").get("stray_pings").asInt())
                    .as("strays")
                    .isEqualTo(model.strays.size());
            assertThat(test.admin.column("/assets/van/track?limit=7", "stray"))
                    .filteredOn("true"::equals)
                    .hasSameSizeAs(model.strays);
            SubscribersCopy.assertAgrees(test.admin);
            assertEachVisitDwellsOnce(test);
        });
    }

    /** A visit that was withdrawn and has begun again may dwell again. */
    private static void assertEachVisitDwellsOnce(TestService test) {
        List<JsonNode> events = new ArrayList<>(test.admin.items("/events?limit=1000"));
        events.sort(Comparator.comparingLong(event -> event.get("sequence").asLong()));
        Set<JsonNode> dwelled = new HashSet<>();
        for (JsonNode event : events) {
            if (event.get("event_type").asText().equals("dwell")) {
                assertThat(dwelled.add(event.get("visit_id")))
                        .as("the first dwell: %s", event)
                        .isTrue();
            } else if (event.path("after").isNull()) {
                dwelled.remove(event.at("/before/id"));
            }
        }
    }

    private static String visit(Transition exit) {
        VisitView visit = VisitView.of(new AssetKey("", ""), exit.visit(), "", 0);
        return String.join(" ", visit.fenceId(), visit.arrival(), visit.departure(), visit.beganBy(), visit.endedBy());
    }

    private static void forEachSeed(int count, Consumer<Random> check) {
        int first = Integer.getInteger("order.first", 0);
        for (int seed = first; seed < first + count; seed++) {
            try {
                check.accept(new Random(seed * 0x9E3779B97F4A7C15L));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed. Run it again with -Dorder.first=" + seed, e);
            }
        }
    }
}
