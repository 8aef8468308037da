package dev.fenceline.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.RandomTrip;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.SlowVisits;
import dev.fenceline.service.testing.SubscribersCopy;
import dev.fenceline.service.testing.Tracked;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tracks arrive late, reversed and twice, records are parked and put back, and assets are removed and erased, all under
 * faults. Once those stop, the visits must be those of the plain rules, whatever the order was.
 */
final class LedgerSimulation {
    private static final List<String> ORDINARY = List.of("a", "b");
    private static final String REMOVED = "removed";
    private static final String ERASED = "erased-asset";

    private final Random script;
    private final Chaos chaos;
    private final RandomTrip trip;
    private final Cluster cluster;

    LedgerSimulation(long seed, int pingCount, Chaos chaos, Sabotage sabotage) {
        script = new Random(seed * 0x9E3779B97F4A7C15L + 1);
        this.chaos = chaos;
        trip = RandomTrip.of(script, pingCount, false);
        cluster = new Cluster(chaos, sabotage, Settings.DEFAULTS.withAssetTtl(trip.assetTtl()), true);
    }

    /** Returns how many events there were of each type. */
    Map<String, Long> run() {
        play();
        chaos.setCalm(true);
        cluster.redrive();
        settle();
        SubscribersCopy.assertAgrees(cluster.observer);
        ORDINARY.forEach(asset -> send(asset, List.of(trip.last())));
        settle();
        ORDINARY.forEach(this::checkVisitsDependOnlyOnThePings);
        SubscribersCopy.assertAgrees(cluster.observer);
        checkNothingIsLeftOfTheErased();
        List<JsonNode> events = cluster.observer.items("/events?limit=1000");
        assertThat(cluster.subscribers.received(Subscribers.ALL.get(0)).stream()
                        .filter(event -> !event.assetId().equals(ERASED))
                        .map(Event::id))
                .as("webhooks")
                .containsExactlyInAnyOrderElementsOf(
                        events.stream().map(event -> event.get("id").asText()).toList());
        assertThat(cluster.memory.blobs.list("parked/")).as("parked records").isEmpty();
        return events.stream()
                .collect(Collectors.groupingBy(event -> event.get("event_type").asText(), Collectors.counting()));
    }

    private void play() {
        cluster.subscribe(Subscribers.ALL.subList(0, 1));
        cluster.request("POST", "/fences", Samples.collection(trip.features().stream()));
        chaos.rival = this::race;
        Map<String, Deque<List<Ping>>> requests = new TreeMap<>();
        Stream.concat(ORDINARY.stream(), Stream.of(REMOVED, ERASED))
                .forEach(asset -> requests.put(asset, new ArrayDeque<>(trip.requests(script))));
        int removalStep = script.nextInt(requests.get(REMOVED).size());
        for (int step = 0; !requests.isEmpty(); step++) {
            requests.forEach((asset, left) -> send(asset, left.remove()));
            if (step == removalStep) {
                cluster.request("DELETE", "/assets/" + REMOVED, "");
            }
            if (requests.containsKey(ERASED) && (requests.get(ERASED).isEmpty() || script.nextInt(8) == 0)) {
                requests.remove(ERASED);
                cluster.request("DELETE", "/assets/" + ERASED + "?erase=true", "");
            }
            requests.values().removeIf(Deque::isEmpty);
            cluster.memory.clock.advance(Duration.ofSeconds(RandomTrip.pick(script, 1, 1, 11, 11, 70, 400)));
            work();
        }
    }

    private void send(String asset, List<Ping> pings) {
        assertThat(cluster.request("POST", "/locations", Tracked.updates(asset, pings))
                        .status())
                .isEqualTo(202);
    }

    /** Each stage runs only now and then, so that dispatch falls behind the evaluator. */
    private void work() {
        for (Runnable stage : List.<Runnable>of(
                cluster::sweep, cluster::evaluate, cluster::dispatch, cluster::evaluate, () -> cluster.send(15))) {
            if (chaos.random.nextInt(3) > 0) {
                stage.run();
            }
        }
        if (chaos.strikes(Fault.REDRIVE, 6)) {
            cluster.redrive();
        }
    }

    private void race() {
        if (cluster.hasIdleProcess()) {
            chaos.count(Fault.RACING_WORKER);
            (chaos.random.nextBoolean() ? (Runnable) cluster::evaluate : (Runnable) cluster::dispatch).run();
        }
    }

    private void settle() {
        for (int round = 0;
                round < 3
                        || cluster.observer
                                .column("/assets?expired=true", "settled")
                                .contains("false");
                round++) {
            assertThat(round).as("rounds until every asset has settled").isLessThan(40);
            cluster.drain();
            cluster.memory.clock.advance(Duration.ofSeconds(11));
            cluster.sweep();
        }
        cluster.drain();
    }

    private void checkVisitsDependOnlyOnThePings(String asset) {
        List<Ping> track = Tracked.track(cluster.observer, asset);
        assertThat(track.stream().map(ping -> ping.withHeardUntilMillis(0)))
                .as("track of " + asset)
                .containsExactlyElementsOf(Stream.concat(trip.pings().stream(), Stream.of(trip.last()))
                        .toList());
        assertThat(Tracked.visits(cluster.observer, asset))
                .as("visits of " + asset)
                .containsExactlyInAnyOrderElementsOf(
                        new SlowVisits(trip.fences(), track, trip.assetTtl().toMillis()).visits);
    }

    private void checkNothingIsLeftOfTheErased() {
        for (String list :
                List.of("/events?asset_id=" + ERASED, "/visits?asset_id=" + ERASED, "/assets/" + ERASED + "/track")) {
            assertThat(cluster.observer.items(list)).as(list).isEmpty();
        }
        for (Table table : List.of(Table.EVENTS, Table.VISITS, Table.DELIVERIES)) {
            assertThat(cluster.memory.rows.values(table).stream().map(value -> new String(value, UTF_8)))
                    .as("rows of " + table)
                    .noneMatch(value -> value.contains(ERASED));
        }
    }
}
